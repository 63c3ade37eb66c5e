-- Arithmetic and the functions of mathematics, element by element.
local attribute = require("ops.onnx.common.attribute")
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")
local pointwise = require("ops.onnx.common.pointwise")

local rules = require("opcost.rules").new { dialect = "onnx" }
local unary, binary, like_input = pointwise.unary, pointwise.binary, operands.like_input

rules:op("Add", functions.op("add", binary("add")))
rules:op("Sub", functions.op("subtract", binary("subtract")))
rules:op("Mul", functions.op("multiply", binary("multiply")))
rules:op("Div", functions.op("divide", binary("divide")))
rules:op("Pow", functions.op("power", binary("power")))

rules:op("Mod", functions.op("modulo", binary(function(op, elements)
  if attribute.flag(op, "fmod") then return elements.remainder end
  return elements.modulo
end)))

rules:op("Abs", functions.op("abs", unary("abs")))
rules:op("Neg", functions.op("negate", unary("negate")))
rules:op("Sign", functions.op("sign", unary("sign")))
rules:op("Ceil", functions.op("ceil", unary("ceil")))
rules:op("Floor", functions.op("floor", unary("floor")))
rules:op("Round", functions.op("round", unary("round")))
rules:op("Reciprocal", functions.op("reciprocal", unary("reciprocal")))
rules:op("Sqrt", functions.op("sqrt", unary("sqrt")))

rules:op("Exp", functions.op("exp", like_input))
rules:op("Expm1", functions.op("expm1", like_input))
rules:op("Log", functions.op("log", like_input))
rules:op("Log1p", functions.op("log1p", like_input))
rules:op("Erf", functions.op("erf", like_input))
rules:op("Sin", functions.op("sin", like_input))
rules:op("Cos", functions.op("cos", like_input))

return rules
