-- TensorFlow's quantised ops. The ranges that they carry are scalars, and add no operations.
local copy = require("families.copy")
local free = require("families.free")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local reduction = require("families.reduction")
local windows = require("roofline.tensorflow.windows")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

local ROUND_TRIP, CLIP_GRADIENT = p.quantize + p.dequantize, p.clip + p.select

rules:elementwise {
  QuantizeV2 = p.quantize, UniformQuantize = p.quantize, Dequantize = p.dequantize, UniformDequantize = p.dequantize,
  Requantize = p.quantize, RequantizePerChannel = p.quantize, UniformRequantize = p.quantize,
  QuantizeDownAndShrinkRange = p.clip + p.quantize,

  QuantizeAndDequantize = ROUND_TRIP, QuantizeAndDequantizeV2 = ROUND_TRIP, QuantizeAndDequantizeV3 = ROUND_TRIP,
  QuantizeAndDequantizeV4 = ROUND_TRIP, FakeQuantWithMinMaxArgs = ROUND_TRIP, FakeQuantWithMinMaxVars = ROUND_TRIP,
  FakeQuantWithMinMaxVarsPerChannel = ROUND_TRIP,

  QuantizeAndDequantizeV4Grad = CLIP_GRADIENT, FakeQuantWithMinMaxArgsGradient = CLIP_GRADIENT,
  FakeQuantWithMinMaxVarsGradient = CLIP_GRADIENT + 2 * p.add,
  FakeQuantWithMinMaxVarsPerChannelGradient = CLIP_GRADIENT + 2 * p.add,

  -- A sum first brings its operands to one scale.
  QuantizedAdd = p.scaled_add, QuantizedBiasAdd = p.scaled_add, UniformQuantizedAdd = p.scaled_add,
  QuantizedMul = p.multiply, QuantizedRelu = p.compare, QuantizedRelu6 = p.clip, QuantizedReluX = p.clip,
  UniformQuantizedClipByValue = p.clip, QuantizedSigmoid = p.sigmoid + ROUND_TRIP,
}

rules:cost({ "RequantizationRange", "RequantizationRangePerChannel" }, function(op)
  return reduction.over(op, "max")
end)
rules:cost("QuantizedReshape", function(op) return free.view(op, { 1 }) end)
rules:cost({ "QuantizedConcat", "QuantizedConcatV2" }, function(op) return copy.whole(op, "copy") end)
rules:cost("QuantizedMaxPool", function(op) return windows.pool(op, { kind = "max", count = 2 }) end)
rules:cost("QuantizedAvgPool", function(op) return windows.pool(op, { kind = "average", count = 2 }) end)
rules:cost("QuantizedInstanceNorm", function(op) return normalization.over(op, "standard", 1, 2, ROUND_TRIP) end)

rules:cost("QuantizedBatchNormWithGlobalNormalization", function(op)
  return normalization.over(op, "batch", -1, -1, ROUND_TRIP)
end)

---@param op opcost.Op
---@param g table `bias` and `epilogue`
---@return opcost.Work
local function multiply(op, g)
  g.transpose_a, g.transpose_b = op.attrs.transpose_a, op.attrs.transpose_b
  return product.of(op, operands.dims(input(op, 1), 2), operands.dims(input(op, 2), 2), g)
end

for _, variant in ipairs(require("shapes.tensorflow.quantized_variants")) do
  local epilogue = (variant.sum and p.scaled_add or 0) + (variant.relu and p.compare or 0)
    + (variant.requantizes and p.quantize or 0)
  rules:cost(variant.op, function(op)
    local g = { bias = variant.bias, epilogue = epilogue }
    if variant.kind == "product" then return multiply(op, g) end
    return windows.convolution(op, { count = 2, depthwise = variant.kind == "depthwise" }, g)
  end)
end

rules:cost({ "QuantizedMatMulWithBiasAndDequantize", "UniformQuantizedDot", "UniformQuantizedDotHybrid" }, function(op)
  return multiply(op, { bias = op.type:find("Bias") ~= nil, epilogue = p.dequantize })
end)

return rules.set
