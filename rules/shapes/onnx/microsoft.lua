-- onnxruntime's other fused ops, and those of its channels-last and blocked layouts.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("shapes.onnx.operands")
local products = require("shapes.products")
local shapes = require("shapes.shapes")
local sliding = require("shapes.onnx.sliding")
local values = require("shapes.values")
local windows = require("shapes.windows")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }
local flag, input, like, shape_of = operands.flag, operands.input, operands.like, operands.shape

rules:shape({
  "BiasAdd", "BiasGelu", "BiasSoftmax", "FastGelu", "GatedAdd", "GatedRMSNorm", "Gelu", "GroupNorm", "Inverse", "MoE",
  "QMoE", "QuickGelu", "ScaledSiLU", "Trilu",
}, operands.same_as(1))

rules:shape("SkipGroupNorm", function(op) return input(op, 1), input(op, 1) end)
rules:shape("NGramRepeatBlock", operands.same_as(2))
rules:shape("BiasDropout", function(op) return input(op, 1), { dtype = "bool", shape = shape_of(op, 1) } end)
rules:shape("IsAllFinite", function() return { dtype = "bool", shape = {} } end)

rules:shape({ "ComplexMul", "ComplexMulConj" }, function(op)
  return like(op, shapes.broadcast(shape_of(op, 1), shape_of(op, 2)))
end)

rules:shape("MurmurHash3", function(op)
  return { dtype = flag(op, "positive", 1) and "uint32" or "int32", shape = shape_of(op, 1) }
end)

rules:shape({ "SkipLayerNormalization", "SkipSimplifiedLayerNormalization" }, function(op)
  local x = input(op, 1)
  local statistic = { dtype = "float32", shape = layout.reduce(x.shape, { -1 }, true) }
  return x, statistic, statistic, x
end)

rules:shape({ "EmbedLayerNormalization", "QEmbedLayerNormalization" }, function(op)
  local ids = shape_of(op, 1, 2)
  local y = like(op, { ids[1], ids[2], shape_of(op, 3, 2)[2] }, op.type == "EmbedLayerNormalization" and 3 or 9)
  return y, { dtype = "int32", shape = { ids[1] } }, y
end)

