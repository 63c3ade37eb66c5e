-- onnxruntime's mixtures of experts. Each token goes through k experts, and only experts that get a token are read.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local product = require("families.product")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input = operands.input

local DOWN = 2 -- of an expert's two or three layers, the one that projects back to the token's width
local TOKEN_INPUTS = { [1] = true, [2] = true, [15] = true } -- the tokens and the router's two tensors

---The bytes read of each input that has a part for every expert: weights, scales, zero points and biases.
---@param op opcost.Op
---@param experts integer
---@param chosen integer
---@return table<integer, integer>
local function chosen_bytes(op, experts, chosen)
  local read = {}
  for i, tensor in ipairs(op.inputs) do
    local by_expert = not TOKEN_INPUTS[i] and (tensor.rank or 0) > 0 and tensor:dim(1) == experts
    if by_expert then read[i] = measure.share(tensor.bytes, experts) * chosen end
  end
  return read
end

---@param op opcost.Op
---@param first_layer opcost.Tensor
---@param layer_sizes integer[] how many weights each layer has, over all the experts
---@return opcost.Work
local function mixture_cost(op, first_layer, layer_sizes)
  local tokens, width = measure.extents(input(op, 1), -1)
  local experts = first_layer:dim(1)
  local choices = api.product(tokens, attribute.count(op, "k", 1))
  local columns = measure.share(api.sum(layer_sizes), experts * width)
  local work = product.sized(op, { m = choices, n = columns, k = width, weights = first_layer })
  local hidden_size = measure.share(layer_sizes[DOWN], experts * width)
  work.ops = api.product(choices, hidden_size, p.swish)
  work.read = chosen_bytes(op, experts, math.min(experts, choices))
  return work
end

rules:op("MoE", {
  shape = operands.like_input,
  cost = function(op)
    local up, down, gate = input(op, 3), input(op, 5), op:input(7)
    return mixture_cost(op, up, { up.elements, down.elements, gate and gate.elements })
  end,
})

-- The inputs of each layer of a QMoE, and the attribute that may give its weights a width of their own.
local QUANTIZED_LAYERS = {
  { weights = 3, scales = 4, zero_points = 12, bits = "fc1_expert_weight_bits" },
  { weights = 6, scales = 7, zero_points = 13, bits = "fc2_expert_weight_bits" },
  { weights = 9, scales = 10, zero_points = 14, bits = "fc3_expert_weight_bits", optional = true },
}

---@param op opcost.Op
---@param layer { weights: integer, bits: string }
---@return integer
local function weight_count(op, layer)
  local weights = input(op, layer.weights)
  if weights.dtype ~= "uint8" then return weights.elements end
  local bits = attribute.integer(op, layer.bits, 0)
  if bits <= 0 then bits = attribute.count(op, "expert_weight_bits", 4) end
  return api.product(weights.elements, weights.bits) // bits
end

rules:op("QMoE", {
  shape = operands.like_input,
  cost = function(op)
    local layer_sizes, packed = {}, {}
    for i, layer in ipairs(QUANTIZED_LAYERS) do
      if layer.optional and not op:input(layer.weights) then break end
      layer_sizes[i] = weight_count(op, layer)
      packed[layer.weights] = layer_sizes[i]
      local scales = op:input(layer.scales)
      if scales and op:input(layer.zero_points) then packed[layer.zero_points] = scales.elements end
    end
    local work = mixture_cost(op, input(op, QUANTIZED_LAYERS[1].weights), layer_sizes)
    work.packed = packed
    return work
  end,
})

return rules
