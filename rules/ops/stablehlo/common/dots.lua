-- XLA's general matrix product, which StableHLO and TensorFlow both have.
local fail = require("shapes.fail")
local operands = require("ops.stablehlo.common.operands")
local product = require("families.product")
local shapes = require("shapes.shapes")
local times = require("opcost.rules").product

local dots = {}

---The axes of each operand by role. The others are free.
---@class stablehlo.Dot
---@field lhs_batching integer[]
---@field rhs_batching integer[]
---@field lhs_contracting integer[]
---@field rhs_contracting integer[]
---@field rhs_group? integer[] of a ragged product: each row meets one of these matrices

---@param lhs integer[]
---@param rhs integer[]
---@param dot stablehlo.Dot
---@return integer[] lhs_free, integer[] rhs_free
local function free_dims(lhs, rhs, dot)
  local lhs_free = operands.without(lhs, shapes.join(dot.lhs_batching, dot.lhs_contracting))
  local rhs_free = operands.without(rhs, shapes.join(dot.rhs_batching, dot.rhs_contracting, dot.rhs_group or {}))
  return lhs_free, rhs_free
end

---The batch dims, then the free ones of the left operand, then those of the right.
---@param lhs integer[]
---@param rhs integer[]
---@param dot stablehlo.Dot
---@param ctx opcost.Context
---@return shapes.Shape
function dots.shape(lhs, rhs, dot, ctx)
  local left, right = operands.at(lhs, dot.lhs_contracting), operands.at(rhs, dot.rhs_contracting)
  if not shapes.compatible(left, right) then fail("the contracted dims of %s and %s differ", lhs, rhs) end
  shapes.merge(left, right, ctx)
  local batch = shapes.merge(operands.at(lhs, dot.lhs_batching), operands.at(rhs, dot.rhs_batching), ctx)
  return shapes.join(batch, free_dims(lhs, rhs, dot))
end

---@param axes integer[]
---@param dims integer[]
---@return boolean
local function has_last(axes, dims) return shapes.axis_set(axes, #dims)[#dims] == true end

---@param lhs_rank integer
---@param rhs_rank integer
---@param dot stablehlo.Dot
---@return string
local function equation_of(lhs_rank, rhs_rank, dot)
  local lhs, rhs = {}, {}
  for axis = 1, lhs_rank do lhs[axis] = axis end
  for axis = 1, rhs_rank do rhs[axis] = lhs_rank + axis end
  local shared = operands.at(lhs, shapes.join(dot.lhs_batching, dot.lhs_contracting))
  for i, axis in ipairs(shapes.join(dot.rhs_batching, dot.rhs_contracting)) do rhs[axis + 1] = shared[i] end
  local result = shapes.join(operands.at(lhs, dot.lhs_batching), free_dims(lhs, rhs, dot))
  return product.equation(lhs, rhs, result)
end

---The work of a product of the op's first two inputs.
---@param op opcost.Op
---@param dot stablehlo.Dot
---@param dtype string? that it computes in; by default, that of the first input
---@return opcost.Work
function dots.work(op, dot, dtype)
  local source, weights = operands.input(op, 1), operands.input(op, 2)
  local lhs, rhs = source:dims(), weights:dims()
  local lhs_free, rhs_free = free_dims(lhs, rhs, dot)
  return product.sized(op, {
    batch = times(operands.at(lhs, dot.lhs_batching)),
    m = times(lhs_free),
    n = times(rhs_free),
    k = times(operands.at(lhs, dot.lhs_contracting)),
    transpose_a = #dot.lhs_contracting > 0 and not has_last(dot.lhs_contracting, lhs),
    transpose_b = #rhs_free > 0 and has_last(dot.rhs_contracting, rhs),
    equation = equation_of(#lhs, #rhs, dot),
    source = source,
    weights = weights,
    dtype = dtype,
  })
end

return dots
