-- onnxruntime's fused matrix products.
local attribute = require("ops.onnx.common.attribute")
local fused = require("ops.onnx.microsoft.fused")
local matmuls = require("ops.onnx.common.matmuls")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local product = require("families.product")
local products = require("shapes.products")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---With `transBatchA` or `transBatchB`, an operand's first dim belongs just before its last.
---@param op opcost.Op
---@param name string the attribute
---@param shape shapes.Shape
---@return any # a shape, unless it is given none
local function batch_in_front(op, name, shape)
  if not (attribute.flag(op, name) and shape and #shape > 2) then return shape end
  return shapes.join(shapes.sub(shape, 2, #shape - 1), { shape[1], shape[#shape] })
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function product_shape(op, ctx)
  local a = batch_in_front(op, "transBatchA", shape_of(op, 1))
  local b = batch_in_front(op, "transBatchB", shape_of(op, 2))
  return like(op, matmuls.shape(op, a, b, ctx))
end

rules:op({ "FusedMatMul", "FusedMatMulActivation", "TransposeMatMul" }, {
  shape = product_shape,
  cost = function(op)
    local a = batch_in_front(op, "transBatchA", measure.dims(input(op, 1), 1))
    local b = batch_in_front(op, "transBatchB", measure.dims(input(op, 2), 1))
    return product.of(op, a, b, matmuls.geometry(op, { epilogue = fused.activation(op) }))
  end,
})

---@param op opcost.Op
---@return opcost.Work
local function gemm_cost(op) return matmuls.cost(op, { bias = 3, epilogue = fused.activation(op) }) end

rules:op("FusedGemm", { shape = matmuls.gemm_shape, cost = gemm_cost })

rules:op("GemmFloat8", {
  shape = function(op, ctx)
    local result = product_shape(op, ctx)
    result.dtype = attribute.dtype(op, "dtype", "float32")
    return result
  end,
  cost = gemm_cost,
})

rules:op("GemmFastGelu", {
  shape = product_shape,
  cost = function(op) return matmuls.cost(op, { bias = 3, epilogue = p.gelu_tanh }) end,
})

-- The distance between two rows is the root of their squared lengths less twice their product.
rules:op("CDist", {
  shape = function(op, ctx)
    return like(op, products.matmul(shape_of(op, 1, 2), shape_of(op, 2, 2), false, true, ctx))
  end,
  cost = function(op)
    return product.of(op, input(op, 1), input(op, 2), { transpose_b = true, epilogue = 2 * p.add + p.sqrt })
  end,
})

return rules
