-- onnxruntime's attention over batches without padding. How the tokens fall into sequences depends on data.
local attention = require("families.attention")
local attribute = require("shapes.onnx.operands")
local operands = require("families.operands")
local api = require("opcost.rules")
local input, share = operands.input, operands.share

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }

---@param op opcost.Op
---@param starts opcost.Tensor where each sequence starts, and where the last one ends
---@param g table any geometry beyond that of self-attention
---@return opcost.Work
local function evenly_packed(op, starts, g)
  local tokens, width = table.unpack(operands.dims(operands.output(op), 2))
  g.batch, g.heads = math.max(starts.elements - 1, 1), attribute.count(op, "num_heads")
  g.q_length, g.head_size = -(-tokens // g.batch), share(width, g.heads)
  g.kv_length = g.kv_length or g.q_length
  local work = attention(op, g)
  work.inaccurate = "the lengths of the sequences depend on data, and count as equal"
  return work
end

rules:cost("PackedAttention", function(op)
  local projection_macs = api.product(input(op, 1):dim(1), input(op, 2).elements)
  return evenly_packed(op, input(op, 5), { mask = op:input(6) ~= nil, projection_macs = projection_macs })
end)

rules:cost("PackedMultiHeadAttention", function(op)
  return evenly_packed(op, input(op, 6), { mask = op:input(7) ~= nil })
end)

-- The caches are pools of blocks, [blocks, tokens, heads, size]. A sequence reads the blocks in its row of input 8.
rules:cost("PagedAttention", function(op)
  local pool, blocks = input(op, 4), input(op, 8)
  local work = evenly_packed(op, input(op, 6), {
    kv_heads = attribute.count(op, "kv_num_heads"),
    kv_length = api.product(blocks:dim(-1), pool:dim(2)),
    causal = true,
  })
  local used = share(pool.bytes, pool:dim(1)) * math.min(blocks.elements, pool:dim(1))
  work.read = { [4] = used, [5] = op:input(5) and used or 0 }
  work.written, work.output_bytes = operands.output(op).bytes, operands.output(op).bytes
  work.inaccurate = "the lengths of the sequences depend on data, and count as filling their blocks"
  return work
end)

return rules
