-- The elements of tensor lists and tensor arrays. See handles.lua for how a handle describes them.
local counted = require("families.operands")
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local input, output = operands.input, operands.output

local list_items = {}

---What describes a list's elements once an item is among them.
---@param before opcost.TensorSpec
---@param item opcost.TensorSpec
---@return opcost.TensorSpec
function list_items.including(before, item)
  if not tensors.is_unwritten(before) then return tensors.relax(before, item) end
  item.shape = shapes.hinted(item.shape, before.shape)
  return item
end

---One row of an input: all but its first dim.
---@param op opcost.Op
---@param i integer
---@return opcost.TensorSpec
function list_items.row(op, i)
  local shape = operands.at_least(op, i, 1)
  return { dtype = input(op, i).dtype, shape = shapes.sub(shape, 2) }
end

---One part of an input that is cut along its first dim.
---@param op opcost.Op
---@param i integer
---@return opcost.TensorSpec
function list_items.part(op, i)
  local shape = operands.at_least(op, i, 1)
  return { dtype = input(op, i).dtype, shape = shapes.with(shape, 1, -1) }
end

---@param item opcost.TensorSpec
---@param count integer
---@return opcost.TensorSpec
function list_items.stacked(item, count) return { dtype = item.dtype, shape = shapes.join({ count }, item.shape) } end

---The elements end to end along their first dim, and the length of each.
---@param item opcost.TensorSpec
---@param length shapes.Element
---@return opcost.TensorSpec
---@return opcost.TensorSpec
function list_items.joined(item, length)
  local count = values.to_dim(length, true)
  local shape = shapes.at_least(item.shape, 1, "an element")
  if shape then shape = shapes.with(shape, 1, dims.multiply(shape[1], count)) end
  return { dtype = item.dtype, shape = shape }, { dtype = "int64", shape = { count } }
end

---The length of the list in the first input.
---@param op opcost.Op
---@return opcost.TensorSpec
function list_items.length(op) return { dtype = "int32", shape = {}, value = { operands.scalar(op, 1) } } end

---A copy between one tensor and the elements of a list.
---@param kind string
---@param whole opcost.Tensor
---@return opcost.Work
local function through_list(kind, whole)
  local rows = counted.dims(whole, 1)[1]
  return {
    family = "copy",
    geometry = { kind = kind, axis = 0, parts = rows, elements = whole.elements },
    read = whole.bytes,
    written = whole.bytes,
    output_bytes = whole.bytes,
  }
end

---The cost of joining the elements into the op's result.
---@param op opcost.Op
---@return opcost.Work
function list_items.stack_cost(op) return through_list("concat", output(op)) end

---The cost of cutting a tensor into elements.
---@param whole opcost.Tensor
---@return opcost.Work
function list_items.unstacking(whole) return through_list("split", whole) end

---The cost rule of an op that so cuts an input.
---@param i integer
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
function list_items.unstack_cost(i)
  return function(op) return list_items.unstacking(input(op, i)) end
end

return list_items
