-- The fused ops and changes of layout that onnxruntime's optimiser writes, other than attention.
local attribute = require("shapes.onnx.operands")
local copy = require("families.copy")
local describe = require("roofline.onnx.describe")
local elementwise = require("families.elementwise")
local free = require("families.free")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local api = require("opcost.rules")
local input, flag = operands.input, operands.flag

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local NCHWC = { dialect = "onnx", domain = "com.microsoft.nchwc" }
local DEFAULT_DOMAIN = { dialect = "onnx", domain = "" }

---@param op opcost.Op
---@param ... integer
---@return number an add for each of these inputs that is there
local function adds(op, ...)
  local weight = 0
  for _, i in ipairs { ... } do weight = weight + (op:input(i) and p.add or 0) end
  return weight
end

local ACTIVATIONS = {
  Relu = p.compare, LeakyRelu = p.leaky_relu, Clip = p.clip, Sigmoid = p.sigmoid, Tanh = p.tanh, Elu = p.elu,
  HardSigmoid = p.hard_sigmoid, HardSwish = p.hard_sigmoid + p.multiply, Softplus = p.softplus,
  RELU = p.compare, GELU = p.gelu_tanh, NONE = 0, [""] = 0,
}

---@param op opcost.Op
---@return number operations for each result; an unlisted activation weighs as much as a sigmoid
local function activation(op)
  return ACTIVATIONS[op.attrs.activation or ""] or p.sigmoid
end

rules:elementwise {
  Gelu = p.gelu,
  BiasGelu = p.add + p.gelu,
  QuickGelu = p.multiply + p.swish,
  BiasSplitGelu = 2 * p.add + p.gelu + p.multiply,
  SwiGLU = p.clip + p.swish + p.add + 2 * p.multiply,
  ScaledSiLU = p.multiply + p.swish,
  BiasAdd = 2 * p.add,
  GatedAdd = p.multiply + p.add,
  NGramRepeatBlock = p.select,
  ComplexMul = 2 * p.multiply + p.add,
  ComplexMulConj = 2 * p.multiply + p.add,
  GemmaRotaryEmbedding = 2 * (p.rotary + p.trig),
  MurmurHash3 = p.hash,
}

rules:cost("FastGelu", function(op) return elementwise(op, p.gelu_tanh + adds(op, 2)) end)

rules:cost("BiasDropout", function(op)
  local mode = op:input(5)
  local inference = not mode or (mode.value or {})[1] == 0
  return elementwise(op, adds(op, 2, 3) + (inference and 0 or p.dropout))
end)

rules:cost({ "FusedConv", "NhwcConv", "NhwcFusedConv", "com.microsoft.nchwc:Conv" }, function(op)
  local channels_last = op.type:find("^Nhwc") ~= nil
  return describe.convolution(op, {
    bias = 3,
    epilogue = activation(op) + adds(op, 4),
    channels_last = channels_last,
    filter_channels_last = op.type == "NhwcConv",
  })
end)

rules:cost("ConvTransposeWithDynamicPads", function(op)
  return describe.convolution(op, { bias = 4, transposed = true })
end)

rules:cost({ "FusedGemm", "GemmFloat8" }, function(op)
  return describe.product(op, { bias = 3, epilogue = activation(op) })
end)

rules:cost("GemmFastGelu", function(op) return describe.product(op, { bias = 3, epilogue = p.gelu_tanh }) end)

