-- onnxruntime's ops on weights of a few bits, which are packed into bytes and have a scale for each block.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local measure = require("families.operands")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local product = require("families.product")
local products = require("shapes.products")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

local BITS_PER_BYTE = 8
local SCALES, ZERO_POINTS, BIAS = 3, 4, 6 -- the inputs
local PROJECTIONS = { 4, 7, 10 } -- the inputs with the weights, in an op that has several

---@param work opcost.Work
---@param count integer
---@param weight number operations for each
local function add_operations(work, count, weight) work.ops = api.sum(work.ops or 0, api.product(count, weight)) end

---The first input times packed weights, whose size only the attributes tell.
---@param op opcost.Op
---@param ctx opcost.Context
---@param columns string the attribute that counts them
---@return opcost.TensorSpec
local function packed_shape(op, ctx, columns)
  local weights = { attribute.count(op, "K"), attribute.count(op, columns) }
  local transposed = not attribute.flag(op, "transB", true)
  return like(op, products.matmul(shape_of(op, 1), weights, false, transposed, ctx))
end

---Each weight is dequantised once.
---@param op opcost.Op
---@param columns integer
---@param bias opcost.Tensor?
---@param weights opcost.Tensor? the second input by default
---@return opcost.Work
local function packed_cost(op, columns, bias, weights)
  local rows, width = measure.extents(input(op, 1), -1)
  local inner = attribute.count(op, "K", width)
  local geometry = { m = rows, n = columns, k = inner, transpose_b = true, bias = bias, weights = weights }
  local work = product.sized(op, geometry)
  add_operations(work, api.product(columns, inner), p.dequantize)
  return work
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec y, opcost.Tensor skip_sum
local function one_product_shape(op, ctx) return packed_shape(op, ctx, "N"), input(op, 1) end

---How many weights a packed matrix holds.
---@param op opcost.Op
---@param columns integer
---@return integer
local function weight_count(op, columns) return api.product(columns, attribute.count(op, "K", input(op, 1):dim(-1))) end

---Says that an op's zero points, packed or not, are one for each scale.
---@param op opcost.Op
---@param work opcost.Work
local function count_zero_points(op, work)
  if op:input(ZERO_POINTS) then work.packed[ZERO_POINTS] = input(op, SCALES).elements end
end

---@param op opcost.Op
---@param columns integer
---@return opcost.Work
local function one_product_cost(op, columns)
  local work = packed_cost(op, columns, op:input(BIAS))
  work.packed = { [2] = weight_count(op, columns) }
  count_zero_points(op, work)
  return work
end

rules:op({ "MatMulNBits", "MatMulBnb4" }, {
  shape = one_product_shape,
  cost = function(op)
    local work = one_product_cost(op, attribute.count(op, "N"))
    work.geometry.size_attributes = { n = "N", k = "K" }
    return work
  end,
})

rules:op("MatMulFpQ4", {
  shape = function(op, ctx)
    return like(op, products.matmul(shape_of(op, 1), operands.sizes(op, 3), false, false, ctx))
  end,
  cost = function(op) return one_product_cost(op, output(op):dim(-1)) end,
})

---These add an optional skip input, normalise the sum if there is a scale, and project it several times.
---@param op opcost.Op
---@param columns integer[] of each projection
---@return opcost.Work
local function normalized_projections_cost(op, columns)
  local work = packed_cost(op, api.sum(columns), op:input(BIAS), op:input(PROJECTIONS[1]))
  work.packed = {}
  for i, count in ipairs(columns) do
    work.packed[PROJECTIONS[i]] = weight_count(op, count)
  end
  local per_input = 0
  if op:input(2) then per_input = per_input + p.add end
  if op:input(3) then per_input = per_input + normalization.weights.rms end
  add_operations(work, input(op, 1).elements, per_input)
  return work
end

rules:op("MatMulNBitsQkv", {
  shape = function(op, ctx)
    local keys = packed_shape(op, ctx, "Nkv")
    return packed_shape(op, ctx, "Nq"), keys, keys, input(op, 1)
  end,
  cost = function(op)
    local keys = attribute.count(op, "Nkv")
    return normalized_projections_cost(op, { attribute.count(op, "Nq"), keys, keys })
  end,
})

-- One projection gates the other.
rules:op("MatMulNBitsMlp", {
  shape = one_product_shape,
  cost = function(op)
    local columns = attribute.count(op, "N")
    local work = normalized_projections_cost(op, { columns, columns })
    add_operations(work, output(op).elements, p.swish + p.multiply)
    return work
  end,
})

---In a table of uint8, a byte holds several values along the last dim.
---@param op opcost.Op
---@return integer axis, integer? packed_bits
local function read_gather(op)
  local axis = attribute.integer(op, "gather_axis", 0)
  if input(op, 1).dtype ~= "uint8" then return axis, nil end
  return axis, attribute.count(op, "bits", 4)
end

rules:op("GatherBlockQuantized", {
  shape = function(op)
    local axis, packed_bits = read_gather(op)
    local shape = operands.shape_at_least(op, 1)
    if shape and packed_bits then shape[#shape] = dims.multiply(shape[#shape], BITS_PER_BYTE // packed_bits) end
    return like(op, layout.gather(shape, shape_of(op, 2), axis), 3)
  end,
  cost = function(op)
    local axis, packed_bits = read_gather(op)
    local source = input(op, 1)
    local work = indexing.along(op, source, axis, op:input(2))
    if packed_bits then
      work.packed = { api.product(source.elements, BITS_PER_BYTE) // packed_bits }
      count_zero_points(op, work)
    end
    if not work.geometry then return work end
    local elements = work.geometry.elements
    local blocks = measure.share(elements, attribute.count(op, "block_size", 128))
    local value_bytes = api.product(elements, packed_bits or source.bits) / BITS_PER_BYTE
    work.read = value_bytes + measure.bytes(input(op, SCALES), blocks)
    add_operations(work, elements, p.dequantize)
    return work
  end,
})

return rules
