-- Between shapes and the values that carry them. An element of a value is a number, or { dim = d } if unknown.
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")

local values = {}

---@alias shapes.Element number|{ dim: integer }
---@alias shapes.Value shapes.Element[]?

values.UNKNOWN = { dim = -1 }
values.LIMIT = 1024 -- elements; the core's OC_MAX_INDEX_VALUES

---The number of elements, if a value of that shape is small enough to follow.
---@param shape shapes.Shape
---@return integer?
function values.count(shape)
  if not shape then return nil end
  local count = 1
  for i = 1, #shape do
    local dim = shape[i]
    if dim < 0 or dim > values.LIMIT then return nil end
    count = count * dim
    if count > values.LIMIT then return nil end
  end
  return count
end

---The tensor's value, if any of it is known and it fits the shape.
---@param tensor opcost.Tensor?
---@return shapes.Value
function values.of(tensor)
  if not tensor then return nil end
  local value = tensor.partial
  if value and #value == values.count(tensor.shape) then return value end
  return nil
end

---Whether any element of any of the tensors is known.
---@param tensors opcost.Tensor[]
---@return boolean
function values.any_known(tensors)
  for _, tensor in ipairs(tensors) do
    if tensor.partial then return true end
  end
  return false
end

---The tensor's elements, known or not; nil if even their number is unknown, or too large.
---@param tensor opcost.Tensor
---@return shapes.Value
function values.elements(tensor)
  local value = values.of(tensor)
  if value then return value end
  local count = values.count(tensor.shape)
  if not count then return nil end
  local unknowns = {}
  for i = 1, count do
    unknowns[i] = values.UNKNOWN
  end
  return unknowns
end

---The one element of a scalar, known or not.
---@param tensor opcost.Tensor
---@return shapes.Element
function values.scalar(tensor)
  local value = tensor.partial
  if value and #value == 1 then return value[1] end
  return values.UNKNOWN
end

---The element, if it is known.
---@param element shapes.Element?
---@return number?
function values.known(element) return type(element) == "number" and element or nil end

---@param dim integer
---@return shapes.Element
function values.from_dim(dim) return dim >= 0 and dim or { dim = dim } end

---The dim that an element states. A negative one is an error, unless `lenient` makes it unknown.
---@param element shapes.Element
---@param lenient boolean?
---@return integer
function values.to_dim(element, lenient)
  if type(element) == "table" then return element.dim end
  local dim = math.tointeger(element)
  if dim and dim >= 0 then return dim end
  if dim and lenient then return -1 end
  return fail("%s is not a possible size", element)
end

---@param shape shapes.Shape
---@return shapes.Value
function values.from_shape(shape)
  if not shape then return nil end
  local value = {}
  for i, dim in ipairs(shape) do
    value[i] = values.from_dim(dim)
  end
  return value
end

---The shape that a list of elements states.
---@param value shapes.Value
---@param lenient boolean? a negative element is an unknown dim
---@return shapes.Shape
function values.to_shape(value, lenient)
  local shape = shapes.filled(value and #value)
  for i, element in ipairs(value or {}) do
    shape[i] = values.to_dim(element, lenient)
  end
  return shape
end

---What holds for a tensor that has either value.
---@param a shapes.Value
---@param b shapes.Value
---@return shapes.Value
function values.relax(a, b)
  if not (a and b) or #a ~= #b then return nil end
  local relaxed = {}
  local any_same = false
  for i, x in ipairs(a) do
    if values.same(x, b[i]) then
      relaxed[i] = x
      any_same = true
    else
      relaxed[i] = values.UNKNOWN
    end
  end
  if not any_same then return nil end
  return relaxed
end

---Whether two elements are certain to be equal.
---@param x shapes.Element
---@param y shapes.Element
---@return boolean
function values.same(x, y)
  if type(x) ~= "table" or type(y) ~= "table" then return x == y end
  local is_variable = x.dim < -1
  return is_variable and x.dim == y.dim
end

return values
