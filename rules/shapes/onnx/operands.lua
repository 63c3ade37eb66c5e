-- Reads an ONNX node's inputs and attributes, and says so where one is missing or of the wrong kind.
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

---@class onnx.Operands: shapes.Operands
local operands = setmetatable({}, { __index = require("shapes.operands") })

-- By number in TensorProto.DataType.
local DTYPES = {
  "float32", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool", "float16", "float64", "uint32",
  "uint64", "complex64", "complex128", "bfloat16", "float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz",
  "uint4", "int4", "float4e2m1", "float8e8m0", "uint2", "int2", "float6e2m3", "float6e3m2",
}

---The shape of an input; with a `rank`, it must have that rank.
---@param op opcost.Op
---@param i integer
---@param rank integer?
---@return integer[]
---@overload fun(op: opcost.Op, i: integer): shapes.Shape
function operands.shape(op, i, rank)
  local shape = operands.input(op, i).shape
  return rank and shapes.ranked(shape, rank, "input " .. i) or shape
end

---A result with the dtype of an input (by default, the first) and another shape.
---@param op opcost.Op
---@param shape shapes.Shape
---@param i integer?
---@return opcost.TensorSpec
function operands.like(op, shape, i) return { dtype = operands.input(op, i or 1).dtype, shape = shape } end

---Makes the reader of one kind of attribute, which is required unless it is given a default.
---@param kind string for messages
---@param fits fun(attribute: any): boolean
---@return fun(op: opcost.Op, name: string, default: any?): any
local function reader(kind, fits)
  return function(op, name, default)
    local attribute = op.attrs[name]
    if attribute == nil and default == nil then return operands.attr(op, name) end
    if attribute == nil then return default end
    if not fits(attribute) then fail("the attribute '%s' must be %s", name, kind) end
    return attribute
  end
end

---@param x any
---@return boolean
local function is_integer(x) return math.type(x) == "integer" end

---@param x any
---@return boolean
local function is_number(x) return type(x) == "number" end

---@param fits fun(item: any): boolean
---@return fun(attribute: any): boolean
local function list_of(fits)
  return function(list)
    if type(list) ~= "table" then return false end
    for _, item in ipairs(list) do
      if not fits(item) then return false end
    end
    return true
  end
end

operands.integer = reader("an integer", is_integer)
operands.count = reader("a positive integer", function(x) return is_integer(x) and x > 0 end)
operands.number = reader("a number", is_number)
operands.integers = reader("a list of integers", list_of(is_integer))
operands.numbers = reader("a list of numbers", list_of(is_number))
operands.list = reader("a list", function(x) return type(x) == "table" end)
operands.text = reader("a string", function(x) return type(x) == "string" end)
operands.tensor = reader("a tensor", function(x) return type(x) == "userdata" end)
operands.graph = reader("a graph", function(x) return type(x) == "userdata" or type(x) == "table" and not x[1] end)

---@param op opcost.Op
---@param name string
---@param default integer? 0 if not given
---@return boolean
function operands.flag(op, name, default) return operands.integer(op, name, default or 0) ~= 0 end

---The dtype that an attribute names; ONNX writes 0 for none.
---@param op opcost.Op
---@param name string
---@param default string?
---@return string
function operands.dtype(op, name, default)
  local attribute = op.attrs[name]
  if type(attribute) == "string" then return attribute end
  local number = operands.integer(op, name, default and 0)
  return DTYPES[number] or number == 0 and default or "unknown"
end

---The shape that an input's value states.
---@param op opcost.Op
---@param i integer
---@return shapes.Shape
function operands.sizes(op, i) return values.to_shape(operands.elements(op, i)) end

---A list that old opsets give as an attribute and new ones as an input. Its elements may be unknown.
---@param op opcost.Op
---@param name string
---@param i integer
---@return shapes.Value list nil if it is not given, or if even its length is unknown
---@return boolean given
function operands.moved(op, name, i)
  local input = op:input(i)
  if input then return values.elements(input), true end
  local list = operands.integers(op, name, false) or nil
  return list, list ~= nil
end

---The list, if every element of it is known.
---@param list shapes.Value
---@return number[]?
function operands.known(list)
  for _, element in ipairs(list or {}) do
    if type(element) == "table" then return nil end
  end
  return list
end

return operands
