-- Computes small, partly known values. Each function returns a flat value, or nil if nothing is known of it.
-- Axes are as models count them, and the operands' shapes are already known to agree.
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local fold = {}

---How far apart neighbours along each dim lie; 0 along a dim of 1, which makes it broadcast.
---@param shape integer[]
---@param rank integer? of a longer shape with which this one is aligned on the right
---@return integer[]
local function strides_of(shape, rank)
  rank = rank or #shape
  local strides = {}
  local stride = 1
  for i = rank, 1, -1 do
    local dim = shape[i - rank + #shape] or 1
    strides[i] = dim == 1 and 0 or stride
    stride = stride * dim
  end
  return strides
end

---The place in a flat value of each element of a strided view of it.
---@param shape integer[] of the view
---@param strides integer[]
---@param offset integer?
---@return integer[]
local function places(shape, strides, offset)
  local list = { 1 + (offset or 0) }
  for i, dim in ipairs(shape) do
    local longer = {}
    for _, place in ipairs(list) do
      for step = 0, dim - 1 do
        longer[#longer + 1] = place + step * strides[i]
      end
    end
    list = longer
  end
  return list
end

---@param value shapes.Element[]
---@param shape integer[] of the view
---@param strides integer[]
---@param offset integer?
---@return shapes.Element[]
local function view(value, shape, strides, offset)
  local result = {}
  for i, place in ipairs(places(shape, strides, offset)) do
    result[i] = value[place]
  end
  return result
end

---The tensor's elements, known or not, broadcast to a shape.
---@param tensor opcost.Tensor
---@param shape shapes.Shape
---@return shapes.Value
function fold.broadcast(tensor, shape)
  local count = values.count(shape)
  local value = count and values.elements(tensor)
  if not value or #value == count then return value end
  ---@cast shape integer[]
  return view(value, shape, strides_of(tensor.shape, #shape))
end

---@param tensors opcost.Tensor[]
---@return shapes.Element[]? # the one element that each tensor has throughout, if it is a scalar or wholly unknown
local function uniform_elements(tensors)
  local uniform = {}
  for i, tensor in ipairs(tensors) do
    local count = values.count(tensor.shape)
    if not count or (count ~= 1 and tensor.partial) then return nil end
    uniform[i] = values.scalar(tensor)
  end
  return uniform
end

---Applies an operation of `shapes.elements` to one to three tensors, broadcast to the result's shape.
---@param operation shapes.Operation
---@param tensors opcost.Tensor[]
---@param shape shapes.Shape
---@param dtype string of the result
---@return shapes.Value
function fold.map(operation, tensors, shape, dtype)
  if not values.any_known(tensors) then return nil end
  local uniform = uniform_elements(tensors)
  if uniform then return fold.fill(elements.cast(operation(table.unpack(uniform)), dtype), shape) end

  local operands = { {}, {}, {} }
  for i, tensor in ipairs(tensors) do
    operands[i] = fold.broadcast(tensor, shape)
    if not operands[i] then return nil end
  end
  local first, second, third = table.unpack(operands)
  local result = {}
  for i, x in ipairs(first) do
    result[i] = elements.cast(operation(x, second[i], third[i]), dtype)
  end
  return result
end

---@param tensor opcost.Tensor
---@param dtype string
---@return shapes.Value
function fold.cast(tensor, dtype)
  local value = values.of(tensor)
  for i, x in ipairs(value or {}) do
    value[i] = elements.cast(x, dtype)
  end
  return value
end

---@param element shapes.Element
---@param shape shapes.Shape
---@return shapes.Value
function fold.fill(element, shape)
  local count = values.count(shape)
  if not count or element == values.UNKNOWN then return nil end
  local result = {}
  for i = 1, count do
    result[i] = element
  end
  return result
end

---@param start shapes.Element
---@param delta shapes.Element
---@param length integer a dim
---@param dtype string
---@return shapes.Value
function fold.range(start, delta, length, dtype)
  if type(start) == "table" or type(delta) == "table" or not values.count { length } then return nil end
  local result = {}
  for i = 1, length do
    result[i] = elements.cast(start + (i - 1) * delta, dtype)
  end
  return result
end

---The index, from 0, that an element names along a dim; nil if it is unknown.
---@param element shapes.Element
---@param dim integer
---@return number?
local function index_along(element, dim)
  local index = values.known(element)
  if not index then return nil end
  if index < -dim or index >= dim then fail("index %s is out of range for a dim of %d", index, dim) end
  return index % dim
end

---@param tensor opcost.Tensor
---@param indices opcost.Tensor they may count from the end
---@param axis integer
---@return shapes.Value
function fold.gather(tensor, indices, axis)
  local value, shape = values.of(tensor), tensor.shape
  if not (value and shape) then return nil end
  local picks = values.of(indices)
  if not picks then return nil end
  local position = shapes.axis(axis, #shape)
  local outer = dims.product(shape, 1, position - 1)
  local dim = shape[position]
  local inner = dims.product(shape, position + 1)
  if not values.count { outer, #picks, inner } then return nil end

  local result = {}
  for block = 0, outer - 1 do
    for _, pick in ipairs(picks) do
      local index = index_along(pick, dim)
      local row_start = index and (block * dim + index) * inner
      for i = 1, inner do
        result[#result + 1] = row_start and value[row_start + i] or values.UNKNOWN
      end
    end
  end
  return result
end

---@param tensor opcost.Tensor
---@param cuts table<integer, shapes.Slice> by position; a dim with none is kept whole
---@return shapes.Value
function fold.slice(tensor, cuts)
  local value, shape = values.of(tensor), tensor.shape
  if not (value and shape) then return nil end
  local strides = strides_of(shape)
  local offset = 0
  for i = 1, #shape do
    local cut = cuts[i]
    if cut then
      if not cut.first then return nil end
      offset = offset + cut.first * strides[i]
      shape[i] = cut.count
      strides[i] = strides[i] * cut.step
    end
  end
  return view(value, shape, strides, offset)
end

---Also stacks, where `shape` has one dim more than the tensors.
---@param tensors opcost.Tensor[]
---@param axis integer
---@param shape shapes.Shape of the result
---@return shapes.Value
function fold.concat(tensors, axis, shape)
  if not (shape and values.count(shape) and values.any_known(tensors)) then return nil end
  local outer = dims.product(shape, 1, shapes.axis(axis, #shape) - 1)
  local parts = {}
  for i, tensor in ipairs(tensors) do
    parts[i] = values.elements(tensor)
    if not parts[i] then return nil end
  end
  local result = {}
  for block = 0, outer - 1 do
    for _, part in ipairs(parts) do
      local length = #part // outer
      local start = block * length
      table.move(part, start + 1, start + length, #result + 1, result)
    end
  end
  return result
end

---@param tensor opcost.Tensor
---@param permutation integer[]? by default, the axes in reverse
---@return shapes.Value
function fold.transpose(tensor, permutation)
  local value, shape = values.of(tensor), tensor.shape
  if not (value and shape) then return nil end
  local strides = strides_of(shape)
  local new_shape, new_strides = {}, {}
  for i = 1, #shape do
    local position = #shape + 1 - i
    if permutation then position = shapes.axis(permutation[i], #shape) end
    new_shape[i] = shape[position]
    new_strides[i] = strides[position]
  end
  return view(value, new_shape, new_strides)
end

---@param tensor opcost.Tensor
---@param repeats shapes.Shape
---@return shapes.Value
function fold.tile(tensor, repeats)
  local value, shape = values.of(tensor), tensor.shape
  if not (value and shape and repeats) then return nil end
  -- Each dim is seen as two: its repeats, which step nowhere, and then itself.
  local wide_shape, wide_strides = {}, {}
  for i, stride in ipairs(strides_of(shape)) do
    wide_shape[2 * i - 1], wide_strides[2 * i - 1] = repeats[i], 0
    wide_shape[2 * i], wide_strides[2 * i] = shape[i], stride
  end
  if not values.count(wide_shape) then return nil end
  return view(value, wide_shape, wide_strides)
end

---@param operation shapes.Operation
---@param tensor opcost.Tensor
---@param axes integer[]? by default, all
---@param empty shapes.Element? what no elements reduce to
---@return shapes.Value
function fold.reduce(operation, tensor, axes, empty)
  local value, shape = values.elements(tensor), tensor.shape
  if not (value and shape) then return nil end
  if #value > 0 and not tensor.partial then return nil end
  local chosen = axes and shapes.axis_set(axes, #shape)
  local result_shape = {}
  for i, dim in ipairs(shape) do
    local is_reduced = not chosen or chosen[i]
    result_shape[i] = is_reduced and 1 or dim
  end
  if #value == 0 then return fold.fill(empty or values.UNKNOWN, result_shape) end

  local dtype = tensor.dtype
  local result = {}
  for i, place in ipairs(places(shape, strides_of(result_shape))) do
    local so_far = result[place]
    if so_far then
      result[place] = elements.cast(operation(so_far, value[i]), dtype)
    else
      result[place] = value[i]
    end
  end
  return result
end

return fold
