-- Reads an ONNX node's inputs, and says so where one is missing or has the wrong rank.
local attribute = require("ops.onnx.common.attribute")
local measure = require("families.operands")
local shapes = require("shapes.shapes")
local shared = require("shapes.operands")
local values = require("shapes.values")

local input = shared.input

local operands = {
  input = input,
  inputs = shared.inputs,
  output = measure.output,
  scalar = shared.scalar,
  dim = shared.dim,
  elements = shared.elements,
}

---The shape rule of an op whose result has the dtype and shape of its first input.
operands.like_input = shared.same_as(1)

---The shape of an input. With a `rank`, it must have that rank.
---@param op opcost.Op
---@param i integer
---@param rank integer?
---@return integer[]
---@overload fun(op: opcost.Op, i: integer): shapes.Shape
function operands.shape_of(op, i, rank)
  local shape = input(op, i).shape
  if rank then return shapes.ranked(shape, rank, "input " .. i) end
  return shape --[[@as integer[] ]]
end

---The shape of the first input, which must have that rank or more.
---@param op opcost.Op
---@param rank integer
---@return shapes.Shape
function operands.shape_at_least(op, rank) return shapes.at_least(input(op, 1).shape, rank, "input 1") end

---A result with the dtype of an input and another shape.
---@param op opcost.Op
---@param shape shapes.Shape
---@param i integer? the input; the first by default
---@return opcost.TensorSpec
function operands.like(op, shape, i) return { dtype = input(op, i or 1).dtype, shape = shape } end

---The shape that an input's value states.
---@param op opcost.Op
---@param i integer
---@return shapes.Shape
function operands.sizes(op, i) return values.to_shape(shared.elements(op, i)) end

---The first element of an optional input, if it is known before the model runs.
---@param op opcost.Op
---@param i integer
---@return number?
function operands.known_scalar(op, i)
  local tensor = op:input(i)
  local value = tensor and tensor.value
  return value and value[1]
end

---A list that old opsets give as an attribute and new ones as an input. Its elements may be unknown.
---@param op opcost.Op
---@param name string
---@param i integer
---@return shapes.Value list nil if it is not given, or if even its length is unknown
---@return boolean given
function operands.list(op, name, i)
  local tensor = op:input(i)
  if tensor then return values.elements(tensor), true end
  local list = attribute.integers(op, name, attribute.OPTIONAL)
  return list, list ~= nil
end

---Entry `j` of a list whose length may be unknown.
---@param list shapes.Value
---@param j integer
---@return shapes.Element
function operands.entry(list, j) return list and list[j] or values.UNKNOWN end

---The list, if every element of it is known.
---@param list shapes.Value
---@return number[]?
function operands.known(list)
  if not list then return nil end
  for _, element in ipairs(list) do
    if type(element) == "table" then return nil end
  end
  return list
end

return operands
