-- onnxruntime's fused attention, and the ops that prepare its operands.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local heads = require("shapes.onnx.heads")
local operands = require("shapes.onnx.operands")
local products = require("shapes.products")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }
local input, like, shape_of = operands.input, operands.like, operands.shape

---The shape of the values that the first input and the merged weights project to.
---@param op opcost.Op
---@param ctx opcost.Context
---@param rank integer
---@return integer[]
local function projected(op, ctx, rank)
  local shape = products.matmul(shape_of(op, 1, rank), shape_of(op, 2, 2), false, false, ctx) ---@cast shape -nil
  local widths = operands.integers(op, "qkv_hidden_sizes", {})
  shape[rank] = widths[3] and values.to_dim(widths[3]) or dims.divide(shape[rank], 3, "the merged weights")
  return shape
end

---The rule of an attention that does its own projection, and keeps keys and values in one cache.
---@param past integer the input with the cache
---@param typed_by integer the input whose dtype the outputs have
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function self_attention(past, typed_by)
  return function(op, ctx)
    local y, count = projected(op, ctx, 3), operands.count(op, "num_heads")
    local cache = { 2, y[1], count, y[2], dims.divide(y[3], count, "the values do not fall into heads") }
    if op:input(past) then
      local old = shape_of(op, past, 5)[4]
      cache[4] = operands.flag(op, "past_present_share_buffer") and old or dims.add(old, y[2])
    end
    return like(op, y, typed_by), like(op, cache, typed_by)
  end
end

rules:shape({ "Attention", "DecoderMaskedSelfAttention" }, self_attention(5, 1))
rules:shape("QAttention", self_attention(9, 3))
rules:shape("PackedAttention", function(op, ctx) return like(op, projected(op, ctx, 2)) end)

---Heads that several operands share: [batch, length, heads, operands, size].
---@param op opcost.Op
---@param i integer
---@return shapes.Heads
local function interleaved(op, i)
  local shape = shape_of(op, i, 5)
  return { batch = shape[1], length = shape[2], count = shape[3], size = shape[5] }
end

---The queries, keys and values of a MultiHeadAttention, however they are packed.
---@param op opcost.Op
---@return shapes.Heads, shapes.Heads, shapes.Heads
local function unpacked(op)
  local q = input(op, 1).rank == 5 and interleaved(op, 1) or heads.of(op, 1, "num_heads")
  if not op:input(2) then
    if input(op, 1).rank == 3 then q.size = dims.divide(q.size, 3, "the packed heads") end
    return q, q, q
  end
  local k = input(op, 2).rank == 5 and interleaved(op, 2) or heads.of(op, 2, "num_heads")
  if dims.conflict(q.size, k.size) then fail("the queries have heads of %d, but the keys of %d", q.size, k.size) end
  return q, k, op:input(3) and heads.of(op, 3, "num_heads") or k
end

---@param past integer the input with the cached keys, which the values and their length follow
---@return fun(op: opcost.Op): ...
local function multi_head_attention(past)
  return function(op)
    local q, k, v = unpacked(op)
    local keys, cached = heads.cache(op, k, past), heads.cache(op, v, past + 1)
    local total = keys[3]
    if op:input(past) and op:input(past + 2) then -- the cache is a buffer that is filled in place
      keys, cached = shape_of(op, past, 4), shape_of(op, past + 1, 4)
      total = dims.add(operands.dim(op, past + 2), k.length)
    end
    local y, scores = { q.batch, q.length, dims.multiply(v.count, v.size) }, { q.batch, q.count, q.length, total }
    return like(op, y), like(op, keys), like(op, cached), like(op, scores)
  end
end

rules:shape("MultiHeadAttention", multi_head_attention(7))
rules:shape("DecoderMaskedMultiHeadAttention", multi_head_attention(6))

