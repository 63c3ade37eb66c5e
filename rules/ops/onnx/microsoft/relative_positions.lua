-- onnxruntime's ops in which attention depends on how far apart two tokens are.
local api = require("opcost.rules")
local attention = require("families.attention")
local attribute = require("ops.onnx.common.attribute")
local indexing = require("families.indexing")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

-- A token attends to a window on each side. The global tokens, which see everything, are chosen by an input.
rules:op("LongformerAttention", {
  shape = operands.like_input,
  cost = function(op)
    local source, weights = input(op, 1), input(op, 2)
    local batch, length, width = table.unpack(measure.dims(source, 3))
    local heads = attribute.count(op, "num_heads")
    local reach = api.product(2, attribute.count(op, "window")) + 1
    local work = attention(op, {
      key = source,
      value = source,
      mask = true,
      batch = batch,
      heads = heads,
      q_length = length,
      kv_length = math.min(reach, length),
      head_size = measure.share(width, heads),
      projection_macs = api.product(batch, length, weights.elements),
    })
    work.inaccurate = "the global tokens depend on data, and are not counted"
    return work
  end,
})

rules:op("RelativePositionBias", {
  shape = function(op)
    local heads = shape_of(op, 1, 2)[2]
    return like(op, { 1, heads, operands.dim(op, 2), operands.dim(op, 3) })
  end,
  cost = function(op) return indexing.gather(op, { table = input(op, 1) }) end,
})

-- Each head of each query is projected to a gate, which scales that query's row of the bias.
rules:op("GatedRelativePositionBias", {
  shape = function(op)
    -- Queries without padding come with offsets, which have the batch and the length.
    local tokens = op:input(7) and shape_of(op, 7, 2) or shape_of(op, 1, 3)
    local batch, length = tokens[1], tokens[2]
    return like(op, { batch, attribute.count(op, "num_heads"), length, length })
  end,
  cost = function(op)
    local queries, weights = input(op, 1), input(op, 4)
    local adding_bias = api.product(queries.elements, p.add)
    local gating = api.product(output(op).elements, p.multiply)
    return { macs = api.product(queries.elements, weights:dim(-1)), ops = api.sum(adding_bias, gating) }
  end,
})

return rules
