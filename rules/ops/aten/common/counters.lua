-- Shape rules that follow single integers and booleans, so that a loop's counter gives its trips. Every other result
-- is left as the file records it.
local arguments = require("ops.aten.common.arguments")
local elements = require("shapes.elements")
local tensors = require("shapes.tensors")
local UNKNOWN = require("shapes.values").UNKNOWN

local counters = {}

local DTYPES = { int32 = true, int64 = true, bool = true }

---@param dtype string?
---@param shape shapes.Shape
---@param element shapes.Element?
---@return opcost.TensorSpec?
local function single(dtype, shape, element)
  if not (DTYPES[dtype] and math.type(element) == "integer") then return nil end
  return { dtype = dtype, shape = shape, value = { element } }
end

---@param tensor opcost.Tensor?
---@return number?
local function value_of(tensor)
  return tensor and DTYPES[tensor.dtype] and tensors.number(tensor) or nil
end

---@param tensor opcost.Tensor
---@return boolean
local function is_single(tensor) return tensor.known and tensor.elements == 1 end

---A tensor of the argument `size` that is filled with a number.
---@param element integer? by default the argument `fill_value` or `s`
---@return fun(op: opcost.Op): opcost.TensorSpec?
function counters.filled(element)
  return function(op)
    local size = op.attrs.size or {}
    local value = element or op.attrs.fill_value or op.attrs.s
    local first = op:input(1)
    local dtype = op.attrs.dtype or (first and first.dtype)
    if op.type == "full" and not dtype then dtype = "int64" end -- as its number is, if that is whole
    if type(size) ~= "table" or #size > 1 or (size[1] or 1) ~= 1 then return nil end
    return single(dtype, size, value)
  end
end

---@param op opcost.Op
---@return opcost.TensorSpec?
function counters.copied(op)
  local x = op:input(1)
  if not x or #op.inputs > 1 then return nil end
  local converts = op.attrs.dtype and op.attrs.dtype ~= x.dtype
  if converts then return nil end
  return single(x.dtype, x.shape, value_of(x))
end

---A function of `self` and `other`.
---@param name string an operation of `shapes.elements`
---@param dtype string? of the result; that of `self` by default
---@return fun(op: opcost.Op): opcost.TensorSpec?
function counters.binary(name, dtype)
  return function(op)
    local x, y = op:input(1), arguments.optional(op, "other")
    if not (x and DTYPES[x.dtype] and is_single(x)) then return nil end
    if y and not is_single(y) then return nil end
    if (op.attrs.alpha or 1) ~= 1 then return nil end
    local other = op.attrs.other or value_of(y)
    if math.type(other) ~= "integer" then other = UNKNOWN end
    local shape = y and y.rank > x.rank and y.shape or x.shape
    local result = elements[name](value_of(x) or UNKNOWN, other)
    return single(dtype or x.dtype, shape, result)
  end
end

return counters
