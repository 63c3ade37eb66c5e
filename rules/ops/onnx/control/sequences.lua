-- Sequences. Adding a tensor to one takes memory but no time. Its value is its length, and it holds a description of
-- each element or one that fits them all.
local attribute = require("ops.onnx.common.attribute")
local containers = require("families.containers")
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local free = require("families.free")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, output, like = operands.input, operands.output, operands.like

local MAX_LISTED = 256 -- elements that are described one by one; an insertion copies the list

---@param held shapes.Tensor[]
---@param length integer a dim
---@return opcost.TensorSpec
local function sequence(held, length)
  if #held > MAX_LISTED then held = { tensors.relax_all(held) } end
  return { dtype = "sequence", shape = {}, value = { values.from_dim(length) }, holds = held }
end

---@param handle opcost.Tensor
---@return integer
local function length_of(handle) return values.to_dim(values.scalar(handle)) end

---One description for all the elements.
---@param handle opcost.Tensor
---@return opcost.TensorSpec
local function any_element(handle) return tensors.relax_all(handle.holds or {}) end

---A description of each element, if there are few enough and their number is known.
---@param handle opcost.Tensor
---@return shapes.Tensor[]?
local function each_element(handle)
  local length = length_of(handle)
  if length < 0 or length > MAX_LISTED then return nil end
  local held = handle.holds or {}
  local list = {}
  for i = 1, length do
    list[i] = #held == length and held[i] or any_element(handle)
  end
  return list
end

---The place, from 1, that an input names in a list; nil if it is not known.
---@param position opcost.Tensor?
---@param length integer of the list
---@param last integer the last place that is allowed, which is also the default
---@return integer?
local function place_in(position, length, last)
  local index = last - 1 ---@type number?
  if position then index = values.known(values.scalar(position)) end
  if not index then return nil end
  if index < -length or index >= last then fail("position %s is outside a sequence of %d", index, length) end
  if index < 0 then index = index + length end
  return values.to_dim(index) + 1
end

rules:op("SequenceEmpty", {
  shape = function(op) return sequence({ { dtype = attribute.dtype(op, "dtype", "float32") } }, 0) end,
  cost = free.control,
})

rules:op("SequenceConstruct", {
  shape = function(op)
    local held = {}
    for i, tensor in ipairs(operands.inputs(op)) do
      held[i] = tensor:copy()
    end
    return sequence(held, #held)
  end,
  cost = containers.of_inputs,
})

rules:op("SequenceLength", {
  shape = function(op) return { dtype = "int64", shape = {}, value = { operands.scalar(op, 1) } } end,
  cost = free.control,
})

rules:op("SequenceAt", {
  shape = function(op)
    local handle = input(op, 1)
    local list = each_element(handle)
    local place = list and place_in(input(op, 2), #list, #list)
    if list and place then return tensors.plain(list[place]) end
    return any_element(handle)
  end,
  cost = free.control,
})

rules:op("SequenceInsert", {
  shape = function(op)
    local handle = input(op, 1)
    local new = input(op, 2):copy()
    local list = each_element(handle)
    local place = list and place_in(op:input(3), #list, #list + 1)
    if list and place then
      table.insert(list, place, new)
      return sequence(list, #list)
    end
    local length = length_of(handle)
    if length == 0 then return sequence({ new }, 1) end
    return sequence({ tensors.relax(any_element(handle), new) }, dims.add(length, 1))
  end,
  cost = function(op) return containers.store(free.control(), 1, input(op, 2), containers.contents(output(op))) end,
})

rules:op("SequenceErase", {
  shape = function(op)
    local handle = input(op, 1)
    local list = each_element(handle)
    local place = list and place_in(op:input(2), #list, #list)
    if list and place and #list > 1 then
      table.remove(list, place)
      return sequence(list, #list)
    end
    return sequence({ any_element(handle) }, dims.grow(length_of(handle), -1))
  end,
  cost = containers.update,
})

---@param x opcost.Tensor
---@param position integer
---@param lengths integer[]
---@return opcost.TensorSpec[]
local function parts(x, position, lengths)
  local held = {}
  for i, length in ipairs(lengths) do
    held[i] = { dtype = x.dtype, shape = shapes.with(x.shape, position, length) }
  end
  return held
end

---Cuts a dim into chunks of one size, and a last one of what is left.
---@param x opcost.Tensor
---@param position integer
---@param size integer a dim
---@return opcost.TensorSpec
local function chunks(x, position, size)
  local dim = x.shape[position]
  local count = dims.ceil_divide(dim, size)
  local all_equal = size == 1 or (count >= 0 and dim % size == 0)
  if all_equal then return sequence(parts(x, position, { size }), count) end
  if count < 0 or count > MAX_LISTED then return sequence(parts(x, position, { -1 }), count) end
  local lengths = {}
  for i = 1, count do
    lengths[i] = math.min(size, dim - (i - 1) * size)
  end
  return sequence(parts(x, position, lengths), count)
end

---@param op opcost.Op
---@return integer
local function axis_of(op) return attribute.integer(op, "axis", 0) end

---A copy between a whole tensor and the elements of a sequence, which has no size of its own.
---@param op opcost.Op
---@param kind "split"|"concat"
---@param whole opcost.Tensor
---@param handle opcost.Tensor
---@return opcost.Work
local function copy_through(op, kind, whole, handle)
  local length = handle.value
  local work = copy.along(op, kind, axis_of(op), length and length[1] or 1)
  if not work.geometry then return work end
  work.geometry.elements = whole.elements
  work.read = whole.bytes
  work.written = whole.bytes
  return work
end

rules:op("SplitToSequence", {
  shape = function(op)
    local x, split = input(op, 1), op:input(2)
    local axis = axis_of(op)
    if not x.rank then return sequence({ { dtype = x.dtype } }, -1) end
    local position = shapes.axis(axis, x.rank)
    if not split then
      local shape = layout.reduce(x.shape, { axis }, attribute.flag(op, "keepdims", true))
      return sequence({ like(op, shape) }, x.shape[position])
    end
    if split.rank == 0 then return chunks(x, position, operands.dim(op, 2)) end
    local stated = values.elements(split)
    if not stated then return chunks(x, position, -1) end
    local lengths = {}
    for i, length in ipairs(stated) do
      lengths[i] = values.to_dim(length)
    end
    return sequence(parts(x, position, lengths), #lengths)
  end,
  cost = function(op)
    local whole = input(op, 1)
    local work = copy_through(op, "split", whole, output(op))
    work.output_bytes = whole.bytes
    return work
  end,
})

rules:op("ConcatFromSequence", {
  shape = function(op)
    local handle = input(op, 1)
    local axis = attribute.integer(op, "axis")
    local element = any_element(handle)
    local list = each_element(handle)
    local shape = element.shape
    if attribute.flag(op, "new_axis") then
      shape = layout.unsqueeze(shape, { axis }, length_of(handle))
    elseif list then
      shape = layout.concat(list, axis)
    elseif shape then
      local position = shapes.axis(axis, #shape)
      shape = shapes.with(shape, position, dims.multiply(shape[position], length_of(handle)))
    end
    return { dtype = element.dtype, shape = shape }
  end,
  cost = function(op) return copy_through(op, "concat", output(op), input(op, 1)) end,
})

return rules
