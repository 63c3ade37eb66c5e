-- Ops on quantised tensors, of the standard and of onnxruntime.
local cost = require("spec.support.function_costs")

local MS = "com.microsoft:"
local SCALE, ZERO = "f32[]", "u8[]"
local X = "u8[2,3]"
local IMAGE = "u8[1,2,7,7]"
local REQUANTIZE = cost.dequantize + cost.quantize
local FIND_RANGE = 2 -- a minimum and a maximum
local SHIFT_AND_MASK = 2

-- Five columns of 32 weights of 4 bits, with a scale for each column.
local PACKED, PACKED_SCALES = "u8[5,1,16]", "f32[5]"

return {
  { "QuantizeLinear", { "f32[2,3]", SCALE, "i8[]" }, gives = { "i8[2,3]" }, ops = 6 * cost.quantize, written = 6 },
  { "DequantizeLinear", { X, "f16[]" }, gives = { "f16[2,3]" }, ops = 6 * cost.dequantize, written = 6 * 2 },
  { "DynamicQuantizeLinear", { "f32[2,3]" }, gives = { X, SCALE, ZERO }, ops = 6 * (FIND_RANGE + cost.quantize) },
  { "Pack", { "u8[2,5]" }, { bits = 4 }, opset = 29, gives = { X }, ops = 10 * SHIFT_AND_MASK, written = 6 },
  { "Unpack", { X, "i64[]={5}" }, { bits = 4 }, opset = 29, gives = { "u8[2,5]" }, ops = 10 * SHIFT_AND_MASK },
  -- A block of this format holds 32 elements in 18 bytes.
  { "DequantizePacked", { "u8[36]" }, { format = "gguf:q4_0", shape = { 2, 32 } }, opset = 29,
    gives = { "f32[2,32]" }, ops = 64 * (SHIFT_AND_MASK + cost.dequantize), read = 36 },
  { "MatMulInteger", { X, "u8[3,5]" }, gives = { "i32[2,5]" }, macs = 2 * 5 * 3, ops = 0 },
  { "QLinearMatMul", { X, SCALE, ZERO, "u8[3,5]", SCALE, ZERO, SCALE, ZERO },
    gives = { "u8[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 * cost.quantize },
  { "ConvInteger", { IMAGE, "u8[4,2,3,3]" }, gives = { "i32[1,4,5,5]" }, macs = 4 * 5 * 5 * 2 * 3 * 3, ops = 0 },
  { "QLinearConv", { IMAGE, SCALE, ZERO, "u8[4,2,3,3]", SCALE, ZERO, SCALE, ZERO, "i32[4]" },
    gives = { "u8[1,4,5,5]" }, macs = 4 * 5 * 5 * 2 * 3 * 3, ops = 4 * 5 * 5 * (1 + cost.quantize) },

  { MS .. "QuantizeLinear", { "f32[2,3]", SCALE, ZERO }, gives = { X }, ops = 6 * cost.quantize },
  { MS .. "DequantizeLinear", { X, SCALE, ZERO }, gives = { "f32[2,3]" }, ops = 6 * cost.dequantize },
  { MS .. "MulInteger", { X, ZERO, "u8[3]", ZERO }, gives = { "i32[2,3]" }, ops = 6 * 3 }, -- (a - za) * (b - zb)
  { MS .. "QLinearAdd", { X, SCALE, ZERO, "u8[3]", SCALE, ZERO, SCALE, ZERO },
    gives = { X }, ops = 6 * (2 * cost.dequantize + 1 + cost.quantize) },
  { MS .. "QLinearMul", { X, SCALE, ZERO, "u8[3]", SCALE, ZERO, SCALE, ZERO },
    gives = { X }, ops = 6 * (2 * cost.dequantize + 1 + cost.quantize) },
  { MS .. "QLinearWhere", { "bool[2,1]", X, SCALE, ZERO, "u8[3]", SCALE, ZERO, SCALE, ZERO },
    gives = { X }, ops = 6 * (1 + REQUANTIZE) },
  { MS .. "QLinearLeakyRelu", { X, SCALE, ZERO, SCALE, ZERO }, gives = { X }, ops = 6 * (2 + REQUANTIZE) },
  { MS .. "QLinearSigmoid", { X, SCALE, ZERO, SCALE, ZERO }, gives = { X }, ops = 6 * (cost.sigmoid + REQUANTIZE) },
  { MS .. "QLinearSoftmax", { X, SCALE, ZERO, SCALE, ZERO }, { opset = 13 },
    gives = { X }, ops = 6 * (cost.softmax + REQUANTIZE) },
  { MS .. "QLinearConcat", { SCALE, ZERO, X, SCALE, ZERO, "u8[2,5]", SCALE, ZERO }, { axis = 1 },
    gives = { "u8[2,8]" }, ops = 16 * REQUANTIZE },
  { MS .. "QLinearAveragePool", { IMAGE, SCALE, ZERO, SCALE, ZERO }, { kernel_shape = { 3, 3 }, strides = { 2, 2 } },
    gives = { "u8[1,2,3,3]" }, ops = 2 * 3 * 3 * (9 + 1 + REQUANTIZE) },
  { MS .. "QLinearGlobalAveragePool", { "u8[1,7,7,2]", SCALE, ZERO, SCALE, ZERO }, { channels_last = 1 },
    gives = { "u8[1,1,1,2]" }, ops = 2 * (49 + 1 + REQUANTIZE) },
  { MS .. "QLinearReduceMean", { X, SCALE, ZERO, SCALE, ZERO }, { axes = { 1 }, keepdims = 1 },
    gives = { "u8[2,1]" }, ops = 2 * (3 + 1 + REQUANTIZE) },
  { MS .. "ReduceSumInteger", { X }, { axes = { 1 }, keepdims = 1 }, gives = { "u32[2,1]" }, ops = 6 },

  { MS .. "QLinearConv", { "u8[1,7,7,2]", SCALE, ZERO, "u8[4,2,3,3]", SCALE, ZERO, SCALE, ZERO }, { channels_last = 1 },
    gives = { "u8[1,5,5,4]" }, macs = 4 * 5 * 5 * 2 * 3 * 3, ops = 4 * 5 * 5 * cost.quantize },
  { MS .. "MatMulInteger16", { "i16[2,3]", "i16[3,5]" }, gives = { "i32[2,5]" }, macs = 2 * 5 * 3, ops = 0 },
  { MS .. "QGemm", { X, SCALE, ZERO, "u8[5,3]", SCALE, ZERO, "i32[5]", SCALE, ZERO }, { transB = 1 },
    gives = { "u8[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 * (1 + cost.quantize) },
  { MS .. "MatMulIntegerToFloat", { X, "u8[3,5]", "f32[1]", "f32[1]" },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 * cost.dequantize },
  { MS .. "DynamicQuantizeMatMul", { "f32[2,3]", "u8[3,5]", "f32[1]" },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 6 * (FIND_RANGE + cost.quantize) + 2 * 5 * cost.dequantize },
  { MS .. "DynamicQuantizeLSTM",
    { "f32[5,2,3]", "u8[1,3,16]", "u8[1,4,16]", "", "", "", "", "", "f32[1]", "u8[1]", "f32[1]", "u8[1]" },
    { hidden_size = 4 }, gives = { "f32[5,1,2,4]", "f32[1,2,4]", "f32[1,2,4]" }, macs = 5 * 2 * 4 * 4 * (3 + 4) },

  -- Each packed weight is dequantised once.
  { MS .. "MatMulNBits", { "f32[2,32]", PACKED, PACKED_SCALES }, { K = 32, N = 5, bits = 4, block_size = 32 },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 32, ops = 5 * 32 * cost.dequantize, read = 2 * 32 * 4 + 5 * 16 + 5 * 4 },
  { MS .. "MatMulBnb4", { "f32[2,32]", "u8[80]", PACKED_SCALES }, { K = 32, N = 5, block_size = 32, quant_type = 1 },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 32, ops = 5 * 32 * cost.dequantize },
  { MS .. "MatMulFpQ4", { "f32[2,32]", "u8[105]", "i64[2]={32,5}" }, { blk_quant_type = 1 },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 32, ops = 5 * 32 * cost.dequantize },
  { MS .. "MatMulNBitsMlp", { "f32[2,32]", "", "", PACKED, PACKED_SCALES, "", PACKED, PACKED_SCALES },
    { K = 32, N = 5, bits = 4, block_size = 32, activation = "silu" },
    gives = { "f32[2,5]" }, macs = 2 * 2 * 5 * 32, ops = 2 * 5 * 32 * cost.dequantize + 2 * 5 * (cost.silu + 1) },
  { MS .. "MatMulNBitsQkv",
    { "f32[2,32]", "", "f32[32]", "u8[10,1,16]", "f32[10]", "", PACKED, PACKED_SCALES, "", PACKED, PACKED_SCALES },
    { K = 32, Nq = 10, Nkv = 5, bits = 4, block_size = 32 }, gives = { "f32[2,10]", "f32[2,5]", "f32[2,5]" },
    macs = 2 * (10 + 5 + 5) * 32, ops = (10 + 5 + 5) * 32 * cost.dequantize + 2 * 32 * cost.rms_norm },
  -- Three rows of 32 elements: 16 bytes and one scale each.
  { MS .. "GatherBlockQuantized", { "u8[10,16]", "i64[3]", "f32[10,1]" }, { bits = 4, block_size = 32 },
    gives = { "f32[3,32]" }, ops = 3 * 32 * (1 + cost.dequantize), read = 3 * (16 + 4) },
}
