-- Sequences and optionals. Each holds one tensor for each element, or one that describes them all.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

local MAX_LISTED = 256 -- elements that are described one by one; an insertion copies the list

---@param held shapes.Tensor[]?
---@param length integer a dim
---@return opcost.TensorSpec
local function sequence(held, length)
  if held and #held > MAX_LISTED then held = { tensors.relax_all(held) } end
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
  local length, held, list = length_of(handle), handle.holds or {}, {}
  if length < 0 or length > MAX_LISTED then return nil end
  for i = 1, length do
    list[i] = #held == length and held[i] or any_element(handle)
  end
  return list
end

---The place, from 1, that an optional input names in a list; by default the last. Nil if it is not known.
---@param op opcost.Op
---@param i integer
---@param length integer
---@param spare integer 1 if the place after the end is allowed
---@return integer?
local function place(op, i, length, spare)
  local index = not op:input(i) and length - 1 + spare or values.known(operands.scalar(op, i))
  if not index then return nil end
  if index < -length or index >= length + spare then fail("position %s is outside a sequence of %d", index, length) end
  return values.to_dim(index < 0 and index + length or index) + 1
end

rules:shape("SequenceEmpty", function(op)
  return sequence({ { dtype = operands.dtype(op, "dtype", "float32") } }, 0)
end)

rules:shape("SequenceConstruct", function(op)
  local held = {}
  for i, tensor in ipairs(operands.inputs(op)) do
    held[i] = tensor:copy()
  end
  return sequence(held, #held)
end)

rules:shape("SequenceLength", function(op)
  return { dtype = "int64", shape = {}, value = { values.scalar(input(op, 1)) } }
end)

rules:shape("SequenceAt", function(op)
  local list = each_element(input(op, 1))
  local at = list and input(op, 2) and place(op, 2, #list, 0)
  return list and at and tensors.plain(list[at]) or any_element(input(op, 1))
end)

rules:shape("SequenceInsert", function(op)
  local handle, new = input(op, 1), input(op, 2):copy()
  local list = each_element(handle)
  local at = list and place(op, 3, #list, 1)
  if not (list and at) then
    local length = length_of(handle)
    return sequence({ length == 0 and new or tensors.relax(any_element(handle), new) }, dims.add(length, 1))
  end
  table.insert(list, at, new)
  return sequence(list, #list)
end)

rules:shape("SequenceErase", function(op)
  local handle = input(op, 1)
  local list = each_element(handle)
  local at = list and place(op, 2, #list, 0)
  if not (list and at and #list > 1) then return sequence({ any_element(handle) }, dims.grow(length_of(handle), -1)) end
  table.remove(list, at)
  return sequence(list, #list)
end)

---@param x opcost.Tensor
---@param position integer
---@param lengths integer[]
---@return opcost.TensorSpec
local function parts(x, position, lengths)
  local held = {}
  for i, length in ipairs(lengths) do
    held[i] = { dtype = x.dtype, shape = shapes.with(x.shape, position, length) }
  end
  return sequence(held, #held)
end

---Cuts a dim into chunks of one size, and a last one of what is left.
---@param x opcost.Tensor
---@param position integer
---@param size integer a dim
---@return opcost.TensorSpec
local function chunks(x, position, size)
  local dim = x.shape[position]
  local count = dims.ceil_divide(dim, size)
  local even = size == 1 or (count >= 0 and dim % size == 0)
  if even or count < 0 or count > MAX_LISTED then
    return sequence(parts(x, position, { even and size or -1 }).holds, count)
  end
  local lengths = {}
  for i = 1, count do
    lengths[i] = math.min(size, dim - (i - 1) * size)
  end
  return parts(x, position, lengths)
end

rules:shape("SplitToSequence", function(op)
  local x, split, axis = input(op, 1), op:input(2), operands.integer(op, "axis", 0)
  if not x.rank then return sequence({ { dtype = x.dtype } }, -1) end
  local position = shapes.axis(axis, x.rank)
  if not split then
    local shape = layout.reduce(x.shape, { axis }, operands.flag(op, "keepdims", 1))
    return sequence({ { dtype = x.dtype, shape = shape } }, x.shape[position])
  end
  if split.rank == 0 then return chunks(x, position, operands.dim(op, 2)) end
  local lengths = values.elements(split)
  if not lengths then return chunks(x, position, -1) end
  for i, length in ipairs(lengths) do
    lengths[i] = values.to_dim(length)
  end
  return parts(x, position, lengths --[[@as integer[] ]])
end)

rules:shape("ConcatFromSequence", function(op)
  local handle, axis = input(op, 1), operands.integer(op, "axis")
  local element, list, length = any_element(handle), each_element(handle), length_of(handle)
  local shape = element.shape
  if operands.flag(op, "new_axis") then
    shape = layout.unsqueeze(shape, { axis }, length)
  elseif list then
    shape = layout.concat(list, axis)
  elseif shape then
    local position = shapes.axis(axis, #shape)
    shape = shapes.with(shape, position, dims.multiply(shape[position], length))
  end
  return { dtype = element.dtype, shape = shape }
end)

rules:shape("Optional", function(op)
  local x = op:input(1)
  local held = x and x:copy() or operands.tensor(op, "type", false)
  return { dtype = "optional", shape = {}, value = { x and 1 or 0 }, holds = held and { held } or nil }
end)

-- From opset 18 these take a plain tensor or sequence too, which is always there.
rules:shape("OptionalHasElement", function(op)
  local x = op:input(1)
  local maybe = x and (x.dtype == "optional" or x.dtype == "unknown")
  return { dtype = "bool", shape = {}, value = { maybe and operands.scalar(op, 1) or x and 1 or 0 } }
end)

rules:shape("OptionalGetElement", function(op)
  local x = input(op, 1)
  return x.dtype == "optional" and any_element(x) or x:copy()
end)

return rules
