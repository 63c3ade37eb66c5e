-- Convolutions.
local convolutions = require("ops.onnx.common.convolutions")
local operands = require("ops.onnx.common.operands")

local rules = require("opcost.rules").new { dialect = "onnx" }
local like = operands.like

local FORWARD = { bias = 3 }
local TRANSPOSED = { bias = 3, transposed = true }

rules:op("Conv", {
  shape = function(op, ctx) return like(op, convolutions.shape(op, FORWARD, ctx)) end,
  cost = function(op) return convolutions.cost(op, FORWARD) end,
})

rules:op("ConvTranspose", {
  shape = function(op, ctx) return like(op, convolutions.transposed_shape(op, ctx)) end,
  cost = function(op) return convolutions.cost(op, TRANSPOSED) end,
})

return rules
