-- Comparisons, selection, and operations on booleans and bits.
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")
local pointwise = require("ops.onnx.common.pointwise")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "onnx" }
local binary = pointwise.binary

rules:op("Equal", functions.op("equal", binary("equal", "bool")))
rules:op("Less", functions.op("less", binary("less", "bool")))
rules:op("LessOrEqual", functions.op("less_equal", binary("less_equal", "bool")))
rules:op("Greater", functions.op("greater", binary("greater", "bool")))
rules:op("GreaterOrEqual", functions.op("greater_equal", binary("greater_equal", "bool")))
rules:op("IsInf", functions.op("is_inf", pointwise.test))
rules:op("IsNaN", functions.op("is_nan", pointwise.test))

rules:op("Not", functions.op("logical_not", pointwise.unary("logical_not")))
rules:op("And", functions.op("logical_and", binary("logical_and")))
rules:op("Or", functions.op("logical_or", binary("logical_or")))
rules:op("Xor", functions.op("logical_xor", binary("logical_xor")))

rules:op("BitwiseNot", functions.op("bitwise_not", operands.like_input))
rules:op("BitwiseAnd", functions.op("bitwise_and", binary()))
rules:op("BitwiseOr", functions.op("bitwise_or", binary()))
rules:op("BitwiseXor", functions.op("bitwise_xor", binary()))
rules:op("BitShift", functions.op("shift", binary()))

rules:op("Where", functions.op("select", function(op)
  local all = operands.inputs(op, 1, 3)
  local result = { dtype = all[2].dtype, shape = shapes.broadcast_all(all) }
  return pointwise.with_value(op, "where", all, result)
end))

return rules
