local cost = require("spec.support.function_costs")

-- For one hidden unit and step. Each gate also adds its two products.
local RNN_CELL = cost.tanh + 1
local GRU_CELL = 2 * cost.sigmoid + cost.tanh + 3 + 2 + 3 -- r * h, and (1 - z) * n + z * h
local LSTM_CELL = 3 * cost.sigmoid + 2 * cost.tanh + 3 + 1 + 4 -- f * c + i * g, and o * tanh(c)

return {
  -- 2 samples, 4 heads, 3 queries and 5 keys. Keys have 8 elements and values 6.
  { "Attention", { "f32[2,4,3,8]", "f32[2,4,5,8]", "f32[2,4,5,6]" },
    gives = { "f32[2,4,3,6]" }, macs = 2 * 4 * 3 * 5 * (8 + 6), ops = 2 * 4 * 3 * 5 * cost.attention_score },
  { "Attention", { "f32[2,3,32]", "f32[2,3,16]", "f32[2,3,16]", "f32[3,10]", "f32[2,2,7,8]", "f32[2,2,7,8]" },
    { q_num_heads = 4, kv_num_heads = 2 }, when = "with shared heads, a mask and a cache",
    gives = { "f32[2,3,32]", "f32[2,2,10,8]", "f32[2,2,10,8]" },
    macs = 2 * 4 * 3 * 10 * (8 + 8), ops = 2 * 4 * 3 * 10 * (cost.attention_score + 1) },
  { "ai.onnx.preview:FlexAttention", { "f32[2,4,3,8]", "f32[2,4,5,8]", "f32[2,4,5,6]" },
    gives = { "f32[2,4,3,6]" }, macs = 2 * 4 * 3 * 5 * (8 + 6) },
  -- For each of 5 tokens, 2 states of 8 x 6 are updated, and 4 query heads read one.
  { "LinearAttention", { "f32[1,5,32]", "f32[1,5,16]", "f32[1,5,12]" },
    { q_num_heads = 4, kv_num_heads = 2, update_rule = "linear" }, opset = 29,
    gives = { "f32[1,5,24]", "f32[1,2,8,6]" }, macs = 5 * (2 + 4) * 8 * 6, ops = 0 },
  -- Of the 50 rows of each table of angles, the 3 tokens read their own.
  { "RotaryEmbedding", { "f32[1,2,3,8]", "f32[50,4]", "f32[50,4]", "i64[1,3]" },
    gives = { "f32[1,2,3,8]" }, ops = 2 * 3 * 8 * cost.rotary, read = 2 * 3 * 8 * 4 + 2 * 3 * 4 * 4 + 3 * 8 },

  -- 5 steps of 2 samples, with 3 inputs and 4 hidden units.
  { "RNN", { "f32[5,2,3]", "f32[1,4,3]", "f32[1,4,4]" }, { hidden_size = 4 },
    gives = { "f32[5,1,2,4]", "f32[1,2,4]" }, macs = 5 * 2 * 4 * (3 + 4), ops = 5 * 2 * 4 * RNN_CELL },
  { "GRU", { "f32[5,2,3]", "f32[1,12,3]", "f32[1,12,4]" }, { hidden_size = 4 },
    gives = { "f32[5,1,2,4]", "f32[1,2,4]" }, macs = 5 * 2 * 3 * 4 * (3 + 4), ops = 5 * 2 * 4 * GRU_CELL },
  { "LSTM", { "f32[5,2,3]", "f32[2,16,3]", "f32[2,16,4]" }, { hidden_size = 4, direction = "bidirectional" },
    gives = { "f32[5,2,2,4]", "f32[2,2,4]", "f32[2,2,4]" },
    macs = 2 * 5 * 2 * 4 * 4 * (3 + 4), ops = 2 * 5 * 2 * 4 * LSTM_CELL },
  { "RotaryEmbedding", { "f32[1,2,3,8]", "f32[50,2]", "f32[50,2]", "i64[1,3]" }, { rotary_embedding_dim = 4 },
    when = "of half of each head", gives = { "f32[1,2,3,8]" }, ops = 2 * 3 * 4 * cost.rotary },
}