rules:shape("PackedMultiHeadAttention", function(op)
  if op:input(3) then return like(op, { shape_of(op, 1, 2)[1], shape_of(op, 3, 2)[2] }) end
  local packed = shape_of(op, 1, 4)
  return like(op, { packed[1], dims.multiply(packed[2], packed[4]) })
end)

---The output of a grouped attention, whose first input may hold the keys and values too, and the size of a head.
---@param op opcost.Op
---@param rank integer
---@return integer[], integer
local function grouped(op, rank)
  local shape, count = shape_of(op, 1, rank), operands.count(op, "num_heads")
  local packed = op:input(2) and count or dims.add(count, dims.multiply(2, operands.count(op, "kv_num_heads")))
  local size = dims.divide(shape[rank], packed, "input 1 does not fall into heads")
  shape[rank] = dims.multiply(count, size)
  return shape, size
end

rules:shape("GroupQueryAttention", function(op)
  local y, size = grouped(op, 3)
  local total = operands.dim(op, 7)
  -- A cache that is longer than the whole sequence is a buffer, and is filled in place.
  local function cache(past)
    if not op:input(past) then return like(op, { y[1], operands.count(op, "kv_num_heads"), total, size }) end
    local old = shape_of(op, past, 4)
    local length = operands.flag(op, "sliding_window_cache") and old[3] or dims.max(old[3], total)
    return like(op, shapes.with(old, 3, length), past)
  end
  return like(op, y), cache(4), cache(5), like(op, { y[1], operands.count(op, "num_heads"), y[2], total })
end)

rules:shape("SparseAttention", function(op) return like(op, (grouped(op, 3))), input(op, 4), input(op, 5) end)

rules:shape("PagedAttention", function(op)
  local y, size = grouped(op, 2)
  local stated = operands.integer(op, "v_head_size", 0)
  y[2] = dims.multiply(operands.count(op, "num_heads"), stated > 0 and stated or size)
  return like(op, y), input(op, 4), op:input(5)
end)

-- These two have several layouts of state, and the past one shows which is in use.
rules:shape("LinearAttention", function(op)
  local q, v = heads.of(op, 1, "q_num_heads"), heads.of(op, 3, "kv_num_heads")
  local state = operands.integer(op, "state_window", 0) == 0 and { q.batch, v.count, q.size, v.size } or nil
  local y = { q.batch, q.length, dims.multiply(math.max(q.count, v.count), v.size) }
  return like(op, y), op:input(4) or like(op, state)
end)

rules:shape("CausalConvWithState", function(op)
  local shape, picked = shapes.at_least(shape_of(op, 1), 3, "input 1"), operands.integer(op, "input_channels", 0)
  return like(op, shape and picked > 0 and shapes.with(shape, #shape, picked) or shape), op:input(4) or like(op, nil)
end)

rules:shape({ "LongformerAttention", "MRotaryEmbedding", "RotaryEmbedding" }, operands.same_as(1))
rules:shape("GemmaRotaryEmbedding", function(op) return input(op, 2), input(op, 4) end)

rules:shape("RelativePositionBias", function(op)
  return like(op, { 1, shape_of(op, 1, 2)[2], operands.dim(op, 2), operands.dim(op, 3) })
end)

rules:shape("GatedRelativePositionBias", function(op)
  local tokens = op:input(7) and shape_of(op, 7, 2) or shape_of(op, 1, 3)
  return like(op, { tokens[1], operands.count(op, "num_heads"), tokens[2], tokens[2] })
end)

rules:shape("RemovePadding", function(op)
  local x = shape_of(op, 1, 3)
  return like(op, { -1, x[3] }), like(op, { x[1], x[2] }, 2), like(op, { dims.add(x[1], 1) }, 2), like(op, { 1 }, 2)
end)

rules:shape("RestorePadding", function(op)
  return like(op, shapes.join(shape_of(op, 2, 2), { shape_of(op, 1, 2)[2] }))
end)

return rules
