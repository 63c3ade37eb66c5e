-- The operations that onnxruntime's optimiser fuses into another op.
local attribute = require("ops.onnx.common.attribute")
local functions = require("families.functions")
local p = require("families.primitives")

local fused = {}

local weights = functions.weights

-- Operations per element, by the attribute `activation`.
local ACTIVATIONS = {
  Relu = weights.relu,
  LeakyRelu = weights.leaky_relu,
  Clip = weights.clip,
  Sigmoid = weights.sigmoid,
  Tanh = weights.tanh,
  Elu = weights.elu,
  HardSigmoid = weights.hard_sigmoid,
  HardSwish = weights.hard_swish,
  Softplus = weights.softplus,
  RELU = weights.relu,
  GELU = weights.gelu_tanh,
  NONE = 0,
  [""] = 0,
}

---Operations for each result. An activation that is not listed weighs as much as a sigmoid.
---@param op opcost.Op
---@return number
function fused.activation(op) return ACTIVATIONS[attribute.text(op, "activation", "")] or weights.sigmoid end

---One add for each of these optional inputs that is there.
---@param op opcost.Op
---@param ... integer
---@return number
function fused.adds(op, ...)
  local weight = 0
  for _, i in ipairs { ... } do
    if op:input(i) then weight = weight + p.add end
  end
  return weight
end

return fused
