-- Batches of matrices, and the product of the first two inputs, which the plain, fused and quantised ops share.
local counted = require("families.operands")
local operands = require("ops.tensorflow.common.operands")
local product = require("families.product")
local products = require("shapes.products")
local shapes = require("shapes.shapes")

local input = operands.input

local matrices = {}

---The parts of a batch of matrices.
---@param op opcost.Op
---@param i integer
---@return shapes.Shape batch, integer rows, integer columns
function matrices.parts(op, i)
  local shape = operands.at_least(op, i, 2)
  if not shape then return nil, -1, -1 end
  return shapes.sub(shape, 1, #shape - 2), shape[#shape - 1], shape[#shape]
end

---Whether each operand is transposed. The batched ops call that the adjoint.
---@param op opcost.Op
---@return boolean? first
---@return boolean? second
function matrices.transposes(op)
  local attrs = op.attrs
  return attrs.transpose_a or attrs.adj_x, attrs.transpose_b or attrs.adj_y
end

---The shape of a product of two single matrices.
---@param op opcost.Op
---@param ctx opcost.Context
---@return shapes.Shape
function matrices.shape(op, ctx)
  local a = operands.ranked(op, 1, 2)
  local b = operands.ranked(op, 2, 2)
  local transpose_a, transpose_b = matrices.transposes(op)
  return products.matmul(a, b, transpose_a, transpose_b, ctx)
end

---@param op opcost.Op
---@param geometry table with the family's `bias` and `epilogue`
---@return opcost.Work
function matrices.work(op, geometry)
  local a, b = input(op, 1), input(op, 2)
  geometry.source = a
  geometry.weights = b
  geometry.transpose_a, geometry.transpose_b = matrices.transposes(op)
  return product.of(op, counted.dims(a, 2), counted.dims(b, 2), geometry)
end

return matrices
