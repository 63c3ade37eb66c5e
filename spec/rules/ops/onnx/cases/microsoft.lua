-- The fused ops and changes of layout that onnxruntime's optimiser writes, other than attention.
local cost = require("spec.support.function_costs")

local MS = "com.microsoft:"
local NCHWC = "com.microsoft.nchwc:"
local X = "f32[2,3,4]"
local ROW = "f32[4]"
local IMAGE = "f32[1,16,7,7]"
local WINDOW = { kernel_shape = { 3, 3 }, strides = { 2, 2 } }
local BILINEAR = 4 * 2 -- a multiply and an add for each of four pixels
local SCALE, ZERO = "f32[]", "u8[]"

return {
  { MS .. "Gelu", { X }, gives = { X }, ops = 24 * cost.gelu },
  { MS .. "BiasGelu", { X, ROW }, gives = { X }, ops = 24 * (1 + cost.gelu) },
  { MS .. "FastGelu", { X, ROW }, gives = { X }, ops = 24 * (1 + cost.gelu_tanh) },
  { MS .. "QuickGelu", { X }, gives = { X }, ops = 24 * (1 + cost.silu) },
  { MS .. "ScaledSiLU", { X }, gives = { X }, ops = 24 * (1 + cost.silu) },
  -- Both halves get their bias, and one gates the other.
  { MS .. "BiasSplitGelu", { X, ROW }, gives = { "f32[2,3,2]" }, ops = 12 * (2 + cost.gelu + 1) },
  -- g * sigmoid(alpha * g) * (u + beta), with a clip.
  { MS .. "SwiGLU", { X }, gives = { "f32[2,3,2]" }, ops = 12 * (2 + cost.silu + 3) },
  { MS .. "BiasAdd", { X, ROW, X }, gives = { X }, ops = 24 * 2 },
  { MS .. "GatedAdd", { X, X, "f32[2,3,1]" }, gives = { X }, ops = 24 * 2 },
  { MS .. "BiasDropout", { X, ROW, X, "f32[]={0.5}", "bool[]={true}" },
    gives = { X, "bool[2,3,4]" }, ops = 24 * (2 + cost.dropout) },
  -- Each part of a complex product is two multiplies and an add.
  { MS .. "ComplexMul", { "f32[3,2]", "f32[3,2]" }, gives = { "f32[3,2]" }, ops = 6 * 3 },
  { MS .. "ComplexMulConj", { "f32[3,2]", "f32[3,2]" }, gives = { "f32[3,2]" }, ops = 6 * 3 },
  { MS .. "NGramRepeatBlock", { "i64[2,5]", "f32[2,10]" }, { ngram_size = 2 }, gives = { "f32[2,10]" }, ops = 20 },
  { MS .. "MurmurHash3", { "i32[2,3]" }, gives = { "u32[2,3]" }, ops = 6 * cost.hash },
  { MS .. "IsAllFinite", { X, ROW }, gives = { "bool[]" }, ops = (24 + 4) * 2 },

  { MS .. "FusedConv", { "f32[1,3,8,8]", "f32[4,3,3,3]", ROW }, { activation = "Relu" },
    gives = { "f32[1,4,6,6]" }, macs = 4 * 6 * 6 * 3 * 3 * 3, ops = 4 * 6 * 6 * 2 },
  { MS .. "NhwcConv", { "f32[1,8,8,2]", "f32[4,3,3,2]" }, { kernel_shape = { 3, 3 } },
    gives = { "f32[1,6,6,4]" }, macs = 4 * 6 * 6 * 2 * 3 * 3 },
  { MS .. "NhwcFusedConv", { "f16[1,8,8,2]", "f16[4,2,3,3]" }, { activation = "Relu" },
    gives = { "f16[1,6,6,4]" }, macs = 4 * 6 * 6 * 2 * 3 * 3, ops = 4 * 6 * 6 },
  { MS .. "ConvTransposeWithDynamicPads", { "f32[1,3,4,4]", "f32[3,5,3,3]", "i64[4]={1,1,1,1}" },
    { strides = { 2, 2 } }, gives = { "f32[1,5,7,7]" }, macs = 3 * 4 * 4 * 5 * 3 * 3 },
  { MS .. "CausalConvWithState", { "f32[2,6,5]", "f32[6,1,4]", "f32[6]", "f32[2,6,3]" },
    gives = { "f32[2,6,5]", "f32[2,6,3]" }, macs = 2 * 6 * 5 * 4, ops = 2 * 6 * 5 },

  { MS .. "FusedGemm", { "f32[2,3]", "f32[3,5]", "f32[5]" }, { activation = "Tanh" },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 * (1 + cost.tanh) },
  { MS .. "GemmFloat8", { "f32[2,3]", "f32[5,3]" }, { transB = 1 }, gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 0 },
  { MS .. "GemmFastGelu", { X, "f32[4,5]", "f32[5]" },
    gives = { "f32[2,3,5]" }, macs = 6 * 5 * 4, ops = 6 * 5 * (1 + cost.gelu_tanh) },
  { MS .. "FusedMatMul", { X, "f32[2,5,4]" }, { transB = 1, alpha = 0.5 },
    gives = { "f32[2,3,5]" }, macs = 6 * 5 * 4, ops = 6 * 5 },
  { MS .. "FusedMatMul", { "f32[3,2,4]", "f32[2,4,5]" }, { transBatchA = 1 }, when = "with the batch second",
    gives = { "f32[2,3,5]" }, macs = 6 * 5 * 4 },
  { MS .. "TransposeMatMul", { "f32[3,2]", "f32[3,5]" }, { transA = 1 }, gives = { "f32[2,5]" }, macs = 2 * 5 * 3 },
  { MS .. "FusedMatMulActivation", { X, "f32[4,5]" }, { activation = "Relu" },
    gives = { "f32[2,3,5]" }, macs = 6 * 5 * 4, ops = 6 * 5 },
  -- sqrt(|a|^2 + |b|^2 - 2 a.b)
  { MS .. "CDist", { "f32[2,3]", "f32[5,3]" }, { metric = "euclidean" },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 * (2 + cost.sqrt) },
  { MS .. "Inverse", { "f32[5,3,3]" }, gives = { "f32[5,3,3]" }, ops = 5 * 2 * 27 }, -- 2 n^3

  { MS .. "SkipLayerNormalization", { X, X, ROW, ROW, ROW }, gives = { X }, ops = 24 * (2 + cost.layer_norm) },
  { MS .. "SkipSimplifiedLayerNormalization", { X, X, ROW }, gives = { X }, ops = 24 * (1 + cost.rms_norm) },
  { MS .. "GatedRMSNorm", { X, ROW, X }, gives = { X }, ops = 24 * (cost.rms_norm + cost.silu + 1) },
  { MS .. "BiasSoftmax", { X, "f32[3,4]" }, { axis = 2, is_inner_broadcast = 0 },
    gives = { X }, ops = 24 * (1 + cost.softmax) },
  { MS .. "GroupNorm", { "f32[1,2,3,4]", ROW, ROW }, { groups = 2, activation = 1 },
    gives = { "f32[1,2,3,4]" }, ops = 24 * (cost.layer_norm + cost.silu) },
  { MS .. "SkipGroupNorm", { "f32[1,2,3,4]", ROW, ROW, "f32[1,2,3,4]", ROW }, { groups = 2, activation = 0 },
    gives = { "f32[1,2,3,4]", "f32[1,2,3,4]" }, ops = 24 * (2 + cost.layer_norm) },
  -- Six tokens each read one row of the word table and one of the position table.
  { MS .. "EmbedLayerNormalization", { "i32[2,3]", "", "f32[100,4]", "f32[50,4]", "", ROW, ROW },
    gives = { X, "i32[2]" }, ops = 24 * (1 + cost.layer_norm), read = 6 * 4 + 2 * 24 * 4 + 2 * 4 * 4 },
  { MS .. "QEmbedLayerNormalization",
    { "i32[2,3]", "", "u8[100,4]", "u8[50,4]", "", "u8[4]", "u8[4]", "",
      SCALE, SCALE, "", SCALE, SCALE, ZERO, ZERO, "", ZERO, ZERO },
    gives = { X, "i32[2]" }, macs = 0, written = 24 * 4 + 2 * 4 },

  { MS .. "TorchEmbedding", { "f32[100,4]", "i64[2,3]" }, gives = { X }, ops = 24, read = 24 * 4 },
  { MS .. "GatherND", { "f32[10,5,4]", "i64[2,3,2]" }, gives = { X }, ops = 24, read = 24 * 4 },
  { MS .. "ExpandDims", { X, "i32[]={-1}" }, gives = { "f32[2,3,4,1]" }, read = 0, written = 0 },
  { MS .. "Range", { "i64[]={1}", "i64[]={9000}", "i64[]={3}" },
    gives = { "i64[3000]" }, read = 0, written = 3000 * 8 },
  { MS .. "Pad", { "f32[2,3]", "i64[4]={0,1,2,3}" }, gives = { "f32[4,7]" }, written = 28 * 4 },
  { MS .. "Trilu", { "f32[3,4]" }, gives = { "f32[3,4]" }, read = 12 * 4, written = 12 * 4 },
  { MS .. "UnfoldTensor", { "f32[2,7]" }, { size = 3, step = 2 }, gives = { "f32[2,3,3]" }, written = 18 * 4 },
  { MS .. "Unique", { "f32[8]" }, gives = { "f32[?]", "i64[8]", "i64[?]" }, ops = 8 * 3, marked = true },
  { MS .. "Tokenizer", { "string[4]" }, { mark = 0, mincharnum = 1, pad_value = "#", separators = { " " } },
    gives = { "string[4,?]" }, ops = 4 * cost.hash, marked = true },
  -- A transform of n real numbers is 2.5 n log2(n) operations.
  { MS .. "Rfft", { "f32[3,16]" }, { signal_ndim = 1 }, gives = { "f32[3,9,2]" }, ops = 3 * 5 * 16 * 4 // 2 },
  { MS .. "Irfft", { "f32[3,9,2]" }, { signal_ndim = 1 }, gives = { "f32[3,16]" }, ops = 3 * 5 * 16 * 4 // 2 },

  { MS .. "GridSample", { "f32[1,2,8,8]", "f32[1,3,5,2]" }, gives = { "f32[1,2,3,5]" }, ops = 2 * 3 * 5 * BILINEAR },
  { MS .. "CropAndResize", { "f32[1,2,8,8]", "f32[5,4]", "i32[5]", "i32[2]={3,4}" },
    gives = { "f32[5,2,3,4]" }, ops = 5 * 2 * 3 * 4 * BILINEAR },
  { MS .. "NhwcMaxPool", { "u8[1,7,7,2]" }, WINDOW, gives = { "u8[1,3,3,2]" }, ops = 2 * 3 * 3 * 9 },
  { MS .. "MaxpoolWithMask", { "f32[1,2,7,7]", "i32[1,2,7,7]" }, WINDOW,
    gives = { "f32[1,2,3,3]" }, ops = 2 * 3 * 3 * 9 },

  { NCHWC .. "ReorderInput", { IMAGE }, gives = { IMAGE }, read = 16 * 49 * 4, written = 16 * 49 * 4 },
  { NCHWC .. "ReorderOutput", { IMAGE }, { channels = 10, channels_last = 1 },
    gives = { "f32[1,7,7,10]" }, written = 10 * 49 * 4 },
  { NCHWC .. "Conv", { IMAGE, "f32[32,16,3,3]" },
    gives = { "f32[1,32,5,5]" }, macs = 32 * 5 * 5 * 16 * 3 * 3, ops = 0 },
  { NCHWC .. "MaxPool", { IMAGE }, WINDOW, gives = { "f32[1,16,3,3]" }, ops = 16 * 3 * 3 * 9 },
  { NCHWC .. "AveragePool", { IMAGE }, WINDOW, gives = { "f32[1,16,3,3]" }, ops = 16 * 3 * 3 * (9 + 1) },
  { NCHWC .. "GlobalMaxPool", { IMAGE }, gives = { "f32[1,16,1,1]" }, ops = 16 * 49 },
  { NCHWC .. "GlobalAveragePool", { IMAGE }, gives = { "f32[1,16,1,1]" }, ops = 16 * (49 + 1) },
  { NCHWC .. "Upsample", { IMAGE }, { scales = { 1, 1, 2, 2 } }, gives = { "f32[1,16,14,14]" }, ops = 16 * 14 * 14 },
  { MS .. "GatedAdd", { X, X, "f32[2,3,8]", "f32[8,1]" }, when = "with a projected gate", gives = { X }, macs = 6 * 8 },
  { MS .. "CausalConvWithState", { "f32[2,6,5,7]", "f32[6,1,3,3]" }, { ndim = 2 }, when = "on an image",
    gives = { "f32[2,6,5,7]" }, macs = 2 * 6 * 5 * 7 * 3 * 3 },
}
