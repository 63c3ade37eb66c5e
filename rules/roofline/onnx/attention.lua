-- ONNX's attention, einsum, mixtures of experts and recurrent layers.
local attention = require("families.attention")
local attribute = require("shapes.onnx.operands")
local convolution = require("families.convolution")
local einsum = require("families.einsum")
local elementwise = require("families.elementwise")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local recurrent = require("families.recurrent")
local api = require("opcost.rules")
local input, share = operands.input, operands.share

local rules = api.new { dialect = "onnx" }

rules:cost("Einsum", function(op) return einsum(op, attribute.text(op, "equation")) end)

---Reads [batch, heads, length, size], or [batch, length, heads * size] with the heads in an attribute.
---@param op opcost.Op
---@param i integer
---@param name string
---@return integer batch, integer heads, integer length, integer size
local function headed(op, i, name)
  local x = input(op, i)
  if x.rank ~= 3 then
    local dims = operands.dims(x, 4)
    return dims[1], dims[2], dims[3], dims[4]
  end
  local heads = attribute.count(op, name)
  return x:dim(1), heads, x:dim(2), share(x:dim(3), heads)
end

rules:cost({ "Attention", "ai.onnx.preview:FlexAttention" }, function(op)
  local batch, heads, q_length, head_size = headed(op, 1, "q_num_heads")
  local _, kv_heads, kv_length, value_size = headed(op, 3, "kv_num_heads")
  local past = op:input(5)
  local work = attention(op, {
    batch = batch,
    heads = heads,
    kv_heads = kv_heads,
    q_length = q_length,
    kv_length = api.sum(kv_length, past and past:dim(3) or 0),
    head_size = head_size,
    value_size = value_size,
    causal = operands.flag(op, "is_causal"),
    mask = op:input(4) ~= nil,
    softcap = operands.flag(op, "softcap"),
  })
  if op.attrs.score_mod or op.attrs.prob_mod then work.inaccurate = "score_mod and prob_mod are not counted" end
  return work
end)

-- Each token adds an outer product to a head's state and multiplies the query by it. The delta rules also look the
-- key up in the state first, and the gated ones let it decay.
rules:cost("LinearAttention", function(op)
  local batch, q_heads, length, key_size = headed(op, 1, "q_num_heads")
  local own_heads = operands.flag(op, "v_num_heads")
  local _, heads, _, value_size = headed(op, 3, own_heads and "v_num_heads" or "kv_num_heads")
  local update = attribute.text(op, "update_rule", "gated_delta")
  local states = api.product(batch, length, key_size, value_size)
  return {
    macs = api.product(states, heads * (update:find("delta") and 2 or 1) + (own_heads and heads or q_heads)),
    ops = update:find("gated") and api.product(states, heads, p.multiply) or 0,
  }
end)

-- Only the tokens' own rows of the two angle tables are read.
rules:cost({ "RotaryEmbedding", "com.microsoft:RotaryEmbedding", "com.microsoft:MRotaryEmbedding" }, function(op)
  local x, first = input(op, 1), op.domain == "" and 2 or 3
  local angles = input(op, first)
  local touched = operands.bytes(angles, api.product(x:dim(1), x:dim(-2), angles:dim(-1)))
  touched = math.min(touched, angles.bytes)
  local work = elementwise(op, p.rotary)
  if work.ops then work.read = { [first] = touched, [first + 1] = touched } end
  return work
end)

rules:cost("GroupedMatMul", function(op)
  local weights, choices = input(op, 2), input(op, 3).elements
  local transposed, groups = operands.flag(op, "transB"), weights:dim(1)
  local work = product.sized(op, {
    m = choices,
    n = weights:dim(transposed and 2 or 3),
    k = input(op, 1):dim(-1),
    transpose_b = transposed,
    bias = op:input(4) ~= nil,
  })
  work.read = { [2] = share(weights.bytes, groups) * math.min(groups, choices) }
  return work
end)

rules:cost({ "CausalConvWithState", "com.microsoft:CausalConvWithState" }, function(op)
  local batch, channels, sizes = operands.image(input(op, 1), 1)
  return convolution(op, {
    batch = batch,
    in_channels = channels,
    out_channels = channels,
    groups = math.max(channels, 1),
    input = sizes,
    output = sizes,
    kernel = { input(op, 2):dim(-1) },
    bias = op:input(3) ~= nil,
    epilogue = (op.attrs.activation or "none") ~= "none" and p.swish or 0,
  })
end)

-- Like a mask, sequence_lens gives no discount.
for name, cell in pairs { RNN = "rnn", GRU = "gru", LSTM = "lstm", ["com.microsoft:DynamicQuantizeLSTM"] = "lstm" } do
  rules:cost(name, function(op)
    local steps, batch, input_size = table.unpack(operands.dims(input(op, 1), 3))
    if operands.flag(op, "layout") then steps, batch = batch, steps end
    local weights, standard = input(op, 2), op.domain == ""
    return recurrent(op, {
      cell = cell,
      steps = steps,
      directions = op.attrs.direction == "bidirectional" and 2 or 1,
      batch = batch,
      input_size = math.max(input_size, weights:dim(standard and 3 or 2)),
      hidden_size = attribute.count(op, "hidden_size", input(op, 3):dim(standard and 3 or 2)),
      bias = op:input(4) ~= nil,
      dtype = weights.dtype,
    })
  end)
end

return rules
