-- The elementwise ops on lists of tensors, of which optimisers are made. One kernel does the whole list.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local forms = require("ops.aten.common.forms")
local functions = require("families.functions")
local p = require("families.primitives")

local rules = api.new { dialect = "aten" }
local weights = functions.weights

-- Operations for each element.
local WEIGHTS = {
  sub = weights.subtract, mul = weights.multiply, div = weights.divide, neg = weights.negate, pow = weights.power,
  clamp_min = weights.maximum, clamp_max = weights.minimum, trunc = weights.round, frac = p.round + p.add,
  lerp = p.add + p.scaled_add, addcmul = p.multiply + p.scaled_add, addcdiv = p.divide + p.scaled_add,
  lgamma = p.special, copy = 0,
}
for _, name in ipairs(forms.names [[
  abs acos add asin atan ceil cos cosh erf erfc exp expm1 floor log log10 log1p log2 maximum minimum reciprocal round
  rsqrt sigmoid sign sin sinh sqrt tan tanh
]]) do
  WEIGHTS[name] = weights[name]
end

---The in-place forms return nothing.
---@param weight number
---@return fun(op: opcost.Op): opcost.Work
local function over_lists(weight)
  return function(op)
    local elements, bytes = 0, 0
    for _, tensor in ipairs(arguments.tensors(op, "self")) do
      elements = api.sum(elements, tensor.elements)
      bytes = api.sum(bytes, tensor.bytes)
    end
    local geometry = { operands = {}, elements = elements, weight = weight, full = 0, broadcast = 0, scalars = 0 }
    return { family = "elementwise", geometry = geometry, ops = api.product(elements, weight), written = bytes }
  end
end

for name, weight in next, WEIGHTS do
  rules:cost(forms.names(("_foreach_%s(_)"):format(name)), over_lists(weight))
end

rules:cost("_foreach_zero_", function(op)
  local work = over_lists(0)(op)
  work.read = 0
  return work
end)

-- Clipping gradients starts with this. It writes one number for each tensor.
rules:cost("_foreach_norm", function(op)
  local work = over_lists(p.multiply + p.add)(op)
  work.written = nil
  return work
end)

-- The inputs of a fused optimiser are lists of one length: the weights, their gradients, and then the state. It writes
-- all but the gradients.
local MOMENTS = WEIGHTS.lerp + WEIGHTS.mul + WEIGHTS.addcmul
local FUSED_WEIGHTS = {
  _fused_adam_ = MOMENTS + WEIGHTS.sqrt + WEIGHTS.div + WEIGHTS.add + WEIGHTS.addcdiv,
  _fused_sgd_ = 2 * p.scaled_add,
}
FUSED_WEIGHTS._fused_adamw_ = FUSED_WEIGHTS._fused_adam_ + WEIGHTS.mul

for name, weight in next, FUSED_WEIGHTS do
  rules:cost(name, function(op)
    local work = over_lists(weight)(op)
    local count = #arguments.tensors(op, "self")
    for position = 2 * count + 1, #op.inputs do work.written = api.sum(work.written, op.inputs[position].bytes) end
    return work
  end)
end

return rules
