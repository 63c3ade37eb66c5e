-- The trigonometric and hyperbolic functions that few networks use.
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")

local rules = require("opcost.rules").new { dialect = "onnx" }
local like_input = operands.like_input

rules:op("Tan", functions.op("tan", like_input))
rules:op("Asin", functions.op("asin", like_input))
rules:op("Acos", functions.op("acos", like_input))
rules:op("Atan", functions.op("atan", like_input))
rules:op("Sinh", functions.op("sinh", like_input))
rules:op("Cosh", functions.op("cosh", like_input))
rules:op("Asinh", functions.op("asinh", like_input))
rules:op("Acosh", functions.op("acosh", like_input))
rules:op("Atanh", functions.op("atanh", like_input))

return rules
