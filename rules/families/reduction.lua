-- Ops that work along axes: reductions, running totals and sorts.
local algorithms = require("families.algorithms")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")
local rules = require("opcost.rules")
local product, sum = rules.product, rules.sum

-- Operations for each element read, and for each result.
local KINDS = {
  sum = { p.add, 0 },
  mean = { p.add, p.multiply },
  product = { p.multiply, 0 },
  max = { p.compare, 0 }, -- minima too
  logical = { p.logic, 0 },
  arg = { p.compare + p.select, 0 },
  l1 = { p.logic + p.add, 0 },
  l2 = { p.multiply + p.add, p.sqrt },
  sum_square = { p.multiply + p.add, 0 },
  variance = { 3 * p.add + p.multiply, p.multiply }, -- a sum for the mean, then the squared differences
  deviation = { 3 * p.add + p.multiply, p.multiply + p.sqrt },
  log_sum = { p.add, p.log },
  log_sum_exp = { p.compare + p.add + p.exp + p.add, p.log + p.add },
}

local reduction = {}

---@param x opcost.Tensor
---@param kind string
---@param outer integer
---@param reduced integer
---@param inner integer
---@return opcost.Work
local function reduce(x, kind, outer, reduced, inner)
  local per_element, per_result = table.unpack(KINDS[kind])
  return {
    family = "reduction",
    geometry = { kind = kind, outer = outer, reduced = reduced, inner = inner, operands = { source = x } },
    dtype = x.dtype,
    ops = product(outer, inner, sum(product(reduced, per_element), per_result)),
  }
end

---Reduces the first input over a list of axes, or over all of them.
---@type fun(op: opcost.Op, kind: string, axes: integer[]?): opcost.Work
reduction.over = free.on_shapes(function(op, kind, axes)
  local x = operands.input(op, 1)
  return reduce(x, kind, operands.split(x, axes))
end)

---Reduces the first input to the size of the first output, where the axes are not known.
---@type fun(op: opcost.Op, kind: string): opcost.Work
reduction.to_output = free.on_shapes(function(op, kind)
  local x, results = operands.input(op, 1), operands.output(op).elements
  return reduce(x, kind, results, operands.share(x.elements, results), 1)
end)

---A running total of the first input along an axis.
---@type fun(op: opcost.Op, kind: string, axis: integer): opcost.Work
reduction.scan = free.on_shapes(function(op, kind, axis)
  local x = operands.input(op, 1)
  local outer, length, inner = operands.extents(x, axis)
  return {
    family = "scan",
    geometry = { kind = kind, outer = outer, length = length, inner = inner, operands = { source = x } },
    ops = product(x.elements, KINDS[kind][1]),
  }
end)

---Orders the first `k` of each row's `length` elements, with a heap: log2(k) comparisons an element, and at least one.
---@type fun(op: opcost.Op, rows: integer, length: integer, k: integer?): opcost.Work
reduction.sort = free.on_shapes(function(op, rows, length, k)
  k = math.min(k or length, length)
  local depth = algorithms.search_steps(k)
  return {
    family = "sort",
    geometry = { rows = rows, length = length, k = k, operands = { source = op:input(1) } },
    ops = product(rows, length, depth, p.compare),
  }
end)

---The largest or smallest elements along an axis of the first input, as many as the first output has.
---@param op opcost.Op
---@param axis integer
---@return opcost.Work
function reduction.top(op, axis)
  local outer, length, inner = operands.extents(operands.input(op, 1), axis)
  local _, k = operands.extents(operands.output(op), axis)
  return reduction.sort(op, outer * inner, length, k)
end

return reduction
