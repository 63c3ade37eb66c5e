-- onnxruntime's attention over batches without padding. How the tokens fall into sequences depends on data.
local api = require("opcost.rules")
local attention = require("families.attention")
local attribute = require("ops.onnx.common.attribute")
local caches = require("ops.onnx.common.caches")
local dims = require("shapes.dims")
local groups = require("ops.onnx.microsoft.groups")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local projection = require("ops.onnx.microsoft.projection")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

---@param op opcost.Op
---@param starts opcost.Tensor where each sequence starts, and where the last one ends
---@return integer sequences, integer length
local function even_sequences(op, starts)
  local tokens = measure.dims(output(op), 2)[1]
  local sequences = math.max(starts.elements - 1, 1)
  return sequences, dims.ceil_divide(tokens, sequences)
end

---@param op opcost.Op
---@param starts opcost.Tensor
---@param geometry table whatever differs from plain self-attention
---@return opcost.Work
local function evenly_packed(op, starts, geometry)
  local width = measure.dims(output(op), 2)[2]
  geometry.key = geometry.key or op:input(2) or input(op, 1)
  geometry.value = geometry.value or op:input(3) or input(op, 1)
  geometry.batch, geometry.q_length = even_sequences(op, starts)
  geometry.heads = attribute.count(op, "num_heads")
  geometry.head_size = measure.share(width, geometry.heads)
  geometry.kv_length = geometry.kv_length or geometry.q_length
  local work = attention(op, geometry)
  work.inaccurate = "the lengths of the sequences depend on data, and count as equal"
  return work
end

rules:op("PackedAttention", {
  shape = function(op, ctx) return like(op, projection.values_shape(op, ctx, 2)) end,
  cost = function(op)
    local source, weights = input(op, 1), input(op, 2)
    return evenly_packed(op, input(op, 5), {
      key = source,
      value = source,
      mask = op:input(6) ~= nil,
      projection_macs = api.product(source:dim(1), weights.elements),
    })
  end,
})

rules:op("PackedMultiHeadAttention", {
  shape = function(op)
    if op:input(3) then return like(op, { shape_of(op, 1, 2)[1], shape_of(op, 3, 2)[2] }) end
    local tokens, heads, _, head_size = table.unpack(shape_of(op, 1, 4))
    return like(op, { tokens, dims.multiply(heads, head_size) })
  end,
  cost = function(op) return evenly_packed(op, input(op, 6), { mask = op:input(7) ~= nil }) end,
})

-- The caches are pools of blocks, [blocks, tokens, heads, size]. A sequence reads the blocks in its row of the table.
local KEY_POOL, VALUE_POOL, STARTS, PAST_LENGTHS, BLOCK_TABLE = 4, 5, 6, 7, 8 -- the inputs

rules:op("PagedAttention", {
  shape = function(op)
    local y = groups.result_shape(op, 2)
    local value_size = attribute.integer(op, "v_head_size", 0)
    if value_size > 0 then y[2] = dims.multiply(attribute.count(op, "num_heads"), value_size) end
    return like(op, y), input(op, KEY_POOL), op:input(VALUE_POOL)
  end,
  cost = function(op)
    local pool, block_table = input(op, KEY_POOL), input(op, BLOCK_TABLE)
    local _, kv_heads = groups.heads(op)
    local _, new_length = even_sequences(op, input(op, STARTS))
    local lengths = caches.lengths(op:input(PAST_LENGTHS), new_length)
    local work = evenly_packed(op, input(op, STARTS), {
      kv_heads = kv_heads,
      kv_length = api.product(block_table:dim(-1), pool:dim(2)),
      kv_lengths = lengths,
      window = caches.local_window(op),
      causal = true,
    })
    local blocks = pool:dim(1)
    local blocks_each = dims.ceil_divide(caches.tokens_read(work), math.max(pool:dim(2), 1))
    local used_blocks = math.min(api.product(work.geometry.batch, blocks_each), block_table.elements, blocks)
    local used_bytes = measure.share(pool.bytes, blocks) * used_blocks
    work.read = { [KEY_POOL] = used_bytes, [VALUE_POOL] = op:input(VALUE_POOL) and used_bytes or 0 }
    work.written = output(op).bytes
    work.alias = { [2] = KEY_POOL }
    if op:input(VALUE_POOL) then work.alias[3] = VALUE_POOL end
    if not lengths then
      work.inaccurate = "the lengths of the sequences depend on data, and count as filling their blocks"
    end
    return work
  end,
})

return rules
