-- Scaled dot-product attention, by whichever back end, and its gradient.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local attention = require("families.attention")
local attention_gradient = require("families.attention_gradient")
local define = require("ops.aten.common.forms").define
local operands = require("families.operands")
local p = require("families.primitives")

local rules = api.new { dialect = "aten" }
local input, output, optional = arguments.input, arguments.output, arguments.optional

---@param tensor opcost.Tensor of [batch..., heads, tokens, size], where the first two may be left out
---@return integer batch, integer heads
local function heads_of(tensor)
  local dims = operands.dims(tensor, 2)
  return operands.span(dims, 1, #dims - 3), dims[#dims - 2] or 1
end

---@param op opcost.Op
---@param first integer the position of the query, which the key and the value follow
---@param result opcost.Tensor the forward pass's, or one of its shape
---@return opcost.Work
local function attend(op, first, result)
  local query, key, value = input(op, first), input(op, first + 1), input(op, first + 2)
  local geometry = {
    query = query,
    key = key,
    value = value,
    mask = optional(op, "attn_mask") or optional(op, "attn_bias"),
    causal = op.attrs.is_causal,
    q_length = query:dim(-2),
    kv_length = key:dim(-2),
    head_size = query:dim(-1),
    value_size = value:dim(-1),
    kv_heads = select(2, heads_of(key)),
  }
  geometry.batch, geometry.heads = heads_of(result)
  return attention(op, geometry)
end

---@param geometry table
---@return integer
local function count_scores(geometry)
  return api.product(geometry.batch, geometry.heads, geometry.q_length, geometry.kv_length)
end

rules:cost(define([[
  scaled_dot_product_attention _scaled_dot_product_attention_math _scaled_dot_product_flash_attention
  _scaled_dot_product_flash_attention_for_cpu _scaled_dot_product_efficient_attention
  _scaled_dot_product_cudnn_attention
]], function(op)
  local work = attend(op, 1, output(op))
  work.geometry.rank = input(op, 1).rank
  local drops = (op.attrs.dropout_p or 0) ~= 0
  if drops then work.ops = api.sum(work.ops, api.product(count_scores(work.geometry), p.dropout)) end
  return work
end))

rules:cost(define([[
  _scaled_dot_product_flash_attention_backward _scaled_dot_product_flash_attention_for_cpu_backward
  _scaled_dot_product_efficient_attention_backward _scaled_dot_product_cudnn_attention_backward
]], function(op) return attention_gradient(attend(op, 2, input(op, 1))) end))

-- The fast paths of nn.MultiheadAttention and nn.TransformerEncoderLayer, on tensors of [batch, tokens, width].
rules:cost(define("_native_multi_head_attention _transformer_encoder_layer_fwd", function(op)
  local x, projection_macs = input(op, 1), 0
  local batch, tokens, width = table.unpack(operands.dims(x, 3))
  local heads_argument = op.attrs.num_head and "num_head" or "num_heads"
  local heads = math.max(arguments.integer(op, heads_argument, 1), 1)
  for _, name in ipairs { "qkv_weight", "proj_weight", "ffn_weight_1", "ffn_weight_2" } do
    local weight = optional(op, name)
    if weight then projection_macs = api.sum(projection_macs, api.product(batch, tokens, weight.elements)) end
  end
  return attention(op, {
    query = x,
    key = x,
    value = x,
    mask = optional(op, "mask"),
    batch = batch,
    heads = heads,
    q_length = tokens,
    kv_length = tokens,
    head_size = width // heads,
    projection_macs = projection_macs,
  })
end))

rules:cost("higher_order:flex_attention", function(op)
  local work = attend(op, 1, output(op))
  work.inaccurate = "every block of scores counts, whatever the mask skips, and the score function does not"
  return work
end)

return rules
