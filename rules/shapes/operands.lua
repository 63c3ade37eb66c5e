-- Reading an op's inputs and attributes, where a missing one is an error.
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

---@class shapes.Operands
local operands = {}

---@param op opcost.Op
---@param i integer
---@return opcost.Tensor
function operands.input(op, i) return op:input(i) or fail("input %d is missing", i) end

local input = operands.input

---Inputs `first` to `last`, of which there must be one or more; by default, all.
---@param op opcost.Op
---@param first integer?
---@param last integer?
---@return opcost.Tensor[]
function operands.inputs(op, first, last)
  local all = op.inputs
  first = first or 1
  last = math.max(last or #all, first)
  for i = first, last do
    if not all[i] or all[i].absent then fail("input %d is missing", i) end
  end
  return shapes.sub(all, first, last)
end

---The one element of an input, known or not.
---@param op opcost.Op
---@param i integer
---@return shapes.Element
function operands.scalar(op, i) return values.scalar(input(op, i)) end

---The dim that a scalar input states.
---@param op opcost.Op
---@param i integer
---@return integer
function operands.dim(op, i) return values.to_dim(operands.scalar(op, i)) end

---The elements of an input, known or not.
---@param op opcost.Op
---@param i integer
---@return shapes.Value
function operands.elements(op, i) return values.elements(input(op, i)) end

---An attribute that has no default.
---@param op opcost.Op
---@param name string
---@return any
function operands.attr(op, name)
  local value = op.attrs[name]
  if value == nil then fail("the attribute '%s' is missing", name) end
  return value
end

---A rule whose result is like that input.
---@param i integer
---@return fun(op: opcost.Op): opcost.Tensor
function operands.same_as(i)
  return function(op) return input(op, i) end
end

return operands
