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

---Sees one pair as a matrix product, and leaves the labels of its result in `left`.
---@param plan shapes.Einsum
---@param left table<shapes.Label, boolean>
---@param right table<shapes.Label, boolean>
---@param wanted table<shapes.Label, boolean> what later operands or the output have
---@return table sizes, boolean contracts
local function pair(plan, left, right, wanted)
  local sizes, seen = { batch = 1, m = 1, n = 1, k = 1 }, {}
  for _, label in ipairs(plan.labels) do
    if left[label] or right[label] then
      local role = not wanted[label] and "k" or not right[label] and "m" or not left[label] and "n" or "batch"
      local size = plan.sizes[label]
      sizes[role], seen[role] = rules.product(sizes[role], size < 0 and 1 or size), true
      left[label] = wanted[label]
    end
  end
  return sizes, seen.k or seen.m and seen.n or false
end

---The work has the geometry of the dearest pair.
---@param op opcost.Op
---@param plan shapes.Einsum
---@return opcost.Work
local function contract(op, plan)
  local terms = table.move(plan.inputs, 1, #plan.inputs, 1, {})
  terms[#terms + 1] = plan.output
  local left, dearest, macs, ops = label_set({ terms[1] }, 1), nil, 0, 0
  for i = 2, #plan.inputs do
    local sizes, contracts = pair(plan, left, label_set({ terms[i] }, 1), label_set(terms, i + 1))
    local work = product.sized(op, sizes)
    if contracts then
      macs = rules.sum(macs, work.macs)
      if not dearest or work.macs > dearest.macs then dearest = work end
    else
      ops = rules.sum(ops, rules.product(work.macs, p.multiply))
    end
  end
  if not dearest then return elementwise(op, (#plan.inputs - 1) * p.multiply) end
  dearest.macs, dearest.ops = macs, ops
  return dearest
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
  return #shapes == 1 and rearrange(op, plan) or contract(op, plan)
end

return einsum
