-- Einstein summation. Several operands are contracted in pairs, from the left.
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local p = require("families.primitives")
local parse = require("shapes.einsum").parse
local product = require("families.product")
local reduction = require("families.reduction")
local rules = require("opcost.rules")

---@param lists shapes.Label[][]
---@param first integer
---@return table<shapes.Label, boolean> the labels of the lists from `first` on
local function label_set(lists, first)
  local set = {}
  for i = first, #lists do
    for _, label in ipairs(lists[i]) do set[label] = true end
  end
  return set
end

---Which size of a matrix product a label is part of.
---@param in_left boolean?
---@param in_right boolean?
---@param in_result boolean?
---@return "batch"|"m"|"n"|"k"
local function size_name(in_left, in_right, in_result)
  if not in_result then return "k" end
  if not in_right then return "m" end
  if not in_left then return "n" end
  return "batch"
end

---Sees one pair as a matrix product, and leaves the labels of its result in `left`.
---@param plan shapes.Einsum
---@param left table<shapes.Label, boolean>
---@param right table<shapes.Label, boolean>
---@param wanted table<shapes.Label, boolean> what later operands or the output have
---@return table sizes, boolean is_product it contracts or is an outer product, and so is not elementwise
local function pair(plan, left, right, wanted)
  local sizes = { batch = 1, m = 1, n = 1, k = 1 }
  local has = { batch = false, m = false, n = false, k = false }
  for _, label in ipairs(plan.labels) do
    if left[label] or right[label] then
      local name = size_name(left[label], right[label], wanted[label])
      local size = plan.sizes[label]
      if size >= 0 then sizes[name] = rules.product(sizes[name], size) end
      has[name] = true
      left[label] = wanted[label]
    end
  end
  return sizes, has.k or (has.m and has.n)
end

---The work has the geometry of the most expensive pair.
---@param op opcost.Op
---@param plan shapes.Einsum
---@return opcost.Work
local function contract(op, plan)
  local terms = table.move(plan.inputs, 1, #plan.inputs, 1, {})
  terms[#terms + 1] = plan.output
  local left = label_set({ terms[1] }, 1)
  local macs, ops = 0, 0
  local most_expensive
  for i = 2, #plan.inputs do
    local sizes, is_product = pair(plan, left, label_set({ terms[i] }, 1), label_set(terms, i + 1))
    local work = product.sized(op, sizes)
    if is_product then
      macs = rules.sum(macs, work.macs)
      if not most_expensive or work.macs > most_expensive.macs then most_expensive = work end
    else
      ops = rules.sum(ops, rules.product(work.macs, p.multiply))
    end
  end
  if not most_expensive then return elementwise(op, (#plan.inputs - 1) * p.multiply) end
  most_expensive.macs, most_expensive.ops = macs, ops
  return most_expensive
end

---@param op opcost.Op
---@param plan shapes.Einsum
---@return opcost.Work
local function rearrange(op, plan)
  local labels = plan.inputs[1]
  if #plan.output < #plan.labels then return reduction.to_output(op, "sum") end
  if #plan.output < #labels then return copy.slice(op) end -- a diagonal
  local axis_of, axes = {}, {}
  for i, label in ipairs(labels) do axis_of[label] = i - 1 end
  for i, label in ipairs(plan.output) do axes[i] = axis_of[label] end
  return copy.transpose(op, axes)
end

---@param op opcost.Op
---@param equation string
---@return opcost.Work
local function einsum(op, equation)
  local shapes = {} ---@type (integer[]|false)[]
  for i, input in ipairs(op.inputs) do shapes[i] = input.rank and input:dims() or false end
  local plan = parse(equation, shapes)
  if not plan then return { inaccurate = "an operand's rank is unknown" } end
  if #shapes == 1 then return rearrange(op, plan) end
  return contract(op, plan)
end

return einsum
