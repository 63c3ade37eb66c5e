-- Scaled dot-product attention, and rotary position embeddings.
local angles = require("ops.onnx.common.angles")
local api = require("opcost.rules")
local attention = require("families.attention")
local attribute = require("ops.onnx.common.attribute")
local caches = require("ops.onnx.common.caches")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local heads = require("ops.onnx.common.heads")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")

local rules = api.new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

local QUERY, KEY, VALUE, MASK, PAST_KEYS, PAST_VALUES, FILL = 1, 2, 3, 4, 5, 6, 7 -- the inputs

---@param op opcost.Op
---@return opcost.TensorSpec y, opcost.TensorSpec keys, opcost.TensorSpec values, opcost.TensorSpec scores
local function attention_shape(op)
  local q = heads.of(op, QUERY, "q_num_heads")
  local k = heads.of(op, KEY, "kv_num_heads")
  local v = heads.of(op, VALUE, "kv_num_heads")
  if dims.conflict(q.size, k.size) or dims.conflict(k.length, v.length) then
    local queries, keys, values = shape_of(op, QUERY), shape_of(op, KEY), shape_of(op, VALUE)
    fail("the queries %s, keys %s and values %s do not fit", queries or "?", keys or "?", values or "?")
  end
  dims.divide(q.count, k.count, "the query heads do not fall into groups")

  local rank = input(op, QUERY).rank
  local y
  if rank == 4 then y = { q.batch, q.count, q.length, v.size } end
  if rank == 3 then y = { q.batch, q.length, dims.multiply(q.count, v.size) } end
  local keys = heads.cache(op, k, PAST_KEYS)
  local values = heads.cache(op, v, PAST_VALUES)
  local scores = { q.batch, q.count, q.length, keys[3] }
  return like(op, y), like(op, keys), like(op, values, VALUE), like(op, scores)
end

---How many keys a query sees, if it is bounded on both sides.
---@param op opcost.Op
---@return integer?
local function window_of(op)
  local left = attribute.integer(op, "left_window_size", -1)
  local right = attribute.integer(op, "right_window_size", -1)
  if attribute.flag(op, "is_causal") then right = 0 end
  if left < 0 or right < 0 then return nil end
  return api.sum(left, 1, right)
end

---@param op opcost.Op
---@param room integer for keys
---@return integer[]?
local function filled_lengths(op, room)
  local lengths = caches.lengths(op:input(FILL))
  for i, length in ipairs(lengths or {}) do
    lengths[i] = math.min(length, room)
  end
  return lengths
end

---@param op opcost.Op
---@return opcost.Work
local function attention_cost(op)
  local q = heads.measured(op, QUERY, "q_num_heads")
  local v = heads.measured(op, VALUE, "kv_num_heads")
  local past = op:input(PAST_KEYS)
  local past_length = past and past:dim(3) or 0
  local room = api.sum(v.length, past_length)
  local lengths = filled_lengths(op, room)
  local work = attention(op, {
    query = op:input(QUERY),
    key = op:input(KEY),
    value = op:input(VALUE),
    mask = op:input(MASK),
    batch = q.batch,
    heads = q.count,
    kv_heads = v.count,
    head_attributes = { heads = "q_num_heads", kv_heads = "kv_num_heads" },
    q_length = q.length,
    kv_length = room,
    kv_lengths = lengths,
    window = window_of(op),
    head_size = q.size,
    value_size = v.size,
    causal = attribute.flag(op, "is_causal"),
    softcap = attribute.number(op, "softcap", 0) ~= 0,
  })
  -- With a past, the whole cache is copied to the outputs.
  local tokens = caches.tokens_read(work)
  if not past and tokens < room then
    work.read = { [KEY] = caches.bytes(input(op, KEY), tokens), [VALUE] = caches.bytes(input(op, VALUE), tokens) }
  end
  if op:input(FILL) and not lengths then work.inaccurate = caches.UNKNOWN_FILL end
  if op.attrs.score_mod or op.attrs.prob_mod then work.inaccurate = "score_mod and prob_mod are not counted" end
  return work
end

rules:op({ "Attention", "ai.onnx.preview:FlexAttention" }, { shape = attention_shape, cost = attention_cost })

---How many elements of the input are rotated. The attribute `rotary_embedding_dim` limits it to a part of each head.
---@param op opcost.Op
---@param x opcost.Tensor
---@return integer
local function rotated_elements(op, x)
  local per_head = attribute.integer(op, "rotary_embedding_dim", 0)
  if per_head <= 0 then return x.elements end
  local heads_in_row = 1
  if x.rank == 3 then heads_in_row = math.max(attribute.integer(op, "num_heads", 1), 1) end
  local rows = measure.share(x.elements, x:dim(-1))
  return math.min(api.product(rows, heads_in_row, per_head), x.elements)
end

---@param cosines integer the input with the first table of angles
---@return opcost.OpRules
local function rotary_embedding(cosines)
  return {
    shape = operands.like_input,
    cost = function(op)
      local x = input(op, 1)
      local work = elementwise(op, p.rotary)
      if work.family ~= "elementwise" then return work end
      work.ops = api.product(rotated_elements(op, x), p.rotary)
      angles.read_rows(work, input(op, cosines), api.product(x:dim(1), x:dim(-2)))
      return work
    end,
  }
end

rules:op("RotaryEmbedding", rotary_embedding(2))
rules:op({ "com.microsoft:RotaryEmbedding", "com.microsoft:MRotaryEmbedding" }, rotary_embedding(3))

return rules
