-- onnxruntime's attention ops and mixtures of experts.
local attention = require("families.attention")
local attribute = require("shapes.onnx.operands")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local api = require("opcost.rules")
local input, flag, share = operands.input, operands.flag, operands.share

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }

---The tokens in a cache. One that is updated where it lies is a longer buffer, whose fill is an input.
---@param past opcost.Tensor?
---@param fill opcost.Tensor?
---@return integer length, string? guess
local function cached(past, fill)
  if not past then return 0 end
  local value = fill and fill.value
  if value and value[1] then return math.max(value[1], 0) end
  return past:dim(-2), fill and "the cache's fill depends on data, and counts as the whole buffer" or nil
end

-- These project the input to queries, keys and values themselves.
for name, at in pairs {
  Attention = { mask = 4, past = 5, bias = 6, fill = 7 },
  DecoderMaskedSelfAttention = { mask = 4, past = 5, bias = 6, fill = 7 },
  QAttention = { mask = 6, past = 9 },
} do
  rules:cost(name, function(op)
    local batch, length = table.unpack(operands.dims(input(op, 1), 3))
    local weights, heads = input(op, 2), attribute.count(op, "num_heads")
    local width, sizes = weights:dim(2), op.attrs.qkv_hidden_sizes or {}
    local past, guess = cached(op:input(at.past), at.fill and op:input(at.fill))
    local work = attention(op, {
      batch = batch,
      heads = heads,
      q_length = length,
      kv_length = api.sum(past, length),
      head_size = share(sizes[1] or width // 3, heads),
      value_size = share(sizes[3] or width // 3, heads),
      causal = flag(op, "unidirectional"),
      mask = (op:input(at.mask) or at.bias and op:input(at.bias)) ~= nil,
      projection_macs = api.product(batch, length, weights.elements),
    })
    if op:input(3) then work.ops = api.sum(work.ops, api.product(batch, length, width, p.add)) end
    work.inaccurate = guess
    return work
  end)
end

---Keys and values are [batch, length, heads * size], [batch, heads, length, size], or packed as
---[batch, length, heads, parts, size] into the keys or the queries.
---@param op opcost.Op
---@param heads integer
---@return integer kv_length, integer head_size, integer value_size
local function multi_head_sizes(op, heads)
  local query = input(op, 1)
  local source = op:input(3) or op:input(2) or query
  if source.rank == 5 then return source:dim(2), source:dim(5), source:dim(5) end
  local head_size = share(query:dim(3), op:input(2) and heads or 3 * heads)
  if source.rank == 4 then return source:dim(3), head_size, source:dim(4) end
  return source:dim(2), head_size, op:input(3) and share(source:dim(3), heads) or head_size
end

for name, at in pairs {
  MultiHeadAttention = { mask = 5, bias = 6, past = 7, fill = 9 },
  DecoderMaskedMultiHeadAttention = { mask = 4, bias = 5, past = 6, fill = 8 },
} do
  rules:cost(name, function(op)
    local query, heads = input(op, 1), attribute.count(op, "num_heads")
    local kv_length, head_size, value_size = multi_head_sizes(op, heads)
    local past, guess = cached(op:input(at.past), op:input(at.fill))
    local work = attention(op, {
      batch = query:dim(1),
      heads = heads,
      q_length = query:dim(2),
      kv_length = api.sum(past, kv_length),
      head_size = head_size,
      value_size = value_size,
      causal = flag(op, "unidirectional"),
      mask = (op:input(at.mask) or op:input(at.bias)) ~= nil,
    })
    work.inaccurate = guess
    return work
  end)
end

---A cache with room for every token is updated where it lies: only its filled part is read, and only new tokens are
---written. Of the two angle tables, a token reads one row each.
---@param op opcost.Op
---@param work opcost.Work
---@param cosines integer the input with the first table
local function trim_traffic(op, work, cosines)
  local g, past, angles = assert(work.geometry), op:input(4), op:input(cosines)
  work.read = {}
  if angles then
    local rows = math.min(operands.bytes(angles, api.product(g.batch, g.q_length, angles:dim(-1))), angles.bytes)
    work.read[cosines], work.read[cosines + 1] = rows, rows
  end
  if not (past and op:output(3)) or past:dim(3) < g.kv_length then return end
  local token = share(past.bytes, past:dim(3))
  local old, new = token * math.max(g.kv_length - g.q_length, 0), api.product(token, g.q_length)
  work.read[4], work.read[5], work.written = old, old, { [2] = new, [3] = new }
  work.output_bytes = operands.output(op).bytes
end

-- SparseAttention's block mask, like any other, gives no discount.
rules:cost({ "GroupQueryAttention", "SparseAttention" }, function(op)
  local sparse = op.type == "SparseAttention"
  local batch, length, width = table.unpack(operands.dims(input(op, 1), 3))
  local heads, kv_heads = attribute.count(op, "num_heads"), attribute.count(op, "kv_num_heads")
  local stated, past = op:input(sparse and 8 or 7), op:input(4)
  local total = stated and stated.value
  local work = attention(op, {
    batch = batch,
    heads = heads,
    kv_heads = kv_heads,
    q_length = length,
    kv_length = total and math.max(total[1] or 0, 0) or api.sum(past and past:dim(3) or 0, length),
    head_size = share(width, op:input(2) and heads or heads + 2 * kv_heads),
    causal = op.attrs.causal ~= 0,
    mask = sparse or op:input(11) ~= nil,
    softcap = flag(op, "softcap"),
  })
  if flag(op, "do_rotary") then
    work.ops = api.sum(work.ops, api.product(batch, length, heads + kv_heads, work.geometry.head_size, p.rotary))
  end
  if past and not total then work.inaccurate = "total_sequence_length depends on data, and counts as past plus new" end
  trim_traffic(op, work, sparse and 10 or 8)
  return work
end)

-- A token attends to a window on each side. The global tokens, which see everything, are chosen by an input.
rules:cost("LongformerAttention", function(op)
  local batch, length, width = table.unpack(operands.dims(input(op, 1), 3))
  local heads = attribute.count(op, "num_heads")
  local work = attention(op, {
    batch = batch,
    heads = heads,
    q_length = length,
    kv_length = math.min(api.product(2, attribute.count(op, "window")) + 1, length),
    head_size = share(width, heads),
    mask = true,
    projection_macs = api.product(batch, length, input(op, 2).elements),
  })
  work.inaccurate = "the global tokens depend on data, and are not counted"
  return work
end)

-- Each head of each query is projected to a gate, which scales that query's row of the bias.
rules:cost("GatedRelativePositionBias", function(op)
  local queries, weights = input(op, 1), input(op, 4)
  return {
    macs = api.product(queries.elements, weights:dim(-1)),
    ops = api.sum(api.product(queries.elements, p.add), api.product(operands.output(op).elements, p.multiply)),
  }
end)

-- Each token goes through k experts, and only experts that get a token are read.
for name, layers in pairs { MoE = { 3, 5, 7 }, QMoE = { 3, 6, 9 } } do
  rules:cost(name, function(op)
    local tokens, width = operands.extents(input(op, 1), -1)
    local experts, choices = input(op, 3):dim(1), api.product(tokens, attribute.count(op, "k", 1))
    local packed = name == "QMoE" and share(8, attribute.count(op, "expert_weight_bits", 4)) or 1
    local expert_weights, read = 0, {}
    for _, i in ipairs(layers) do
      local weights = op:input(i)
      if weights then
        expert_weights = api.sum(expert_weights, api.product(share(weights.elements, experts), packed))
        read[i] = share(weights.bytes, experts) * math.min(experts, choices)
      end
    end
    local work = product.sized(op, { m = choices, n = share(expert_weights, width), k = width })
    work.ops = api.product(choices, share(input(op, layers[2]).elements * packed, experts * width), p.swish)
    work.read = read
    return work
  end)
end

return rules