---transBatch says that the first dim belongs just before the last.
---@param op opcost.Op
---@param i integer
---@param name string
---@return integer[]
local function batch_first(op, i, name)
  local dims = operands.dims(input(op, i), 1)
  if flag(op, name) and #dims > 2 then
    local first = table.remove(dims, 1)
    table.insert(dims, #dims, first)
  end
  return dims
end

rules:cost({ "FusedMatMul", "TransposeMatMul", "FusedMatMulActivation" }, function(op)
  return product.of(op, batch_first(op, 1, "transBatchA"), batch_first(op, 2, "transBatchB"), {
    transpose_a = flag(op, "transA"),
    transpose_b = flag(op, "transB"),
    epilogue = activation(op) + ((op.attrs.alpha or 1) ~= 1 and p.multiply or 0),
  })
end)

rules:cost("CDist", function(op)
  return product.of(op, input(op, 1), input(op, 2), { transpose_b = true, epilogue = 2 * p.add + p.sqrt })
end)

rules:cost("SkipLayerNormalization", function(op) return normalization.over(op, "layer", -1, -1, adds(op, 2, 5)) end)

rules:cost("BiasSoftmax", function(op)
  return normalization.over(op, "softmax", attribute.integer(op, "axis", 1), -1, p.add)
end)

rules:cost("SkipSimplifiedLayerNormalization", function(op)
  return normalization.over(op, "rms", -1, -1, adds(op, 2, 4))
end)

rules:cost("GatedRMSNorm", function(op) return normalization.over(op, "rms", -1, -1, p.swish + p.multiply) end)

rules:cost("IsAllFinite", function(op)
  local elements = 0
  for _, x in ipairs(op.inputs) do elements = api.sum(elements, x.elements) end
  return { ops = api.product(elements, p.compare + p.logic) }
end)

rules:cost({ "GroupNorm", "SkipGroupNorm" }, function(op)
  local extra = (flag(op, "activation") and p.swish or 0) + adds(op, 4, 5)
  return normalization.in_groups(op, attribute.count(op, "groups"), extra)
end)

-- Inputs 3 to 5 are the word, position and segment tables. Each gives a token one row.
rules:cost({ "EmbedLayerNormalization", "QEmbedLayerNormalization" }, function(op)
  local y = operands.output(op)
  local outer, reduced = operands.extents(y, -1)
  local g = { kind = "layer", outer = outer, reduced = reduced, inner = 1, extra = adds(op, 4, 5), dtype = y.dtype }
  local work = normalization.sized(op, g)
  work.read = {}
  for i = 3, 5 do
    local rows = op:input(i)
    if rows then work.read[i] = operands.bytes(rows, y.elements) end
  end
  return work
end)

rules:cost("TorchEmbedding", function(op) return indexing.along(op, input(op, 1), 0) end)
rules:cost("RelativePositionBias", function(op) return indexing.gather(op, { table = input(op, 1) }) end)
rules:cost("ExpandDims", function(op) return free.view(op) end)
rules:cost("Range", function(op) return copy.fill(op) end)
rules:cost("Pad", function(op) return copy.whole(op, "pad") end)
rules:cost({ "Trilu", "UnfoldTensor", "RemovePadding", "RestorePadding" }, function(op)
  return copy.whole(op, "copy")
end)

rules:cost("NhwcMaxPool", function(op) return describe.pool(op, "max", true) end)
rules:cost({ "MaxpoolWithMask", "com.microsoft.nchwc:MaxPool" }, function(op) return describe.pool(op, "max") end)
rules:cost("AveragePool", function(op) return describe.pool(op, "average") end, NCHWC)
rules:cost("GlobalMaxPool", function(op) return describe.global_pool(op, "max") end, NCHWC)
rules:cost("GlobalAveragePool", function(op) return describe.global_pool(op, "mean") end, NCHWC)
rules:cost({ "ReorderInput", "ReorderOutput" }, function(op) return copy.whole(op, "rearrange") end, NCHWC)

-- Early opsets' experimental ops, which onnxruntime still runs.
rules:elementwise({
  Affine = p.multiply + p.add,
  ImageScaler = p.multiply + p.add,
  Scale = p.multiply,
  ScaledTanh = p.tanh + 2 * p.multiply,
  ParametricSoftplus = p.softplus + 2 * p.multiply,
}, DEFAULT_DOMAIN)
rules:cost({ "Crop", "DynamicSlice" }, function(op) return copy.slice(op) end, DEFAULT_DOMAIN)
rules:cost({ "MemcpyFromHost", "MemcpyToHost" }, function(op) return copy.whole(op, "copy") end, DEFAULT_DOMAIN)

return rules
