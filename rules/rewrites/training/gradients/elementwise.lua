-- Elementwise functions. Each formula is the list of kernels that autograd starts for it. An operand that is a plain
-- number is left out, since it costs nothing.
local types = require("rewrites.training.types")

---Applies ops of one operand in turn.
---@param step training.Step
---@param tensor opcost.GraphTensor
---@param ops string their names
---@return opcost.GraphTensor
local function chain(step, tensor, ops)
  for op in ops:gmatch("%S+") do
    tensor = step:aten(op, { tensor }, nil, op == "pow" and { exponent = 2 } or nil)
  end
  return tensor
end

---The last kernel takes the gradient, and what the others have made of the saved tensor.
---@param saves "input"|"result"|"either" "either" is the input, unless the op has overwritten that
---@param last string
---@param others? string
---@return training.Rule
local function unary(saves, last, others)
  return function(step)
    local saves_result = saves == "result" or (saves == "either" and step.overwritten)
    local saved = saves_result and step.outputs[1] or step.inputs[1]
    local gradient = step.gradient
    local factor = chain(step, saved, others or "")
    step:give(1, step:aten(last, { gradient, factor }))
  end
end

---@param step training.Step
local function pass_on(step)
  for position in ipairs(step.inputs) do step:give(position, step.gradient) end
end

---@type table<string, training.Rule>
local RULES = {
  add = pass_on,
  cast = pass_on,
  quantize = pass_on,
  dequantize = function(step)
    step:give(1, step.gradient)
    for position in ipairs(step.inputs) do step:give(position, false) end -- scales are not trained
  end,

  relu = unary("result", "threshold_backward"),
  sigmoid = unary("result", "sigmoid_backward"),
  tanh = unary("result", "tanh_backward"),
  exp = unary("result", "mul"),
  expm1 = unary("result", "mul", "add"),
  sqrt = unary("result", "div", "mul"),
  rsqrt = unary("result", "mul", "pow mul"),
  reciprocal = unary("result", "mul", "square neg"),
  tan = unary("result", "mul", "pow add"),

  leaky_relu = unary("either", "leaky_relu_backward"),
  elu = unary("either", "elu_backward"),
  selu = unary("either", "elu_backward"),
  celu = unary("either", "elu_backward"),

  gelu = unary("input", "gelu_backward"),
  gelu_tanh = unary("input", "gelu_backward"),
  silu = unary("input", "silu_backward"),
  quick_gelu = unary("input", "silu_backward"),
  mish = unary("input", "mish_backward"),
  softplus = unary("input", "softplus_backward"),
  hard_sigmoid = unary("input", "hardsigmoid_backward"),
  hard_swish = unary("input", "hardswish_backward"),
  relu6 = unary("input", "hardtanh_backward"),
  clip = unary("input", "hardtanh_backward"),
  thresholded_relu = unary("input", "threshold_backward"),
  shrink = unary("input", "softshrink_backward"),
  square = unary("input", "mul", "pow mul"),
  abs = unary("input", "mul", "sign"),
  log = unary("input", "div"),
  log2 = unary("input", "div", "mul"),
  log10 = unary("input", "div", "mul"),
  log1p = unary("input", "div", "add"),
  sin = unary("input", "mul", "cos"),
  cos = unary("input", "mul", "sin neg"),
  sinh = unary("input", "mul", "cosh"),
  cosh = unary("input", "mul", "sinh"),
  asin = unary("input", "mul", "square rsub rsqrt"),
  acos = unary("input", "mul", "square rsub rsqrt neg"),
  atan = unary("input", "div", "square add"),
  asinh = unary("input", "mul", "pow add rsqrt"),
  acosh = unary("input", "mul", "pow sub rsqrt"),
  atanh = unary("input", "div", "pow rsub"),
  softsign = unary("input", "div", "abs add square"),
  erf = unary("input", "mul", "pow neg exp mul"),
  erfc = unary("input", "mul", "pow neg exp mul"),
}

function RULES.negate(step) step:give(1, step:aten("neg", { step.gradient })) end
function RULES.modulo(step) step:give(1, step.gradient) end

