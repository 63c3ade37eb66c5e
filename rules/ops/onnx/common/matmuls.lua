-- What ONNX's plain, quantised and fused matrix products have in common.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local product = require("families.product")
local products = require("shapes.products")
local shapes = require("shapes.shapes")

local input, like, shape_of = operands.input, operands.like, operands.shape_of

local matmuls = {}

---@class onnx.Layer
---@field weights integer? the input that holds the weights; 2 by default
---@field bias integer? the input that may hold a bias
---@field epilogue number? further operations for each result

---@class onnx.Product: onnx.Layer
---@field fixed_layout boolean? the attributes say how the weights are stored, so a runtime cannot choose

---@param op opcost.Op
---@return boolean transpose_a, boolean transpose_b
local function transposes(op) return attribute.flag(op, "transA"), attribute.flag(op, "transB") end

---@param op opcost.Op
---@param a shapes.Shape
---@param b shapes.Shape
---@param ctx opcost.Context
---@return shapes.Shape
function matmuls.shape(op, a, b, ctx)
  local transpose_a, transpose_b = transposes(op)
  return products.matmul(a, b, transpose_a, transpose_b, ctx)
end

---The shape rule of Gemm.
---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
function matmuls.gemm_shape(op, ctx)
  local a = shape_of(op, 1)
  local b = shape_of(op, 2, 2)
  local from_caffe2 = op.opset < 7 and op.domain == ""
  if from_caffe2 and a and #a > 2 then
    a = { a[1], dims.product(a, 2) } -- Caffe2's models leave it to Gemm to flatten
  elseif op.opset < 29 then
    a = shape_of(op, 1, 2)
  end
  local shape = matmuls.shape(op, a, b, ctx)
  local bias = op:input(3)
  if bias then shape = shapes.broadcast(shape, bias.shape) or shape end
  return like(op, shape)
end

---What `product.of` needs besides the two matrices.
---@param op opcost.Op
---@param layer onnx.Product
---@return table
function matmuls.geometry(op, layer)
  local transpose_a, transpose_b = transposes(op)
  local epilogue = layer.epilogue or 0
  if attribute.number(op, "alpha", 1) ~= 1 then epilogue = epilogue + p.multiply end
  return {
    transpose_a = transpose_a,
    transpose_b = transpose_b,
    fixed_layout = layer.fixed_layout,
    bias = layer.bias and op:input(layer.bias),
    epilogue = epilogue,
  }
end

---@param op opcost.Op
---@param layer onnx.Product
---@return opcost.Work
function matmuls.cost(op, layer)
  local weights = input(op, layer.weights or 2)
  return product.of(op, input(op, 1), weights, matmuls.geometry(op, layer))
end

return matmuls
