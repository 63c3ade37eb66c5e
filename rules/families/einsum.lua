-- Einstein summation. Several operands are contracted in pairs.
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local p = require("families.primitives")
local parse = require("shapes.einsum").parse
local product = require("families.product")
local reduction = require("families.reduction")
local rules = require("opcost.rules")
local shapes = require("shapes.shapes")

---@alias families.Labels table<shapes.Label, boolean>

---@param labels shapes.Label[]
---@return families.Labels
local function label_set(labels)
  local set = {}
  for _, label in ipairs(labels) do set[label] = true end
  return set
end

---The labels that the output or an operand has.
---@param plan shapes.Einsum
---@param terms families.Labels[]
---@return families.Labels
local function still_wanted(plan, terms)
  local wanted = label_set(plan.output)
  for _, term in ipairs(terms) do
    for label, present in next, term do wanted[label] = wanted[label] or present end
  end
  return wanted
end

---Takes the two operands of a step out of the list.
---@param terms families.Labels[]
---@param path integer[]?
---@param step integer
---@return families.Labels left, families.Labels right
local function take_pair(terms, path, step)
  local first, second = 1, 2
  if path then first, second = path[2 * step - 1] + 1, path[2 * step] + 1 end
  if first == second or not (terms[first] and terms[second]) then error("the path names no pair of operands", 0) end
  local right = table.remove(terms, math.max(first, second))
  return table.remove(terms, math.min(first, second)), right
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

---How a framework evaluates an equation.
---@class families.EinsumWay
---@field path integer[]? pairs of 0-based places in the list of operands, from which each pair is taken and to whose
---end its result is added; by default, the operands are contracted from the left
---@field simplifies boolean? a label that only one of a pair has is summed first, and an outer product is elementwise

---Sees one pair as a matrix product, and leaves the labels of its result in `left`.
---@param plan shapes.Einsum
---@param left table<shapes.Label, boolean>
---@param right table<shapes.Label, boolean>
---@param wanted table<shapes.Label, boolean> what later operands or the output have
---@param simplifies boolean?
---@return table sizes, boolean is_product it is not elementwise
local function pair(plan, left, right, wanted, simplifies)
  local sizes = { batch = 1, m = 1, n = 1, k = 1 }
  local has = { batch = false, m = false, n = false, k = false }
  for _, label in ipairs(plan.labels) do
    if left[label] or right[label] then
      local name = size_name(left[label], right[label], wanted[label])
      local size = plan.sizes[label]
      local summed_first = simplifies and name == "k" and not (left[label] and right[label])
      if size >= 0 and not summed_first then sizes[name] = rules.product(sizes[name], size) end
      has[name] = true
      left[label] = wanted[label]
    end
  end
  if simplifies then return sizes, sizes.k > 1 end
  return sizes, has.k or (has.m and has.n)
end

---Whether some of an operand's dims lie side by side in this order, so that a view can join them into one.
---@param plan shapes.Einsum
---@param term shapes.Label[] the operand's
---@param order shapes.Label[]
---@param is_joined fun(label: shapes.Label): boolean
---@return boolean
local function joins_in_place(plan, term, order, is_joined)
  local places, count = {}, 0
  for _, label in ipairs(term) do
    if plan.sizes[label] ~= 1 then
      count = count + 1
      places[label] = count
    end
  end
  local previous
  for _, label in ipairs(order) do
    local place = is_joined(label) and places[label]
    if place then
      if previous and place ~= previous + 1 then return false end
      previous = place
    end
  end
  return true
end

---PyTorch makes one dim of an operand's batch dims and one of its own, both in the output's order, and one of the
---summed dims in the order of their letters. It copies the operand unless a view can do that.
---@param plan shapes.Einsum of two operands
---@param index 1|2
---@return true?
local function needs_reordering(plan, index)
  local term = plan.inputs[index]
  local in_other, in_output = label_set(plan.inputs[3 - index]), label_set(plan.output)
  local by_letter = shapes.sub(term)
  table.sort(by_letter, function(a, b) return tostring(a) < tostring(b) end)
  local is_view = joins_in_place(plan, term, plan.output, function(label) return in_other[label] end)
    and joins_in_place(plan, term, plan.output, function(label) return not in_other[label] end)
    and joins_in_place(plan, term, by_letter, function(label) return not in_output[label] end)
  if not is_view then return true end
end

---The work has the geometry of the most expensive pair.
---@param op opcost.Op
---@param plan shapes.Einsum
---@param way families.EinsumWay
---@return opcost.Work
local function contract(op, plan, way)
  local terms = {}
  for i, labels in ipairs(plan.inputs) do terms[i] = label_set(labels) end
  local steps = #terms - 1
  local path = way.path and #way.path == 2 * steps and way.path or nil
  local macs, ops = 0, 0
  local most_expensive
  for step = 1, steps do
    local left, right = take_pair(terms, path, step)
    local sizes, is_product = pair(plan, left, right, still_wanted(plan, terms), way.simplifies)
    table.insert(terms, path and #terms + 1 or 1, left)
    local work = product.sized(op, sizes)
    if is_product then
      macs = rules.sum(macs, work.macs)
      if not most_expensive or work.macs > most_expensive.macs then most_expensive = work end
    else
      ops = rules.sum(ops, rules.product(work.macs, p.multiply))
    end
  end
  if not most_expensive then return elementwise(op, steps * p.multiply) end
  most_expensive.macs, most_expensive.ops = macs, ops
  if steps == 1 then
    local geometry = most_expensive.geometry
    geometry.equation = product.equation(plan.inputs[1], plan.inputs[2], plan.output)
    geometry.reorders_source = needs_reordering(plan, 1)
    geometry.reorders_weights = needs_reordering(plan, 2)
  end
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
---@param way families.EinsumWay?
---@return opcost.Work
local function einsum(op, equation, way)
  local input_shapes = {} ---@type (integer[]|false)[]
  for i, input in ipairs(op.inputs) do input_shapes[i] = input.rank and input:dims() or false end
  local plan = parse(equation, input_shapes)
  if not plan then return { inaccurate = "an operand's rank is unknown" } end
  if #input_shapes == 1 then return rearrange(op, plan) end
  return contract(op, plan, way or {})
end

return einsum
