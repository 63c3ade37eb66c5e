-- onnxruntime's other quantised ops. A QLinear op dequantises what it reads and quantises what it writes.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local layout = require("shapes.layout")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local pools = require("ops.onnx.common.pools")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

local REQUANTIZE = p.dequantize + p.quantize

---The same op, with each result dequantised and quantised again.
---@param plain opcost.OpRules
---@return opcost.OpRules
local function requantized(plain)
  return {
    shape = plain.shape,
    cost = function(op, ctx)
      local work = plain.cost(op, ctx) ---@cast work -nil
      work.ops = api.sum(work.ops or 0, api.product(output(op).elements, REQUANTIZE))
      return work
    end,
  }
end

---The first operand's scale and zero point come before the second operand.
---@param op opcost.Op
---@return opcost.TensorSpec
local function binary_shape(op) return like(op, shapes.broadcast(shape_of(op, 1), shape_of(op, 4))) end

rules:op("QLinearAdd", { shape = binary_shape, weight = p.dequantize + REQUANTIZE + p.add })
rules:op("QLinearMul", { shape = binary_shape, weight = p.dequantize + REQUANTIZE + p.multiply })
rules:op("QLinearLeakyRelu", { shape = operands.like_input, weight = REQUANTIZE + p.leaky_relu })
rules:op("QLinearSigmoid", { shape = operands.like_input, weight = REQUANTIZE + p.sigmoid })

rules:op("QLinearWhere", {
  shape = function(op) return like(op, shapes.broadcast_all { input(op, 1), input(op, 2), input(op, 5) }, 2) end,
  weight = REQUANTIZE + p.select,
})

rules:op("MulInteger", {
  shape = function(op) return { dtype = "int32", shape = shapes.broadcast(shape_of(op, 1), shape_of(op, 3)) } end,
  weight = 2 * p.add + p.multiply,
})

rules:op("QLinearAveragePool", requantized(pools.windowed("average")))
rules:op("QLinearGlobalAveragePool", requantized(pools.global("mean")))

-- The attribute `opset` says which Softmax it stands for. Before 13 a row is everything from the axis on.
rules:op("QLinearSoftmax", {
  shape = operands.like_input,
  cost = function(op)
    local first = attribute.integer(op, "axis", -1)
    local last = attribute.integer(op, "opset", 13) < 13 and -1 or first
    return normalization.over(op, "softmax", first, last, REQUANTIZE)
  end,
})

---@param op opcost.Op
---@return integer[]? # nil for all of them
local function reduced_axes(op)
  local axes = attribute.integers(op, "axes", {})
  if #axes > 0 then return axes end
end

---@param op opcost.Op
---@return shapes.Shape
local function reduced_shape(op)
  return layout.reduce(shape_of(op, 1), reduced_axes(op), attribute.flag(op, "keepdims", true))
end

rules:op("QLinearReduceMean", requantized {
  shape = function(op) return like(op, reduced_shape(op)) end,
  cost = function(op) return reduction.over(op, "mean", reduced_axes(op)) end,
})

local SUM_DTYPES = { int8 = "int32", uint8 = "uint32" }

rules:op("ReduceSumInteger", {
  shape = function(op)
    local dtype = input(op, 1).dtype
    return { dtype = SUM_DTYPES[dtype] or dtype, shape = reduced_shape(op) }
  end,
  cost = function(op) return reduction.over(op, "sum", reduced_axes(op)) end,
})

-- After the result's scale and zero point, each part comes with its own two.
local FIRST_PART, INPUTS_PER_PART = 3, 3

---@param op opcost.Op
---@return opcost.Tensor[]
local function joined_parts(op)
  local parts = {}
  for i = FIRST_PART, math.max(#op.inputs, FIRST_PART), INPUTS_PER_PART do
    parts[#parts + 1] = input(op, i)
  end
  return parts
end

rules:op("QLinearConcat", requantized {
  shape = function(op, ctx) return like(op, layout.concat(joined_parts(op), attribute.integer(op, "axis"), ctx), 2) end,
  cost = function(op)
    local parts = joined_parts(op)
    local work = copy.along(op, "concat", attribute.integer(op, "axis", 1), #parts, parts[1])
    if work.geometry then work.geometry.operands.parts = parts end
    return work
  end,
})

return rules
