-- onnxruntime's mixtures of experts. Each token goes through k experts, and only experts that get a token are read.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local product = require("families.product")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input = operands.input

local BITS_PER_BYTE = 8
local DOWN = 2 -- of an expert's two or three layers, the one that projects back to the token's width

---@param op opcost.Op
---@param layers integer[] the inputs with each layer's weights
---@param packed integer[] for each layer, how many weights one element holds
---@return opcost.Work
local function mixture_cost(op, layers, packed)
  local tokens, width = measure.extents(input(op, 1), -1)
  local first_layer = input(op, layers[1])
  local experts = first_layer:dim(1)
  local choices = api.product(tokens, attribute.count(op, "k", 1))
  local weights_per_expert = 0
  local read = {}
  for layer, i in ipairs(layers) do
    local weights = op:input(i)
    if weights then
      local layer_weights = api.product(measure.share(weights.elements, experts), packed[layer])
      weights_per_expert = api.sum(weights_per_expert, layer_weights)
      read[i] = measure.share(weights.bytes, experts) * math.min(experts, choices)
    end
  end
  local columns = measure.share(weights_per_expert, width)
  local work = product.sized(op, { m = choices, n = columns, k = width, weights = first_layer })
  local down_weights = api.product(input(op, layers[DOWN]).elements, packed[DOWN])
  local hidden_size = measure.share(down_weights, experts * width)
  work.ops = api.product(choices, hidden_size, p.swish)
  work.read = read
  return work
end

rules:op("MoE", {
  shape = operands.like_input,
  cost = function(op) return mixture_cost(op, { 3, 5, 7 }, { 1, 1, 1 }) end,
})

local LAYER_BITS = { "fc1_expert_weight_bits", "fc2_expert_weight_bits", "fc3_expert_weight_bits" }

rules:op("QMoE", {
  shape = operands.like_input,
  cost = function(op)
    local usual_bits = attribute.count(op, "expert_weight_bits", 4)
    local packed = {}
    for layer, name in ipairs(LAYER_BITS) do
      local bits = attribute.integer(op, name, 0)
      packed[layer] = BITS_PER_BYTE // (bits > 0 and bits or usual_bits)
    end
    return mixture_cost(op, { 3, 6, 9 }, packed)
  end,
})

return rules