-- One half of the last dim gates the other.
rules:shape({ "BiasSplitGelu", "SwiGLU" }, function(op)
  local shape = shapes.at_least(shape_of(op, 1), 1, "input 1")
  if not shape or (op.type == "SwiGLU" and op:input(2)) then return input(op, 1) end
  return like(op, shapes.with(shape, #shape, dims.divide(shape[#shape], 2, "the last dim")))
end)

---Moves the first dim to just before the last.
---@param shape shapes.Shape
---@param wanted boolean
---@return shapes.Shape
local function batch_transposed(shape, wanted)
  if not (shape and wanted and #shape > 2) then return shape end
  return shapes.join(shapes.sub(shape, 2, #shape - 1), { shape[1], shape[#shape] })
end

local PRODUCTS = { "FusedMatMul", "FusedMatMulActivation", "GemmFastGelu", "GemmFloat8", "TransposeMatMul" }

rules:shape(PRODUCTS, function(op, ctx)
  local a = batch_transposed(shape_of(op, 1), flag(op, "transBatchA"))
  local b = batch_transposed(shape_of(op, 2), flag(op, "transBatchB"))
  local dtype = op.type == "GemmFloat8" and operands.dtype(op, "dtype", "float32") or input(op, 1).dtype
  return { dtype = dtype, shape = products.matmul(a, b, flag(op, "transA"), flag(op, "transB"), ctx) }
end)

rules:shape("CDist", function(op, ctx)
  return like(op, products.matmul(shape_of(op, 1, 2), shape_of(op, 2, 2), false, true, ctx))
end)

rules:shape("TorchEmbedding", function(op) return like(op, layout.gather(shape_of(op, 1, 2), shape_of(op, 2), 0)) end)

rules:shape("ExpandDims", function(op)
  local x, axis = input(op, 1), values.known(operands.scalar(op, 2))
  return like(op, axis and layout.unsqueeze(x.shape, { axis }) or shapes.filled(x.rank and x.rank + 1))
end)

rules:shape("UnfoldTensor", function(op)
  local shape, size = shape_of(op, 1), operands.count(op, "size")
  if shape then
    local position = shapes.axis(operands.integer(op, "dim", -1), #shape)
    local window = { size = size, stride = operands.count(op, "step", 1), dilation = 1 }
    shape[position] = windows.output(shape[position], window)
  end
  return like(op, shapes.join(shape, { size }))
end)

rules:shape({ "NhwcConv", "NhwcFusedConv" }, function(op, ctx)
  local weights = op.type == "NhwcConv" and sliding.to_channels_first(shape_of(op, 2)) or shape_of(op, 2)
  return like(op, sliding.channels_last(sliding.convolve, op, shape_of(op, 1), weights, ctx))
end)

rules:shape("ConvTransposeWithDynamicPads", function(op, ctx)
  local given = op:input(3)
  local shape = sliding.convolve_transposed(op, shape_of(op, 1), shape_of(op, 2), ctx, given and given.value)
  if not (shape and given) or given.value then return like(op, shape) end
  return like(op, shapes.join(shapes.sub(shape, 1, 2), shapes.filled(#shape - 2)))
end)

-- A complex number is a last dim of 2, and the spectrum of a real signal is kept up to its middle.
rules:shape("Rfft", function(op)
  local shape = shapes.at_least(shape_of(op, 1), 1, "input 1")
  if shape and flag(op, "onesided", 1) then shape[#shape] = dims.add(dims.floor_divide(shape[#shape], 2), 1) end
  return like(op, shapes.join(shape, { 2 }))
end)

rules:shape("Irfft", function(op)
  local shape = shapes.at_least(shape_of(op, 1), 2, "input 1")
  if not shape then return like(op, nil) end
  table.remove(shape)
  if flag(op, "onesided", 1) then shape[#shape] = dims.multiply(dims.grow(shape[#shape], -1), 2) end
  return like(op, shape)
end)

rules:shape("NhwcMaxPool", function(op) return like(op, sliding.channels_last(sliding.pool, op, shape_of(op, 1))) end)
rules:shape("MaxpoolWithMask", function(op) return like(op, sliding.pool(op, shape_of(op, 1))) end)

-- The blocked layout pads the channels to a multiple of the CPU's vector width, which the file does not state. The
-- weights are padded already, so only what lies between ReorderInput and the first convolution is in doubt.
local BLOCKED = { dialect = "onnx", domain = "com.microsoft.nchwc" }
local WIDEST_BLOCK = 16 -- float32 lanes of AVX-512

rules:shape("ReorderInput", function(op)
  local x = shape_of(op, 1, 4)
  if flag(op, "channels_last") then x = { x[1], x[4], x[2], x[3] } end
  return like(op, shapes.with(x, 2, x[2] >= 0 and x[2] % WIDEST_BLOCK == 0 and x[2] or -1))
end, BLOCKED)

rules:shape("ReorderOutput", function(op)
  local x, channels = shape_of(op, 1, 4), operands.count(op, "channels")
  return like(op, flag(op, "channels_last") and { x[1], x[3], x[4], channels } or { x[1], channels, x[3], x[4] })
end, BLOCKED)

rules:shape("Conv", function(op, ctx)
  return like(op, sliding.convolve(op, shapes.with(shape_of(op, 1, 4), 2, -1), shape_of(op, 2), ctx))
end, BLOCKED)

rules:shape({ "AveragePool", "MaxPool" }, function(op) return like(op, sliding.pool(op, shape_of(op, 1))) end, BLOCKED)

rules:shape({ "GlobalAveragePool", "GlobalMaxPool" }, function(op)
  return like(op, sliding.pool_globally(op, shape_of(op, 1)))
end, BLOCKED)

rules:shape("Upsample", function(op)
  local scales = operands.integers(op, "scales")
  if #scales ~= 4 then fail("'scales' has %d entries, but 4 are needed", #scales) end
  return like(op, layout.tile(shape_of(op, 1), values.to_shape(scales)))
end, BLOCKED)

return rules
