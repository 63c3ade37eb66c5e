-- Einstein summation, products with a choice of weights, and determinants.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local einsum = require("families.einsum")
local einsum_shape = require("shapes.einsum").shape
local fail = require("shapes.fail")
local free = require("families.free")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local product = require("families.product")
local shapes = require("shapes.shapes")
local FACTORS = require("families.algorithms").FACTORS

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---@param op opcost.Op
---@return string
local function equation(op) return attribute.text(op, "equation") end

rules:op("Einsum", {
  shape = function(op) return like(op, einsum_shape(equation(op), operands.inputs(op))) end,
  cost = function(op) return einsum(op, equation(op)) end,
})

---A GroupedMatMul's weights are [groups, inner, columns], or [groups, columns, inner].
---@param op opcost.Op
---@return integer inner, integer columns their positions
local function weight_positions(op)
  if attribute.flag(op, "transB") then return 3, 2 end
  return 2, 3
end

rules:op("GroupedMatMul", {
  shape = function(op)
    local x = shape_of(op, 1, 2)
    local weights = shape_of(op, 2, 3)
    local choices = shape_of(op, 3, 2)
    local inner, columns = weight_positions(op)
    if dims.conflict(x[2], weights[inner]) then fail("cannot multiply %s by %s", x, weights) end
    return like(op, { x[1], choices[2], weights[columns] })
  end,
  cost = function(op)
    local weights = input(op, 2)
    local groups = weights:dim(1)
    local choices = input(op, 3).elements
    local inner, columns = weight_positions(op)
    local work = product.sized(op, {
      m = choices,
      n = weights:dim(columns),
      k = input(op, 1):dim(-1),
      transpose_b = inner > columns,
      bias = op:input(4),
    })
    -- Only the groups that are chosen are read.
    work.read = { [2] = measure.share(weights.bytes, groups) * math.min(groups, choices) }
    return work
  end,
})

---@param factor number operations for an n by n matrix, as a multiple of n^3
---@return fun(op: opcost.Op): opcost.Work
local function cubic_cost(factor)
  return free.on_shapes(function(op)
    local matrices = input(op, 1)
    return { ops = factor * matrices.elements * matrices:dim(-1) }
  end)
end

rules:op("Det", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 2)
    if not shape then return like(op, nil) end
    if dims.conflict(shape[#shape - 1], shape[#shape]) then fail("%s is not square", shape) end
    return like(op, shapes.sub(shape, 1, #shape - 2))
  end,
  cost = cubic_cost(FACTORS.lu),
})

rules:op("com.microsoft:Inverse", { shape = operands.like_input, cost = cubic_cost(FACTORS.inverse) })

return rules
