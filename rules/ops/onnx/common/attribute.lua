-- Reads an ONNX node's attributes, and says so where one is missing or of the wrong kind.
-- An attribute is required unless the reader is given a default. `attribute.OPTIONAL` makes a missing one nil.
local fail = require("shapes.fail")
local required = require("shapes.operands").attr
local number_type, type = math.type, type

local attribute = {}

local OPTIONAL = {}
attribute.OPTIONAL = OPTIONAL

-- By number in TensorProto.DataType.
local DTYPES = {
  "float32", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool", "float16", "float64", "uint32",
  "uint64", "complex64", "complex128", "bfloat16", "float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz",
  "uint4", "int4", "float4e2m1", "float8e8m0", "uint2", "int2", "float6e2m3", "float6e3m2",
}
local UNDEFINED_DTYPE = 0

---Makes the reader of one kind of attribute.
---@param kind string for messages
---@param fits fun(value: any): boolean
---@return fun(op: opcost.Op, name: string, default: any?): any
local function reader(kind, fits)
  return function(op, name, default)
    local value = op.attrs[name]
    if value ~= nil then
      if not fits(value) then fail("the attribute '%s' must be %s", name, kind) end
      return value
    end
    if default == nil then return required(op, name) end
    if default == OPTIONAL then return nil end
    return default
  end
end

---@param x any
---@return boolean
local function is_integer(x) return number_type(x) == "integer" end

---@param x any
---@return boolean
local function is_number(x) return type(x) == "number" end

---@param list any
---@return boolean
local function are_integers(list)
  if type(list) ~= "table" then return false end
  for i = 1, #list do
    if number_type(list[i]) ~= "integer" then return false end
  end
  return true
end

---@param list any
---@return boolean
local function are_numbers(list)
  if type(list) ~= "table" then return false end
  for i = 1, #list do
    if not number_type(list[i]) then return false end
  end
  return true
end

---@param x any
---@return boolean
local function is_graph(x)
  if type(x) == "table" then return x[1] == nil end
  return type(x) == "userdata"
end

attribute.integer = reader("an integer", is_integer)
attribute.count = reader("a positive integer", function(x) return is_integer(x) and x > 0 end)
attribute.number = reader("a number", is_number)
attribute.integers = reader("a list of integers", are_integers)
attribute.numbers = reader("a list of numbers", are_numbers)
attribute.list = reader("a list", function(x) return type(x) == "table" end)
attribute.text = reader("a string", function(x) return type(x) == "string" end)
attribute.tensor = reader("a tensor", function(x) return type(x) == "userdata" end)
attribute.graph = reader("a graph", is_graph)

---An integer that stands for true or false. An op record may write it as a boolean or a float.
---@param op opcost.Op
---@param name string
---@param default boolean? false if not given
---@return boolean
function attribute.flag(op, name, default)
  local value = op.attrs[name]
  if value == nil then return default == true end
  if type(value) == "boolean" then return value end
  if not is_number(value) or value % 1 ~= 0 then fail("the attribute '%s' must be an integer", name) end
  return value ~= 0
end

---The dtype that an attribute names.
---@param op opcost.Op
---@param name string
---@param default string?
---@return string
function attribute.dtype(op, name, default)
  local value = op.attrs[name]
  if type(value) == "string" then return value end
  if default and (value == nil or value == UNDEFINED_DTYPE) then return default end
  return DTYPES[attribute.integer(op, name)] or "unknown"
end

return attribute
