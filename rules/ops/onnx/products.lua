-- Matrix products.
local matmuls = require("ops.onnx.common.matmuls")
local operands = require("ops.onnx.common.operands")
local products = require("shapes.products")

local rules = require("opcost.rules").new { dialect = "onnx" }
local like, shape_of = operands.like, operands.shape_of

rules:op("MatMul", {
  shape = function(op, ctx) return like(op, products.matmul(shape_of(op, 1), shape_of(op, 2), false, false, ctx)) end,
  cost = function(op) return matmuls.cost(op, {}) end,
})

rules:op("Gemm", {
  shape = matmuls.gemm_shape,
  cost = function(op) return matmuls.cost(op, { bias = 3, fixed_layout = true }) end,
})

return rules
