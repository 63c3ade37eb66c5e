-- onnxruntime's attention ops and mixtures of experts. Attention has 2 samples of 3 tokens, and 4 heads of 8 elements.
local cost = require("spec.support.function_costs")

local MS = "com.microsoft:"
local TOKENS = "f32[2,3,32]"
local NEW_TOKEN = "f32[2,1,32]"
local HEADS = { num_heads = 4 }
local IN_PLACE = { num_heads = 4, past_present_share_buffer = 1 }
local QKV_WEIGHTS, QKV_BIAS = "f32[32,96]", "f32[96]"

---Both products, for each pair of a query and a key.
local function attention_macs(queries, keys) return 2 * 4 * queries * keys * (8 + 8) end

local function softmax_ops(queries, keys) return 2 * 4 * queries * keys * cost.attention_score end

return {
  { MS .. "Attention", { TOKENS, QKV_WEIGHTS, QKV_BIAS }, HEADS,
    gives = { TOKENS }, macs = 6 * 32 * 96 + attention_macs(3, 3), ops = 6 * 96 + softmax_ops(3, 3) },
  { MS .. "Attention", { TOKENS, QKV_WEIGHTS, QKV_BIAS, "", "f32[2,2,4,7,8]" }, HEADS, when = "with a cache",
    gives = { TOKENS, "f32[2,2,4,10,8]" }, macs = 6 * 32 * 96 + attention_macs(3, 10) },
  { MS .. "QAttention", { "u8[2,3,32]", "u8[32,96]", QKV_BIAS, "f32[]", "f32[]" }, HEADS,
    gives = { TOKENS }, macs = 6 * 32 * 96 + attention_macs(3, 3) },
  { MS .. "MultiHeadAttention", { TOKENS, "f32[2,5,32]", "f32[2,5,32]" }, HEADS,
    gives = { TOKENS }, macs = attention_macs(3, 5), ops = softmax_ops(3, 5) },
  -- The cache has room for 20 tokens, and holds 7.
  { MS .. "DecoderMaskedSelfAttention", { NEW_TOKEN, QKV_WEIGHTS, QKV_BIAS, "", "f32[2,2,4,20,8]", "", "i32[1]={7}" },
    IN_PLACE, gives = { NEW_TOKEN, "f32[2,2,4,20,8]" }, macs = 2 * 32 * 96 + attention_macs(1, 8) },
  { MS .. "DecoderMaskedMultiHeadAttention",
    { NEW_TOKEN, NEW_TOKEN, NEW_TOKEN, "", "", "f32[2,4,20,8]", "f32[2,4,20,8]", "i32[1]={7}" }, IN_PLACE,
    gives = { NEW_TOKEN, "f32[2,4,20,8]", "f32[2,4,20,8]" }, macs = attention_macs(1, 8) },
  { MS .. "GroupQueryAttention",
    { NEW_TOKEN, "f32[2,1,16]", "f32[2,1,16]", "f32[2,2,7,8]", "f32[2,2,7,8]", "i32[2]={7,7}", "i32[]={8}" },
    { num_heads = 4, kv_num_heads = 2 },
    gives = { NEW_TOKEN, "f32[2,2,8,8]", "f32[2,2,8,8]" }, macs = attention_macs(1, 8), ops = softmax_ops(1, 8) },
  -- A mask gives no discount.
  { MS .. "SparseAttention",
    { NEW_TOKEN, "f32[2,1,16]", "f32[2,1,16]", "f32[2,2,16,8]", "f32[2,2,16,8]",
      "i32[1,2]={0,1}", "i32[1,1]", "i32[]={8}", "i32[2]={8,8}" },
    { num_heads = 4, kv_num_heads = 2, sparse_block_size = 16 },
    gives = { NEW_TOKEN, "f32[2,2,16,8]", "f32[2,2,16,8]" }, macs = attention_macs(1, 8) },
  -- Each of 8 tokens sees itself and 2 on each side.
  { MS .. "LongformerAttention",
    { "f32[2,8,32]", QKV_WEIGHTS, QKV_BIAS, "f32[2,8]", QKV_WEIGHTS, QKV_BIAS, "i32[2,8]" },
    { num_heads = 4, window = 2 },
    gives = { "f32[2,8,32]" }, macs = 16 * 32 * 96 + attention_macs(8, 5), marked = true },

  -- Six tokens without padding count as two sequences of three.
  { MS .. "PackedAttention", { "f32[6,32]", QKV_WEIGHTS, QKV_BIAS, "i32[2,3]", "i32[3]" }, HEADS,
    gives = { "f32[6,32]" }, macs = 6 * 32 * 96 + attention_macs(3, 3), marked = true },
  { MS .. "PackedMultiHeadAttention", { "f32[6,32]", "f32[6,32]", "f32[6,32]", "", "i32[2,3]", "i32[3]" }, HEADS,
    gives = { "f32[6,32]" }, macs = attention_macs(3, 3), marked = true },
  -- Each sequence counts as filling its 2 blocks of 16 tokens.
  { MS .. "PagedAttention",
    { "f16[6,32]", "f16[6,16]", "f16[6,16]", "f16[10,16,2,8]", "f16[10,16,2,8]", "i32[3]", "i32[2]", "i32[2,2]" },
    { num_heads = 4, kv_num_heads = 2 }, gives = { "f16[6,32]" }, macs = attention_macs(3, 2 * 16), marked = true },
  { MS .. "RemovePadding", { TOKENS, "i32[2]" },
    gives = { "f32[?,32]", "i32[2,3]", "i32[3]", "i32[1]" }, read = 6 * 32 * 4 + 2 * 4, marked = true },
  { MS .. "RestorePadding", { "f32[5,32]", "i32[2,3]" }, gives = { TOKENS }, written = 6 * 32 * 4 },

  { MS .. "RotaryEmbedding", { TOKENS, "i64[2,3]", "f32[50,4]", "f32[50,4]" }, HEADS,
    gives = { TOKENS }, ops = 6 * 32 * cost.rotary, read = 6 * 32 * 4 + 6 * 8 + 2 * 6 * 4 * 4 },
  { MS .. "MRotaryEmbedding", { TOKENS, "i64[3,2,3]", "f32[50,4]", "f32[50,4]" },
    { num_heads = 4, mrope_section = { 2, 1, 1 } }, gives = { TOKENS }, ops = 6 * 32 * cost.rotary },
  { MS .. "GemmaRotaryEmbedding", { "f32[2,3,8]", "f16[2,4,3,8]", "f16[2,4,3,8]", "f16[2,4,3,8]", "f16[2,4,3,8]" },
    gives = { "f16[2,4,3,8]", "f16[2,4,3,8]" }, macs = 0, written = 2 * 6 * 32 * 2 },
  { MS .. "RelativePositionBias", { "f32[32,4]", "i64[]={3}", "i64[]={5}" }, { max_distance = 128 },
    gives = { "f32[1,4,3,5]" }, ops = 4 * 3 * 5, written = 4 * 3 * 5 * 4 },
  -- Each head of each query gets a bias and is projected to 6 numbers. Its gate then scales a row of the result.
  { MS .. "GatedRelativePositionBias", { TOKENS, "f32[32]", "f32[1,4,3,3]", "f32[8,6]", "f32[6]", "f32[1,4,1,1]" },
    HEADS, gives = { "f32[2,4,3,3]" }, macs = 6 * 4 * 8 * 6, ops = 6 * 32 + 2 * 4 * 3 * 3 },

  -- Three tokens each go through 2 of 8 experts, which have 64 hidden units. At most 6 experts are read.
  { MS .. "MoE", { "f32[3,32]", "f32[3,8]", "f32[8,64,32]", "", "f32[8,32,64]" }, { k = 2, activation_type = "silu" },
    gives = { "f32[3,32]" }, macs = 3 * 2 * 2 * 64 * 32, ops = 3 * 2 * 64 * cost.silu,
    read = (3 * 32 + 3 * 8 + 6 * 2 * 64 * 32) * 4 },
  { MS .. "QMoE", { "f32[3,32]", "f32[3,8]", "u8[8,128,16]", "f32[8,128]", "", "u8[8,32,32]", "f32[8,32]" },
    { k = 2, expert_weight_bits = 4, activation_type = "swiglu", swiglu_fusion = 1 },
    gives = { "f32[3,32]" }, macs = 3 * 2 * (128 * 32 + 32 * 64) },
  -- For each of 3 tokens, 2 states of 8 x 6 are updated, and 4 query heads read one.
  { MS .. "LinearAttention", { TOKENS, "f32[2,3,16]", "f32[2,3,12]" },
    { q_num_heads = 4, kv_num_heads = 2, update_rule = "linear" },
    gives = { "f32[2,3,24]", "f32[2,2,8,6]" }, macs = 2 * 3 * (2 + 4) * 8 * 6 },
  { MS .. "QMoE", { "f32[3,32]", "f32[3,8]", "u8[8,128,16]", "f32[8,128]", "", "u8[8,32,64]", "f32[8,32]" },
    { k = 2, expert_weight_bits = 4, fc2_expert_weight_bits = 8, activation_type = "swiglu", swiglu_fusion = 1 },
    when = "with wider weights in one layer", gives = { "f32[3,32]" }, macs = 3 * 2 * (128 * 32 + 32 * 64) },
}
