-- The op that the precision rewrite adds.
local elementwise = require("families.elementwise")
local operands = require("families.operands")
local p = require("families.primitives")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "opcost" }

-- Dynamic quantisation in one kernel: it finds the largest magnitude of each row, and scales the row by that.
rules:op("Quantize", {
  shape = function(op) return { dtype = operands.attr(op, "dtype"), shape = operands.input(op, 1).shape } end,
  cost = function(op) return elementwise(op, p.compare + p.quantize, nil, "quantize") end,
})

return rules
