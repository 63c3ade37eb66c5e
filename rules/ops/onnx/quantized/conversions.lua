-- Ops that quantise and dequantise.
local attribute = require("ops.onnx.common.attribute")
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, shape_of = operands.input, operands.shape_of

rules:op({ "QuantizeLinear", "com.microsoft:QuantizeLinear" }, functions.op("quantize", function(op)
  local zero_point = op:input(3)
  local dtype = zero_point and zero_point.dtype or attribute.dtype(op, "output_dtype", "uint8")
  return { dtype = dtype, shape = shape_of(op, 1) }
end))

rules:op({ "DequantizeLinear", "com.microsoft:DequantizeLinear" }, functions.op("dequantize", function(op)
  local scale = input(op, 2)
  return { dtype = attribute.dtype(op, "output_dtype", scale.dtype), shape = shape_of(op, 1) }
end))

-- It finds the least and the greatest element first.
rules:op("DynamicQuantizeLinear", {
  shape = function(op)
    local scale = { dtype = "float32", shape = {} }
    local zero_point = { dtype = "uint8", shape = {} }
    return { dtype = "uint8", shape = shape_of(op, 1) }, scale, zero_point
  end,
  weight = 2 * p.compare + p.quantize,
})

return rules
