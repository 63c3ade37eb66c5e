-- Quantisation, and ops on quantised tensors: the standard ones and onnxruntime's.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("shapes.onnx.operands")
local products = require("shapes.products")
local shapes = require("shapes.shapes")
local sliding = require("shapes.onnx.sliding")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local flag, input, like, shape_of = operands.flag, operands.input, operands.like, operands.shape

rules:shape({ "QuantizeLinear", "com.microsoft:QuantizeLinear" }, function(op)
  local zero = op:input(3)
  return { dtype = zero and zero.dtype or operands.dtype(op, "output_dtype", "uint8"), shape = shape_of(op, 1) }
end)

rules:shape({ "DequantizeLinear", "com.microsoft:DequantizeLinear" }, function(op)
  return { dtype = operands.dtype(op, "output_dtype", input(op, 2).dtype), shape = shape_of(op, 1) }
end)

rules:shape("DynamicQuantizeLinear", function(op)
  local scale, zero = { dtype = "float32", shape = {} }, { dtype = "uint8", shape = {} }
  return { dtype = "uint8", shape = shape_of(op, 1) }, scale, zero
end)

---@alias shapes.Combine fun(op: opcost.Op, a: shapes.Shape, b: shapes.Shape, ctx: opcost.Context): shapes.Shape

---@type shapes.Combine
local function multiply(op, a, b, ctx) return products.matmul(a, b, flag(op, "transA"), flag(op, "transB"), ctx) end

---@type shapes.Combine
local function convolve(op, x, w, ctx)
  if flag(op, "channels_last") then return sliding.channels_last(sliding.convolve, op, x, w, ctx) end
  return sliding.convolve(op, x, w, ctx)
end

---@type shapes.Combine
local function broadcast(_, a, b) return shapes.broadcast(a, b) end

-- The ops; how their first input and another combine; which that is; the output's dtype, or the input that has it.
for _, row in ipairs {
  { { "MatMulInteger", "com.microsoft:MatMulInteger16" }, multiply, 2, "int32" },
  { "QLinearMatMul", multiply, 4, 8 },
  { "com.microsoft:DynamicQuantizeMatMul", multiply, 2, 1 },
  { "com.microsoft:MatMulIntegerToFloat", multiply, 2, 3 },
  { "ConvInteger", convolve, 2, "int32" },
  { { "QLinearConv", "com.microsoft:QLinearConv" }, convolve, 4, 8 },
  { { "com.microsoft:QLinearAdd", "com.microsoft:QLinearMul" }, broadcast, 4, 1 },
  { "com.microsoft:MulInteger", broadcast, 3, "int32" },
} do
  local combine, other, dtype = row[2], row[3], row[4]
  rules:shape(row[1], function(op, ctx)
    local shape = combine(op, shape_of(op, 1), shape_of(op, other), ctx)
    if type(dtype) == "string" then return { dtype = dtype, shape = shape } end
    return like(op, shape, dtype)
  end)
end

local MICROSOFT = { domain = "com.microsoft", dialect = "onnx" }

rules:shape({ "QLinearLeakyRelu", "QLinearSigmoid", "QLinearSoftmax" }, operands.same_as(1), MICROSOFT)

rules:shape("QGemm", function(op, ctx)
  local zero = op:input(9)
  return { dtype = zero and zero.dtype or "float32", shape = multiply(op, shape_of(op, 1, 2), shape_of(op, 4, 2), ctx) }
end, MICROSOFT)

for name, pool in pairs { QLinearAveragePool = sliding.pool, QLinearGlobalAveragePool = sliding.pool_globally } do
  rules:shape(name, function(op)
    local x = shape_of(op, 1)
    return like(op, flag(op, "channels_last") and sliding.channels_last(pool, op, x) or pool(op, x))
  end, MICROSOFT)
end

