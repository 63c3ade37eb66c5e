-- Matrix products.
local costs = require("ops.tensorflow.common.costs")
local matrices = require("ops.tensorflow.common.matrices")
local operands = require("ops.tensorflow.common.operands")
local products = require("shapes.products")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local UNTRANSPOSED = { transpose_a = false, transpose_b = false }

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.Work
local function product_cost(op, ctx) return matrices.work(op, costs.fused(op, ctx)) end

rules:op({ "MatMul", "_FusedMatMul" }, {
  defaults = UNTRANSPOSED,
  shape = function(op, ctx) return like(op, matrices.shape(op, ctx)) end,
  cost = product_cost,
})

rules:op("SparseMatMul", {
  defaults = UNTRANSPOSED,
  shape = function(op, ctx) return { dtype = "float32", shape = matrices.shape(op, ctx) } end,
  cost = product_cost,
})

rules:op({ "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3" }, {
  defaults = { adj_x = false, adj_y = false },
  shape = function(op, ctx)
    local a = operands.at_least(op, 1, 2)
    local b = operands.at_least(op, 2, 2)
    local broadcasts = op.type ~= "BatchMatMul"
    if a and b and not broadcasts then shapes.merge(shapes.sub(a, 1, #a - 2), shapes.sub(b, 1, #b - 2), ctx) end
    local transpose_a, transpose_b = matrices.transposes(op)
    local shape = products.matmul(a, b, transpose_a, transpose_b, ctx)
    return { dtype = op.attrs.Tout or input(op, 1).dtype, shape = shape }
  end,
  cost = product_cost,
})

return rules
