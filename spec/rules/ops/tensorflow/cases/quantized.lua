-- Quantised ops. Most take and give the least and the greatest real number that each tensor stands for.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local join, merge, times = kit.join, kit.merge, kit.times

local X, BYTES, WORDS, BOUND = "f32[2,3]", "quint8[2,3]", "qint32[2,3]", "f32[]"
local RANGE, CHANNEL_RANGES = { BOUND, BOUND }, { "f32[3]", "f32[3]" }
local ROUND_TRIP = cost.quantize + 1
local CLIP_GRADIENT = 3 -- two bounds and a select
local TO_BYTES = { out_type = "quint8" }

local function ranged(tensor) return { tensor, BOUND, BOUND } end

local IMAGE, IMAGE_ELEMENTS, CHANNELS = "quint8[2,7,9,3]", 2 * 7 * 9 * 3, ranged("quint8[3]")
local WINDOW = { strides = { 1, 2, 2, 1 }, padding = "VALID" }
local POOL = merge(WINDOW, { ksize = { 1, 3, 2, 1 } })

-- The uniform ops take a scale and a zero point for each tensor, and attributes with the bounds of its integers.
local SCALE = { "f32[]={1}", "i32[]" }

local function bounds(...)
  local attrs = {}
  for _, prefix in ipairs { ... } do
    attrs[prefix .. "quantization_min_val"] = -128
    attrs[prefix .. "quantization_max_val"] = 127
  end
  return attrs
end

-- `steps` is the number of multiply-accumulates for each result.
local CONVOLUTION = {
  operands = { IMAGE, "qint8[3,2,3,5]" }, attrs = WINDOW, bias = "f32[5]",
  shape = "[2,3,4,5]", results = 120, steps = 18,
}
local DEPTHWISE = merge(CONVOLUTION, { bias = "f32[15]", shape = "[2,3,4,15]", results = 360, steps = 6 })
local PRODUCT = { operands = { BYTES, "qint8[3,5]" }, bias = "f32[5]", shape = "[2,5]", results = 10, steps = 3 }

---A contraction, whose name lists what is fused into it.
local function fused(op, layer, dtype, summand)
  local inputs, weight = layer.operands, 0
  if op:find("Bias") then inputs, weight = join(inputs, { layer.bias }), weight + 1 end
  inputs = join(inputs, RANGE, RANGE)
  if op:find("Requantize") then inputs, weight = join(inputs, RANGE), weight + cost.quantize end
  if op:find("Relu") then weight = weight + 1 end
  if summand then inputs, weight = join(inputs, summand), weight + 2 end
  local macs, ops = layer.results * layer.steps, layer.results * weight
  return { op, inputs, layer.attrs, weights = { 2 }, gives = ranged(dtype .. layer.shape), macs = macs, ops = ops }
end