rules:shape({ "QLinearReduceMean", "ReduceSumInteger" }, function(op)
  local axes = operands.integers(op, "axes", {})
  local shape, dtype = layout.reduce(shape_of(op, 1), axes[1] and axes, flag(op, "keepdims", 1)), input(op, 1).dtype
  return { dtype = op.type == "ReduceSumInteger" and dtype:gsub("8$", "32") or dtype, shape = shape }
end, MICROSOFT)

rules:shape("QLinearConcat", function(op, ctx)
  local parts = {}
  for i = 3, math.max(#op.inputs, 3), 3 do -- each part comes with its scale and zero point
    parts[#parts + 1] = input(op, i)
  end
  return like(op, layout.concat(parts, operands.integer(op, "axis"), ctx), 2)
end, MICROSOFT)

rules:shape("QLinearWhere", function(op)
  return like(op, shapes.broadcast_all { input(op, 1), input(op, 2), input(op, 5) }, 2)
end, MICROSOFT)

---The first input times packed weights, whose size only the attributes tell.
---@param op opcost.Op
---@param ctx opcost.Context
---@param columns string the attribute
---@return opcost.TensorSpec
local function times_packed(op, ctx, columns)
  local weights = { operands.count(op, "K"), operands.count(op, columns) }
  return like(op, products.matmul(shape_of(op, 1), weights, false, not flag(op, "transB", 1), ctx))
end

rules:shape({ "MatMulNBits", "MatMulBnb4", "MatMulNBitsMlp" }, function(op, ctx)
  return times_packed(op, ctx, "N"), input(op, 1)
end, MICROSOFT)

rules:shape("MatMulNBitsQkv", function(op, ctx)
  local keys = times_packed(op, ctx, "Nkv")
  return times_packed(op, ctx, "Nq"), keys, keys, input(op, 1)
end, MICROSOFT)

rules:shape("MatMulFpQ4", function(op, ctx)
  return like(op, products.matmul(shape_of(op, 1), operands.sizes(op, 3), false, false, ctx))
end, MICROSOFT)

rules:shape("GatherBlockQuantized", function(op)
  local data = input(op, 1)
  local shape = shapes.at_least(data.shape, 1, "input 1")
  -- A byte holds several values along the last dim.
  if shape and data.dtype == "uint8" then
    shape[#shape] = dims.multiply(shape[#shape], 8 // operands.count(op, "bits", 4))
  end
  return like(op, layout.gather(shape, shape_of(op, 2), operands.integer(op, "gather_axis", 0)), 3)
end, MICROSOFT)

rules:shape("DequantizePacked", function(op)
  local shape = values.to_shape(operands.integers(op, "shape"))
  return { dtype = operands.dtype(op, "output_dtype", "float32"), shape = shape }
end)

---How many codes a Pack puts in a group, and how many bits the group takes.
---@param op opcost.Op
---@return integer, integer
local function packing(op)
  if op.attrs.bits then return 1, operands.count(op, "bits") end
  local radix, group, combinations, bits = operands.count(op, "radix"), operands.count(op, "group_size"), 1, 0
  if group > 63 then fail("a group of %d codes does not fit 64 bits", group) end
  for _ = 1, group do
    combinations = dims.multiply(combinations, radix)
  end
  while (combinations - 1) >> bits > 0 do
    bits = bits + 1
  end
  return group, bits
end

rules:shape("Pack", function(op)
  local shape, dtype = shape_of(op, 1), operands.dtype(op, "output_type", "uint8")
  if shape then
    local position, group, bits = shapes.axis(operands.integer(op, "axis", -1), #shape), packing(op)
    local total = dims.multiply(dims.ceil_divide(shape[position], group), bits)
    shape[position] = dims.ceil_divide(total, dtype == "uint8" and 8 or 32)
  end
  return { dtype = dtype, shape = shape }
end)

rules:shape("Unpack", function(op)
  local shape = shape_of(op, 1)
  local position = shape and shapes.axis(operands.integer(op, "axis", -1), #shape) or 1
  return { dtype = "uint8", shape = shapes.with(shape, position, operands.dim(op, 2)) }
end)

return rules
