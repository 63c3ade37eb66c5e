-- Activations, and their gradients.
local define = require("ops.aten.common.forms").define
local functions = require("families.functions")
local p = require("families.primitives")
local pointwise = require("ops.aten.common.pointwise")

local rules = require("opcost.rules").new { dialect = "aten" }
local computing, weighing = pointwise.computing, pointwise.weighing

for _, name in ipairs { "relu", "relu6", "leaky_relu", "elu", "selu", "celu", "sigmoid", "silu", "mish" } do
  rules:cost(define(name .. "(_)", computing(name)))
end

rules:cost(define("special_expit", computing("sigmoid")))
rules:cost(define("hardtanh(_)", computing("clip")))
rules:cost(define("hardsigmoid(_)", computing("hard_sigmoid")))
rules:cost(define("hardswish(_)", computing("hard_swish")))
rules:cost(define("softplus", computing("softplus")))
rules:cost(define("prelu _prelu_kernel", computing("prelu")))
rules:cost(define("rrelu(_) rrelu_with_noise(_) rrelu_with_noise_functional", computing("leaky_relu")))
rules:cost(define("threshold(_)", computing("thresholded_relu")))
rules:cost(define("hardshrink softshrink", computing("shrink")))
rules:cost(define("log_sigmoid log_sigmoid_forward", weighing(p.softplus + p.logic)))
rules:cost(define("glu", weighing(p.sigmoid + p.multiply)))

---@param op opcost.Op
---@return string
local function gelu_of(op)
  return op.attrs.approximate == "tanh" and "gelu_tanh" or "gelu"
end

rules:cost(define("gelu(_)", function(op) return functions.work(op, gelu_of(op)) end))

-- A gradient that passes or is zero, by a test of the input.
rules:cost(define("threshold_backward leaky_relu_backward rrelu_with_noise_backward", weighing(p.compare + p.select)))
rules:cost(define([[
  hardtanh_backward hardsigmoid_backward hardshrink_backward softshrink_backward
]], weighing(2 * p.compare + p.select)))

-- A gradient from the result y: g y (1 - y), and g (1 - y y).
rules:cost(define("sigmoid_backward tanh_backward", weighing(p.add + 2 * p.multiply)))

-- The other derivatives cost about as much as their functions, and then multiply the gradient.
for name, computes in next, {
  elu_backward = "elu", silu_backward = "silu", mish_backward = "mish", softplus_backward = "softplus",
  hardswish_backward = "hard_swish", gelu_backward = "gelu", glu_backward = "sigmoid", log_sigmoid_backward = "sigmoid",
  _prelu_kernel_backward = "prelu",
} do
  rules:cost(define(name, weighing(functions.weights[computes] + p.multiply)))
end

return rules
