-- Reading a StableHLO op's inputs, attributes and declared results.
local common = require("shapes.operands")
local counted = require("families.operands")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local operands = {
  input = common.input,
  inputs = common.inputs,
  attr = common.attr,
  same_as = common.same_as,
  output = counted.output,
}

local input = operands.input

---@param list table
---@param flat any[] gets the items of the list, and of the lists in it
---@return any[] flat
local function flatten(list, flat)
  for _, item in ipairs(list) do
    if type(item) == "table" then
      flatten(item, flat)
    else
      flat[#flat + 1] = item
    end
  end
  return flat
end

---An attribute as a flat list, whether the text has an array, nested lists or a dense tensor. MLIR leaves out an
---empty one.
---@param op opcost.Op
---@param name string
---@return integer[]
function operands.integers(op, name)
  local given = op.attrs[name] or {}
  local list = type(given) == "userdata" and given.value or given
  if type(list) ~= "table" then fail("the attribute '%s' must be a list of integers", name) end
  list = flatten(list, {})
  for _, item in ipairs(list) do
    if math.type(item) ~= "integer" then fail("the attribute '%s' must be a list of integers", name) end
  end
  return list
end

---An attribute that has an integer for each of `count` dims.
---@param op opcost.Op
---@param name string
---@param count integer
---@param default integer? for each dim, if the attribute is left out
---@return integer[]
function operands.per_dim(op, name, count, default)
  local list = operands.integers(op, name)
  if #list == 0 and default then return shapes.filled(count, default) --[[@as integer[] ]] end
  if #list ~= count then fail("the attribute '%s' must have %d integers, got %d", name, count, #list) end
  return list
end

---The shape of an input. StableHLO has no tensors of unknown rank.
---@param op opcost.Op
---@param i integer
---@return integer[]
function operands.shape(op, i) return input(op, i).shape or fail("input %d has no rank", i) end

---The elements of an input, known or not, of which there must be `count`.
---@param op opcost.Op
---@param i integer
---@param count integer
---@return shapes.Element[]
function operands.elements(op, i, count)
  local list = values.elements(input(op, i))
  if not list or #list ~= count then fail("input %d must have %d elements", i, count) end
  return list --[[@as shapes.Element[] ]]
end

---The dims that some elements state.
---@param list shapes.Element[]
---@return integer[]
function operands.to_dims(list) return values.to_shape(list) --[[@as integer[] ]] end

---A result as the text declares it; an empty description if the op comes from no text.
---@param op opcost.Op
---@param i integer? 1 by default
---@return opcost.TensorSpec
function operands.declared(op, i)
  local types = op.attrs.result_types
  return tensors.plain(types and types[i or 1])
end

---A shape rule: the results are as the text declares them.
---@param op opcost.Op
---@return opcost.TensorSpec ...
function operands.as_declared(op)
  local results = {}
  for i = 1, op.output_count do results[i] = operands.declared(op, i) end
  return table.unpack(results)
end

---A result of the declared dtype, or else of the first input's.
---@param op opcost.Op
---@param shape shapes.Shape
---@param i integer? the result, and the input; 1 by default
---@return opcost.TensorSpec
function operands.typed(op, shape, i)
  return { dtype = operands.declared(op, i).dtype or input(op, i or 1).dtype, shape = shape }
end

---A result of the first input's dtype.
---@param op opcost.Op
---@param shape shapes.Shape
---@param value shapes.Value
---@return opcost.TensorSpec
function operands.like(op, shape, value) return { dtype = input(op, 1).dtype, shape = shape, value = value } end

---The shape that an input states for a result, completed from the declared one.
---@param op opcost.Op
---@param i integer the input
---@param result integer? 1 by default
---@return shapes.Shape
function operands.stated_shape(op, i, result)
  return shapes.hinted(values.to_shape(values.elements(input(op, i))), operands.declared(op, result).shape)
end

---The dims at some axes.
---@param shape integer[]
---@param axes integer[]
---@return integer[]
function operands.at(shape, axes)
  local picked = {}
  for i, axis in ipairs(axes) do picked[i] = shape[shapes.axis(axis, #shape)] end
  return picked
end

---The dims at all the other axes.
---@param shape integer[]
---@param axes integer[]
---@return integer[]
function operands.without(shape, axes)
  local left_out, kept = shapes.axis_set(axes, #shape), {}
  for position, dim in ipairs(shape) do
    if not left_out[position] then kept[#kept + 1] = dim end
  end
  return kept
end

return operands
