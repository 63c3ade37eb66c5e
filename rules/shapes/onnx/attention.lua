-- Attention, and the other contractions of language models.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local heads = require("shapes.onnx.heads")
local operands = require("shapes.onnx.operands")

local rules = require("opcost.rules").new { dialect = "onnx" }
local like, shape_of = operands.like, operands.shape

rules:shape({ "Attention", "ai.onnx.preview:FlexAttention" }, function(op)
  local q, k, v = heads.of(op, 1, "q_num_heads"), heads.of(op, 2, "kv_num_heads"), heads.of(op, 3, "kv_num_heads")
  if dims.conflict(q.size, k.size) or dims.conflict(k.length, v.length) then
    fail("the queries %s, keys %s and values %s do not fit", shape_of(op, 1) or "?", shape_of(op, 2) or "?",
      shape_of(op, 3) or "?")
  end
  dims.divide(q.count, k.count, "the query heads do not fall into groups")
  local rank, keys = operands.input(op, 1).rank, heads.cache(op, k, 5)
  local y = rank == 4 and { q.batch, q.count, q.length, v.size }
    or rank == 3 and { q.batch, q.length, dims.multiply(q.count, v.size) }
  local scores = { q.batch, q.count, q.length, keys[3] }
  return like(op, y or nil), like(op, keys), like(op, heads.cache(op, v, 6), 3), like(op, scores)
end)

rules:shape("RotaryEmbedding", operands.same_as(1))

rules:shape("Einsum", function(op)
  return like(op, require("shapes.einsum").shape(operands.text(op, "equation"), operands.inputs(op)))
end)

rules:shape("GroupedMatMul", function(op)
  local x, weights, picks = shape_of(op, 1, 2), shape_of(op, 2, 3), shape_of(op, 3, 2)
  local inner, columns = weights[2], weights[3]
  if operands.flag(op, "transB") then inner, columns = columns, inner end
  if dims.conflict(x[2], inner) then fail("cannot multiply %s by %s", x, weights) end
  return like(op, { x[1], picks[2], columns })
end)

rules:shape("LinearAttention", function(op)
  local q, k = heads.of(op, 1, "q_num_heads"), heads.of(op, 2, "kv_num_heads")
  local apart = operands.integer(op, "v_num_heads", 0) > 0
  local v = heads.of(op, 3, apart and "v_num_heads" or "kv_num_heads")
  local state_input = op:input(4) and 4 or 1
  return like(op, { q.batch, q.length, dims.multiply(apart and v.count or q.count, v.size) }),
    like(op, { q.batch, v.count, k.size, v.size }, state_input),
    like(op, { q.batch, q.length, v.count, k.size, v.size }, state_input)
end)

rules:shape("CausalConvWithState", function(op)
  local x, w = shape_of(op, 1, 3), shape_of(op, 2, 3)
  local history = dims.multiply(dims.grow(w[3], -1), operands.count(op, "dilation", 1))
  return like(op, x), op:input(4) or like(op, { x[1], x[2], history })
end)

-- The gates of a cell do not show in its outputs, so the three kinds share a rule.
rules:shape({ "RNN", "GRU", "LSTM", "com.microsoft:DynamicQuantizeLSTM" }, function(op)
  local x, batch_first = shape_of(op, 1, 3), operands.flag(op, "layout")
  local directions = operands.text(op, "direction", "forward") == "bidirectional" and 2 or 1
  local hidden = operands.count(op, "hidden_size", false) or shape_of(op, 3, 3)[3]
  if op.domain == "" and dims.conflict(x[3], shape_of(op, 2, 3)[3]) then
    fail("the input %s does not fit the weights %s", x, shape_of(op, 2))
  end
  local all = batch_first and { x[1], x[2], directions, hidden } or { x[1], directions, x[2], hidden }
  local last = like(op, batch_first and { x[1], directions, hidden } or { directions, x[2], hidden })
  return like(op, all), last, last
end)

return rules
