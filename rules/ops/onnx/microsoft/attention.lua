-- onnxruntime's multi-head attention, with and without a projection of its own.
local api = require("opcost.rules")
local attention = require("families.attention")
local attribute = require("ops.onnx.common.attribute")
local caches = require("ops.onnx.common.caches")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local heads = require("ops.onnx.common.heads")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local projection = require("ops.onnx.microsoft.projection")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---Which of an op's optional inputs is which.
---@class onnx.AttentionInputs
---@field mask integer
---@field bias integer? added to the scores
---@field past integer the cache, or the cached keys, which the values then follow
---@field fill integer? how many tokens the cache holds, where it is a longer buffer that is updated in place

---@param op opcost.Op
---@return integer
local function head_count(op) return attribute.count(op, "num_heads") end

---A bias is added to every score, as a mask is.
---@param op opcost.Op
---@param at onnx.AttentionInputs
---@return boolean
local function is_masked(op, at)
  if op:input(at.mask) then return true end
  return at.bias ~= nil and op:input(at.bias) ~= nil
end

---@param op opcost.Op
---@param at onnx.AttentionInputs
---@return boolean
local function is_buffer(op, at) return at.fill ~= nil and op:input(at.fill) ~= nil and op:input(at.past) ~= nil end

---@param op opcost.Op
---@param at onnx.AttentionInputs
---@param new_length integer
---@return number tokens that are attended to
---@return string? guess
local function total_tokens(op, at, new_length)
  local past = op:input(at.past)
  if not past then return new_length end
  if not is_buffer(op, at) then return api.sum(past:dim(-2), new_length) end
  local lengths = caches.lengths(op:input(at.fill), new_length)
  if lengths then return lengths[1] end
  return math.max(past:dim(-2), new_length), caches.UNKNOWN_FILL
end

---@param op opcost.Op
---@param at onnx.AttentionInputs
---@return opcost.Work
local function self_attention_cost(op, at)
  local source, weights = input(op, 1), input(op, 2)
  local batch, length = table.unpack(measure.dims(source, 3))
  local count = head_count(op)
  local merged_width = weights:dim(2)
  local even_width = merged_width // projection.PARTS
  local widths = projection.widths(op)
  local kv_length, guess = total_tokens(op, at, length)
  local work = attention(op, {
    query = source,
    key = source,
    value = source,
    mask = is_masked(op, at),
    batch = batch,
    heads = count,
    q_length = length,
    kv_length = kv_length,
    head_size = measure.share(widths[1] or even_width, count),
    value_size = measure.share(widths[3] or even_width, count),
    causal = attribute.flag(op, "unidirectional"),
    projection_macs = api.product(batch, length, weights.elements),
  })
  local projection_bias = op:input(3)
  if projection_bias then work.ops = api.sum(work.ops, api.product(batch, length, merged_width, p.add)) end
  if attribute.flag(op, "past_present_share_buffer") then caches.update_in_place(op, work, at.past, 2) end
  work.inaccurate = guess
  return work
end

---An attention that does its own projection, and keeps keys and values in one cache.
---@param at onnx.AttentionInputs
---@param typed_by integer the input whose dtype the outputs have
---@return opcost.OpRules
local function self_attention(at, typed_by)
  return {
    shape = function(op, ctx)
      local y = projection.values_shape(op, ctx, 3)
      local batch, length, width = table.unpack(y)
      local count = head_count(op)
      local size = dims.divide(width, count, "the values do not fall into heads")
      local cache_length = length
      if op:input(at.past) then
        local past_length = shape_of(op, at.past, 5)[4]
        local in_place = attribute.flag(op, "past_present_share_buffer")
        cache_length = in_place and past_length or dims.add(past_length, length)
      end
      return like(op, y, typed_by), like(op, { 2, batch, count, cache_length, size }, typed_by)
    end,
    cost = function(op) return self_attention_cost(op, at) end,
  }
end

rules:op({ "Attention", "DecoderMaskedSelfAttention" }, self_attention({ mask = 4, past = 5, bias = 6, fill = 7 }, 1))
rules:op("QAttention", self_attention({ mask = 6, past = 9 }, 3))

