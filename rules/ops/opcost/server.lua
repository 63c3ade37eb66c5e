-- The op that the server rewrite adds.
local free = require("families.free")
local operands = require("families.operands")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "opcost" }

-- Scheduling, preparing inputs and sampling. It counts nothing, and passes the tokens on.
rules:op("Serve", {
  shape = function(op) return operands.input(op, 1) end,
  cost = function(op)
    local work = free.view(op)
    work.family = "server"
    work.geometry = { sequences = operands.input(op, 1):dims()[1] or 1, operands = {} }
    return work
  end,
})

return rules
