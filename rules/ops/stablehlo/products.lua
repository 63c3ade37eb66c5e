-- Matrix products.
local dots = require("ops.stablehlo.common.dots")
local einsum = require("families.einsum")
local equations = require("shapes.einsum")
local operands = require("ops.stablehlo.common.operands")
local product = require("families.product")
local products = require("shapes.products")
local shapes = require("shapes.shapes")

local input, integers, shape_of, typed = operands.input, operands.integers, operands.shape, operands.typed

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

---@param op opcost.Op
---@return stablehlo.Dot
local function dot_of(op)
  return {
    lhs_batching = integers(op, "lhs_batching_dimensions"),
    rhs_batching = integers(op, "rhs_batching_dimensions"),
    lhs_contracting = integers(op, "lhs_contracting_dimensions"),
    rhs_contracting = integers(op, "rhs_contracting_dimensions"),
    rhs_group = integers(op, "rhs_group_dimensions"),
  }
end

---An `algorithm` says what the operands are rounded to, such as TF32.
---@param op opcost.Op
---@return opcost.Work
local function dot_work(op)
  local algorithm = op.attrs.algorithm or {}
  return dots.work(op, dot_of(op), algorithm.lhs_precision_type)
end

rules:op("dot_general", {
  shape = function(op, ctx) return typed(op, dots.shape(shape_of(op, 1), shape_of(op, 2), dot_of(op), ctx)) end,
  cost = dot_work,
})

-- Where the groups divide the contracted dim, each has a result of its own.
rules:op("chlo:ragged_dot", {
  shape = function(op, ctx)
    local lhs, dot = shape_of(op, 1), dot_of(op)
    local shape = dots.shape(lhs, shape_of(op, 2), dot, ctx)
    local ragged_axis = integers(op, "lhs_ragged_dimensions")[1] or 0
    if shapes.axis_set(dot.lhs_contracting, #lhs)[ragged_axis + 1] then
      shape = shapes.join(operands.at(shape_of(op, 3), { -1 }), shape)
    end
    return typed(op, shape)
  end,
  cost = dot_work,
})

rules:op("dot", {
  shape = function(op, ctx) return typed(op, products.matmul(shape_of(op, 1), shape_of(op, 2), false, false, ctx)) end,
  cost = function(op) return product.of(op, input(op, 1), input(op, 2)) end,
})

---@param op opcost.Op
---@return string
local function equation_of(op) return operands.attr(op, "einsum_config") end

rules:op({ "einsum", "unary_einsum" }, {
  shape = function(op, ctx) return typed(op, equations.shape(equation_of(op), operands.inputs(op), ctx)) end,
  cost = function(op) return einsum(op, equation_of(op)) end,
})

return rules