local INTERLEAVED_RANK = 5 -- of an input that holds several operands: [batch, length, heads, operands, size]

---@param op opcost.Op
---@param i integer
---@return onnx.Heads
local function heads_of(op, i)
  if input(op, i).rank ~= INTERLEAVED_RANK then return heads.of(op, i, "num_heads") end
  local shape = shape_of(op, i, INTERLEAVED_RANK)
  return { batch = shape[1], length = shape[2], count = shape[3], size = shape[5] }
end

---The values may be packed into the keys, and both into the queries.
---@param op opcost.Op
---@return onnx.Heads queries, onnx.Heads keys, onnx.Heads values
local function unpacked(op)
  local q = heads_of(op, 1)
  if not op:input(2) then
    if input(op, 1).rank == 3 then q.size = dims.divide(q.size, projection.PARTS, "the packed heads") end
    return q, q, q
  end
  local k = heads_of(op, 2)
  if dims.conflict(q.size, k.size) then fail("the queries have heads of %d, but the keys of %d", q.size, k.size) end
  if not op:input(3) then return q, k, k end
  return q, k, heads.of(op, 3, "num_heads")
end

---@param op opcost.Op
---@param at onnx.AttentionInputs
---@return opcost.TensorSpec y, opcost.TensorSpec keys, opcost.TensorSpec values, opcost.TensorSpec scores
local function multi_head_shape(op, at)
  local q, k, v = unpacked(op)
  local keys = heads.cache(op, k, at.past)
  local values = heads.cache(op, v, at.past + 1)
  local total_length = keys[3]
  if op:input(at.past) and op:input(at.fill) then
    keys = shape_of(op, at.past, 4)
    values = shape_of(op, at.past + 1, 4)
    total_length = dims.add(operands.dim(op, at.fill), k.length)
  end
  local y = { q.batch, q.length, dims.multiply(v.count, v.size) }
  local scores = { q.batch, q.count, q.length, total_length }
  return like(op, y), like(op, keys), like(op, values), like(op, scores)
end

---@param op opcost.Op
---@param value opcost.Tensor the input that holds the values
---@param count integer of heads
---@return integer new_length, integer head_size, integer value_size
local function multi_head_sizes(op, value, count)
  if value.rank == INTERLEAVED_RANK then return value:dim(2), value:dim(5), value:dim(5) end
  local heads_in_query = op:input(2) and count or projection.PARTS * count
  local head_size = measure.share(input(op, 1):dim(3), heads_in_query)
  if value.rank == 4 then return value:dim(3), head_size, value:dim(4) end
  if not op:input(3) then return value:dim(2), head_size, head_size end
  return value:dim(2), head_size, measure.share(value:dim(3), count)
end

---@param op opcost.Op
---@param at onnx.AttentionInputs
---@return opcost.Work
local function multi_head_cost(op, at)
  local query = input(op, 1)
  local key = op:input(2) or query
  local value = op:input(3) or key
  local count = head_count(op)
  local new_length, head_size, value_size = multi_head_sizes(op, value, count)
  local kv_length, guess = total_tokens(op, at, new_length)
  local work = attention(op, {
    head_attributes = { heads = "num_heads" },
    query = query,
    key = key,
    value = value,
    mask = is_masked(op, at),
    batch = query:dim(1),
    heads = count,
    q_length = query:dim(2),
    kv_length = kv_length,
    head_size = head_size,
    value_size = value_size,
    causal = attribute.flag(op, "unidirectional"),
  })
  if is_buffer(op, at) then
    caches.update_in_place(op, work, at.past, 2)
    caches.update_in_place(op, work, at.past + 1, 3)
  end
  work.inaccurate = guess
  return work
end

---@param at onnx.AttentionInputs
---@return opcost.OpRules
local function multi_head_attention(at)
  return {
    shape = function(op) return multi_head_shape(op, at) end,
    cost = function(op) return multi_head_cost(op, at) end,
  }
end

rules:op("MultiHeadAttention", multi_head_attention { mask = 5, bias = 6, past = 7, fill = 9 })
rules:op("DecoderMaskedMultiHeadAttention", multi_head_attention { mask = 4, bias = 5, past = 6, fill = 8 })

return rules