function RULES.mean(step)
  step.gradient = step:aten("div", { step.gradient })
  pass_on(step)
end

function RULES.subtract(step)
  step:give(1, step.gradient)
  if step:wants(2) then step:give(2, step:aten("neg", { step.gradient })) end
end

-- Each factor is saved only if the other needs a gradient.
function RULES.multiply(step)
  for position = 1, 2 do
    if step:wants(position) then step:give(position, step:aten("mul", { step.gradient, step:input(3 - position) })) end
  end
end

function RULES.divide(step)
  local dividend, divisor = step.inputs[1], step:input(2)
  if step:wants(1) then step:give(1, step:aten("div", { step.gradient, divisor })) end
  if not step:wants(2) then return end
  local full = types.of(step.gradient)
  local quotient = step:aten("div", { dividend, divisor }, full)
  local slope = step:aten("div", { quotient, divisor })
  step:give(2, step:aten("mul", { step:aten("neg", { step.gradient }), slope }))
end

function RULES.power(step)
  local base, exponent, full = step.inputs[1], step:input(2), types.of(step.gradient)
  if step:wants(1) then
    local attrs = exponent and {} or { exponent = 1 } -- any plain number costs the same
    local lower_power = step:aten("pow", { base, exponent }, full, attrs)
    local slope = step:aten("mul", { lower_power, exponent })
    step:give(1, step:aten("mul", { step.gradient, slope }))
  end
  if step:wants(2) then
    local slope = step:aten("mul", { step.outputs[1], chain(step, base, "log") })
    step:give(2, step:aten("mul", { step.gradient, slope }))
  end
end

function RULES.squared_difference(step)
  local difference = step:aten("sub", { step.inputs[1], step.inputs[2] }, types.of(step.gradient))
  step.gradient = step:aten("mul", { step.gradient, chain(step, difference, "mul") })
  RULES.subtract(step)
end

---The gradient passes where the mask holds.
---@param step training.Step
---@param mask opcost.GraphTensor
local function give_where(step, mask)
  local full = types.of(step.gradient)
  for position in ipairs(step.inputs) do
    if step:wants(position) then step:give(position, step:aten("where", { mask, step.gradient }, full)) end
  end
end

function RULES.select(step) give_where(step, step.inputs[1]) end

function RULES.maximum(step)
  give_where(step, step:aten("ge", { step.inputs[1], step:input(2) }, types.cast(step.gradient, "bool")))
end
RULES.minimum = RULES.maximum

function RULES.dropout(step)
  local mask = step.outputs[2]
  if not mask or mask.absent then mask = step:side_output(types.cast(step.gradient, "bool")) end
  step:give(1, step:aten("native_dropout_backward", { step.gradient, mask }))
end

function RULES.prelu(step)
  local full = types.of(step.gradient)
  local gradients = step:add {
    op = "_prelu_kernel_backward",
    dialect = "aten",
    inputs = { step.gradient, step.inputs[1], step.inputs[2] },
    outputs = { full, full },
  }
  step:give(1, gradients[1])
  step:give(2, gradients[2])
end

---Each input's gradient is one kernel that reads all the inputs.
---@param step training.Step
---@param guess? string why that is only a guess
local function in_one_kernel(step, guess)
  for position, input in ipairs(step.inputs) do
    if step:wants(position) then
      local larger = types.elements(input) > types.elements(step.gradient) and input or step.gradient
      local gradients = step:add {
        op = "ElementwiseGrad",
        inputs = { step.gradient, table.unpack(step.inputs) },
        outputs = { types.cast(larger, types.of(step.gradient).dtype) },
        attrs = { weight = step.geometry.weight },
        inaccurate = guess,
      }
      step:give(position, gradients[1])
    end
  end
end

RULES.loss = in_one_kernel

---@param step training.Step
return function(step)
  local rule = RULES[step.geometry.computes]
  if rule then return rule(step) end
  local second = step:input(2)
  if second and second.dtype == "bool" and #step.inputs <= 3 then return give_where(step, second) end -- a masked fill
  return in_one_kernel(step, "the derivative is not known, and counts as one kernel that reads every input")
end