return kit.rows {
  { "QuantizeV2", ranged(X), { T = "quint8" }, gives = ranged(BYTES), ops = 6 * cost.quantize, written = 6 + 2 * 4 },
  { "QuantizeV2", join({ X }, CHANNEL_RANGES), { T = "quint8", axis = 1 },
    gives = join({ BYTES }, CHANNEL_RANGES), ops = 6 * cost.quantize, when = "along an axis" },
  { "Dequantize", ranged(BYTES), gives = { X }, ops = 6, read = 6 + 2 * 4, written = 6 * 4 },
  { "Requantize", join(ranged(WORDS), RANGE), TO_BYTES, gives = ranged(BYTES), ops = 6 * cost.quantize },
  { "RequantizePerChannel", join({ WORDS }, CHANNEL_RANGES, RANGE), gives = ranged(BYTES), ops = 6 * cost.quantize },
  { "QuantizeDownAndShrinkRange", ranged(WORDS), TO_BYTES, gives = ranged(BYTES), ops = 6 * (2 + cost.quantize) },
  { "RequantizationRange", ranged(WORDS), gives = RANGE, ops = 6 },
  { "RequantizationRangePerChannel", join({ WORDS }, CHANNEL_RANGES), { clip_value_max = 6.0 },
    gives = RANGE, ops = 6 },

  { { "QuantizeAndDequantize", "FakeQuantWithMinMaxArgs" }, { X }, gives = { X }, ops = 6 * ROUND_TRIP },
  { { "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV4", "FakeQuantWithMinMaxVars" }, ranged(X),
    gives = { X }, ops = 6 * ROUND_TRIP },
  { "QuantizeAndDequantizeV3", join(ranged(X), { "i32[]={8}" }), gives = { X }, ops = 6 * ROUND_TRIP },
  { "FakeQuantWithMinMaxVarsPerChannel", join({ X }, CHANNEL_RANGES), gives = { X }, ops = 6 * ROUND_TRIP },
  { "FakeQuantWithMinMaxArgsGradient", { X, X }, gives = { X }, ops = 6 * CLIP_GRADIENT },
  { "QuantizeAndDequantizeV4Grad", join({ X, X }, RANGE), gives = ranged(X), ops = 6 * CLIP_GRADIENT },
  -- These also sum the gradient of each bound.
  { "FakeQuantWithMinMaxVarsGradient", join({ X, X }, RANGE), gives = ranged(X), ops = 6 * (CLIP_GRADIENT + 2) },
  { "FakeQuantWithMinMaxVarsPerChannelGradient", join({ X, X }, CHANNEL_RANGES),
    gives = join({ X }, CHANNEL_RANGES), ops = 6 * (CLIP_GRADIENT + 2) },

  -- A sum first brings its operands to one scale.
  { "QuantizedAdd", join({ BYTES, "quint8[3]" }, RANGE, RANGE), gives = ranged(WORDS), ops = 6 * 2 },
  { "QuantizedBiasAdd", join({ BYTES, "quint8[3]" }, RANGE, RANGE), { out_type = "qint32" },
    gives = ranged(WORDS), ops = 6 * 2 },
  { "QuantizedMul", join({ BYTES, "quint8[3]" }, RANGE, RANGE), gives = ranged(WORDS), ops = 6 },
  { "QuantizedRelu", ranged(BYTES), gives = ranged(BYTES), ops = 6 },
  { "QuantizedRelu6", ranged(BYTES), gives = ranged(BYTES), ops = 6 * 2 },
  { "QuantizedReluX", join({ BYTES, BOUND }, RANGE), gives = ranged(BYTES), ops = 6 * 2 },
  { "QuantizedSigmoid", ranged(BYTES), gives = ranged(BYTES), ops = 6 * (cost.sigmoid + ROUND_TRIP) },

  kit.free { "QuantizedReshape", join({ BYTES, "i32[1]={-1}" }, RANGE), gives = ranged("quint8[6]") },
  { "QuantizedConcat", join({ "i32[]={1}", BYTES, "quint8[2,5]" }, times(4, BOUND)),
    gives = ranged("quint8[2,8]"), ops = 0, written = 16 + 2 * 4 },
  { "QuantizedConcatV2", join({ BYTES, "quint8[2,5]", "i32[]={1}" }, times(4, BOUND)),
    gives = ranged("quint8[2,8]"), ops = 0, written = 16 + 2 * 4 },
  { "QuantizedMaxPool", ranged(IMAGE), POOL, gives = ranged("quint8[2,3,4,3]"), ops = 72 * 6 },
  { "QuantizedAvgPool", ranged(IMAGE), POOL, gives = ranged("quint8[2,3,4,3]"), ops = 72 * (6 + 1) },
  { "QuantizedResizeBilinear", join({ IMAGE, "i32[2]={4,5}" }, RANGE),
    gives = ranged("quint8[2,4,5,3]"), ops = 120 * 4 * 2 },
  -- The mean, its subtraction, the sum of squares and a scaling.
  { "QuantizedInstanceNorm", ranged(IMAGE), gives = ranged(IMAGE), ops = IMAGE_ELEMENTS * (5 + ROUND_TRIP) },
  { "QuantizedBatchNormWithGlobalNormalization", join(ranged(IMAGE), CHANNELS, CHANNELS, CHANNELS, CHANNELS),
    { out_type = "qint32", variance_epsilon = 0.001, scale_after_normalization = true },
    gives = ranged("qint32[2,7,9,3]"), ops = IMAGE_ELEMENTS * (2 + ROUND_TRIP) },

  fused("QuantizedConv2D", CONVOLUTION, "qint32"),
  fused("QuantizedConv2DPerChannel", CONVOLUTION, "qint32"),
  fused("QuantizedConv2DAndRelu", CONVOLUTION, "qint32"),
  fused("QuantizedConv2DAndRequantize", CONVOLUTION, "qint8"),
  fused("QuantizedConv2DAndReluAndRequantize", CONVOLUTION, "quint8"),
  fused("QuantizedConv2DWithBias", CONVOLUTION, "qint32"),
  fused("QuantizedConv2DWithBiasAndRelu", CONVOLUTION, "qint32"),
  fused("QuantizedConv2DWithBiasAndRequantize", CONVOLUTION, "qint8"),
  fused("QuantizedConv2DWithBiasAndReluAndRequantize", CONVOLUTION, "quint8"),
  fused("QuantizedConv2DWithBiasSumAndRelu", CONVOLUTION, "qint32", { "f32[2,3,4,5]" }),
  fused("QuantizedConv2DWithBiasSumAndReluAndRequantize", CONVOLUTION, "quint8", ranged("quint8[2,3,4,5]")),
  fused("QuantizedConv2DWithBiasSignedSumAndReluAndRequantize", CONVOLUTION, "quint8", ranged("qint8[2,3,4,5]")),
  fused("QuantizedDepthwiseConv2D", DEPTHWISE, "qint32"),
  fused("QuantizedDepthwiseConv2DWithBias", DEPTHWISE, "qint32"),
  fused("QuantizedDepthwiseConv2DWithBiasAndRelu", DEPTHWISE, "qint32"),
  fused("QuantizedDepthwiseConv2DWithBiasAndReluAndRequantize", DEPTHWISE, "quint8"),
  fused("QuantizedMatMul", PRODUCT, "qint32"),
  fused("QuantizedMatMulV2", PRODUCT, "qint32"),
  fused("QuantizedMatMulWithBias", PRODUCT, "qint32"),
  fused("QuantizedMatMulWithBiasAndRelu", PRODUCT, "qint32"),
  fused("QuantizedMatMulWithBiasAndRequantize", PRODUCT, "quint8"),
  fused("QuantizedMatMulWithBiasAndReluAndRequantize", PRODUCT, "quint8"),
  { "QuantizedMatMulWithBiasAndDequantize", join(PRODUCT.operands, { "f32[5]" }, RANGE, RANGE, RANGE),
    { Toutput = "float32" }, gives = { "f32[2,5]" }, macs = 10 * 3, ops = 10 * 2 },

  { "UniformQuantize", join({ X }, SCALE), merge(bounds(""), { Tout = "qint8" }),
    gives = { "qint8[2,3]" }, ops = 6 * cost.quantize },
  { "UniformDequantize", join({ "qint8[2,3]" }, SCALE), merge(bounds(""), { Tout = "float32" }),
    gives = { X }, ops = 6 },
  { "UniformRequantize", join({ WORDS }, SCALE, SCALE), merge(bounds("input_", "output_"), { Tout = "qint8" }),
    gives = { "qint8[2,3]" }, ops = 6 * cost.quantize },
  { "UniformQuantizedAdd", join({ WORDS, "qint32[3]" }, SCALE, SCALE, SCALE), bounds("lhs_", "rhs_", "output_"),
    gives = { WORDS }, ops = 6 * 2 },
  { "UniformQuantizedClipByValue", join({ WORDS, "qint32[]", "qint32[]" }, SCALE), bounds(""),
    gives = { WORDS }, ops = 6 * 2 },
  { "UniformQuantizedDot", join({ "qint8[2,3]", "qint8[3,5]" }, SCALE, SCALE, SCALE),
    merge(bounds("lhs_", "rhs_", "output_"), { Tout = "qint32" }), gives = { "qint32[2,5]" }, macs = 10 * 3, ops = 10 },
  { "UniformQuantizedDotHybrid", join({ X, "qint8[3,5]" }, SCALE), merge(bounds("rhs_"), { Tout = "float32" }),
    gives = { "f32[2,5]" }, macs = 10 * 3, ops = 10 },
}
