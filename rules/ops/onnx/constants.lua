-- Constants, and tensors that are made from a shape or a few numbers.
local attribute = require("ops.onnx.common.attribute")
local constants = require("ops.constants")
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local free = require("families.free")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, shape_of = operands.input, operands.shape_of

-- The attributes in which a Constant may have a plain value: one element, or a list.
local PLAIN_VALUES = {
  { one = "value_int", list = "value_ints", dtype = "int64" },
  { one = "value_float", list = "value_floats", dtype = "float32" },
  { one = "value_string", list = "value_strings", dtype = "string" },
}

---@param op opcost.Op
---@param kind { one: string, list: string, dtype: string }
---@return opcost.TensorSpec?
local function plain_constant(op, kind)
  local one = op.attrs[kind.one]
  local list = attribute.list(op, kind.list, attribute.OPTIONAL)
  if not (one or list) then return nil end
  local result = { dtype = kind.dtype, shape = list and { #list } or {} }
  if kind.dtype ~= "string" then result.value = list or { one } end
  return result
end

rules:op("Constant", {
  shape = function(op)
    local tensor = attribute.tensor(op, "value", attribute.OPTIONAL)
      or attribute.tensor(op, "sparse_value", attribute.OPTIONAL)
    if tensor then return tensor:copy() end
    for _, kind in ipairs(PLAIN_VALUES) do
      local result = plain_constant(op, kind)
      if result then return result end
    end
    fail("the constant has no value")
  end,
  cost = constants.cost,
})

rules:op("ConstantOfShape", {
  shape = function(op)
    local filling = attribute.tensor(op, "value", attribute.OPTIONAL)
    local result = { dtype = filling and filling.dtype or "float32", shape = operands.sizes(op, 1) }
    if values.count(result.shape) then
      local element = filling and values.scalar(filling) or 0.0
      result.value = require("shapes.fold").fill(element, result.shape)
    end
    return result
  end,
  -- With a stored shape the result never changes, which is how a file can have weights without holding them.
  cost = function(op)
    if input(op, 1).weight then return free.constant() end
    return copy.fill(op)
  end,
})

---How many dims lie before an axis, which may be out of range.
---@param axis integer
---@param rank integer
---@return integer
local function dims_before(axis, rank)
  if axis < 0 then axis = axis + rank end
  return math.max(0, math.min(rank, axis))
end

rules:op("Shape", {
  shape = function(op)
    local shape = shape_of(op, 1)
    if not shape then return { dtype = "int64", shape = { -1 } } end
    local first = dims_before(attribute.integer(op, "start", 0), #shape) + 1
    local last = dims_before(attribute.integer(op, "end", #shape), #shape)
    local value = values.from_shape(shapes.sub(shape, first, last))
    return { dtype = "int64", shape = { #value }, value = value }
  end,
  cost = free.shape,
})

rules:op("Size", {
  shape = function(op)
    local size = dims.product(shape_of(op, 1))
    return { dtype = "int64", shape = {}, value = { values.from_dim(size) } }
  end,
  cost = free.shape,
})

rules:op({ "Range", "com.microsoft:Range" }, {
  shape = function(op)
    local dtype = input(op, 1).dtype
    local start, limit = operands.scalar(op, 1), operands.scalar(op, 2)
    local delta = op:input(3) and operands.scalar(op, 3) or 1
    local length = require("shapes.slices").range_length(start, limit, delta)
    local value = require("shapes.fold").range(start, delta, length, dtype)
    return { dtype = dtype, shape = { length }, value = value }
  end,
  cost = copy.fill,
})

return rules
