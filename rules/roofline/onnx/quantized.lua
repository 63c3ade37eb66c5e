-- Ops on quantised tensors, of the standard and of onnxruntime. A QLinear op dequantises what it reads and quantises
-- what it writes; the products and convolutions accumulate integers and rescale each result once.
local attribute = require("shapes.onnx.operands")
local copy = require("families.copy")
local describe = require("roofline.onnx.describe")
local elementwise = require("families.elementwise")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local reduction = require("families.reduction")
local api = require("opcost.rules")
local input = operands.input

local rules = api.new { dialect = "onnx" }
local MICROSOFT = { dialect = "onnx", domain = "com.microsoft" }

local REQUANTIZE = p.dequantize + p.quantize
local RANGE_AND_QUANTIZE = 2 * p.compare + p.quantize

---@param work opcost.Work
---@param ... number the factors of a count of further operations
---@return opcost.Work
local function plus(work, ...)
  work.ops = api.sum(work.ops or 0, api.product(...))
  return work
end

rules:elementwise {
  DynamicQuantizeLinear = RANGE_AND_QUANTIZE,
  DequantizePacked = 2 * p.logic + p.dequantize,
  Unpack = 2 * p.logic,
}

rules:cost("Pack", function(op) return elementwise(op, 2 * p.logic, input(op, 1)) end)
rules:cost({ "MatMulInteger", "com.microsoft:MatMulInteger16" }, function(op) return describe.product(op, {}) end)
rules:cost("QLinearMatMul", function(op) return describe.product(op, { weights = 4, epilogue = p.quantize }) end)
rules:cost("ConvInteger", function(op) return describe.convolution(op, {}) end)

rules:cost({ "QLinearConv", "com.microsoft:QLinearConv" }, function(op)
  return describe.convolution(op, { weights = 4, bias = 9, epilogue = p.quantize })
end)

rules:elementwise({
  QuantizeLinear = p.quantize,
  DequantizeLinear = p.dequantize,
  MulInteger = 2 * p.add + p.multiply,
  QLinearAdd = p.dequantize + REQUANTIZE + p.add,
  QLinearMul = p.dequantize + REQUANTIZE + p.multiply,
  QLinearWhere = REQUANTIZE + p.select,
  QLinearLeakyRelu = REQUANTIZE + p.leaky_relu,
  QLinearSigmoid = REQUANTIZE + p.sigmoid,
}, MICROSOFT)

rules:cost("QGemm", function(op)
  return describe.product(op, { weights = 4, bias = 7, epilogue = op:input(8) and p.quantize or p.dequantize })
end, MICROSOFT)

rules:cost("MatMulIntegerToFloat", function(op)
  return describe.product(op, { bias = 7, epilogue = p.dequantize })
end, MICROSOFT)

rules:cost("DynamicQuantizeMatMul", function(op)
  local work = describe.product(op, { bias = 5, epilogue = p.dequantize })
  work.dtype = input(op, 2).dtype
  return plus(work, input(op, 1).elements, RANGE_AND_QUANTIZE)
end, MICROSOFT)

---The first input times `n` packed columns. Each weight is dequantised once.
---@param op opcost.Op
---@param n integer
---@param bias boolean
---@return opcost.Work
local function times_packed(op, n, bias)
  local m, width = operands.extents(input(op, 1), -1)
  local k = attribute.count(op, "K", width)
  return plus(product.sized(op, { m = m, n = n, k = k, transpose_b = true, bias = bias }), n, k, p.dequantize)
end

rules:cost({ "MatMulNBits", "MatMulBnb4" }, function(op)
  return times_packed(op, attribute.count(op, "N"), op:input(6) ~= nil)
end, MICROSOFT)

rules:cost("MatMulFpQ4", function(op) return times_packed(op, operands.output(op):dim(-1), false) end, MICROSOFT)

-- These normalise their input and project it several times.
rules:cost({ "MatMulNBitsQkv", "MatMulNBitsMlp" }, function(op)
  local gated = op.type == "MatMulNBitsMlp"
  local twice = api.product(2, attribute.count(op, gated and "N" or "Nkv"))
  local work = times_packed(op, gated and twice or api.sum(twice, attribute.count(op, "Nq")), op:input(6) ~= nil)
  plus(work, input(op, 1).elements, (op:input(2) and p.add or 0) + (op:input(3) and normalization.weights.rms or 0))
  return gated and plus(work, operands.output(op).elements, p.swish + p.multiply) or work
end, MICROSOFT)

rules:cost("GatherBlockQuantized", function(op)
  local data = input(op, 1)
  local work = indexing.along(op, data, attribute.integer(op, "gather_axis", 0))
  if not work.geometry then return work end
  local elements = work.geometry.elements
  local bits = data.dtype == "uint8" and attribute.count(op, "bits", 4) or data.bits
  local scales = operands.bytes(input(op, 3), operands.share(elements, attribute.count(op, "block_size", 128)))
  work.read = api.product(elements, bits) / 8 + scales
  return plus(work, elements, p.dequantize)
end, MICROSOFT)

---@param count fun(op: opcost.Op): opcost.Work
---@return fun(op: opcost.Op): opcost.Work
local function requantized(count)
  return function(op) return plus(count(op), operands.output(op).elements, REQUANTIZE) end
end

rules:cost("QLinearAveragePool", requantized(function(op) return describe.pool(op, "average") end), MICROSOFT)
rules:cost("QLinearGlobalAveragePool", requantized(function(op) return describe.global_pool(op, "mean") end), MICROSOFT)
rules:cost("ReduceSumInteger", function(op) return reduction.over(op, "sum", op.attrs.axes) end, MICROSOFT)

rules:cost("QLinearReduceMean", requantized(function(op)
  return reduction.over(op, "mean", op.attrs.axes)
end), MICROSOFT)

rules:cost("QLinearSoftmax", function(op)
  local axis = attribute.integer(op, "axis", -1)
  return normalization.over(op, "softmax", axis, attribute.integer(op, "opset", 13) < 13 and -1 or axis, REQUANTIZE)
end, MICROSOFT)

-- After the result's scale and zero point, each part comes with its own two.
rules:cost("QLinearConcat", requantized(function(op)
  return copy.along(op, "concat", attribute.integer(op, "axis", 1), #op.inputs // 3)
end), MICROSOFT)

return rules
