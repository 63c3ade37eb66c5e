-- An op's arguments, by the names of its schema. Its tensors are its inputs, and `attrs._inputs` says which is which.
-- The others are attributes, of which a file leaves out those that have their default.
local fail = require("shapes.fail")
local operands = require("families.operands")
local shapes = require("shapes.shapes")

local arguments = { input = operands.input, output = operands.output }

local NONE = {}

---@param op opcost.Op
---@param name string
---@return opcost.Tensor? # nil if the argument is None or a number
function arguments.optional(op, name)
  local position = (op.attrs._inputs or NONE)[name]
  return math.type(position) == "integer" and op:input(position) or nil
end

---@param op opcost.Op
---@param name string
---@return opcost.Tensor
function arguments.tensor(op, name)
  return arguments.optional(op, name) or fail("the tensor '%s' is missing", name)
end

---A list of tensors, in which None is an absent one.
---@param op opcost.Op
---@param name string
---@return opcost.Tensor[]
function arguments.tensors(op, name)
  local positions = (op.attrs._inputs or NONE)[name] or NONE
  if type(positions) ~= "table" then positions = { positions } end
  local list = {}
  for i, position in ipairs(positions) do
    list[i] = op.inputs[position] or fail("'%s' names input %s, which is missing", name, tostring(position))
  end
  return list
end

---@generic T
---@param op opcost.Op
---@param name string
---@param default T also the result where the number depends on data
---@return integer|T
function arguments.integer(op, name, default)
  local value = op.attrs[name]
  local depends_on_data = type(value) == "table" and value.formula
  if value == nil or depends_on_data then return default end
  return math.tointeger(value) or fail("'%s' must be an integer", name)
end

---A list of integers, of which one alone is a list too.
---@param op opcost.Op
---@param name string
---@return integer[]? # nil if it is left out or empty
function arguments.integers(op, name)
  local value = op.attrs[name]
  if value == nil then return nil end
  if type(value) ~= "table" then value = { value } end
  local list = {}
  for i, item in ipairs(value) do
    list[i] = math.tointeger(item) or fail("'%s' must be integers that do not depend on data", name)
  end
  return list[1] and list or nil
end

---One integer for each spatial dim, where a single one serves them all.
---@param op opcost.Op
---@param name string
---@param count integer
---@param default integer[]? ones by default
---@return integer[]
function arguments.spatial(op, name, count, default)
  local list = arguments.integers(op, name)
  if not list then return default or operands.ones(count) end
  if #list == 1 then return shapes.filled(count, list[1]) --[[@as integer[] ]] end
  if #list ~= count then fail("'%s' must have %d entries, not %d", name, count, #list) end
  return list
end

---The parts of an image, which may come without a batch.
---@param tensor opcost.Tensor
---@param count integer of spatial dims
---@return integer batch, integer channels, integer[] sizes
function arguments.image(tensor, count)
  if tensor.rank ~= count + 1 then return operands.image(tensor, count) end
  local dims = tensor:dims()
  return 1, table.remove(dims, 1), dims
end

---@param list opcost.Tensor[]
---@return fun(_: any, i: integer): opcost.Tensor?
local function getter(list)
  return function(_, i)
    local tensor = list[i]
    return tensor and not tensor.absent and tensor or nil
  end
end

---The op as a family should see it: with only these tensors, in this order. They keep their `position`.
---@param op opcost.Op
---@param inputs opcost.Tensor[]
---@param outputs opcost.Tensor[]? all of them by default
---@return opcost.Op
function arguments.only(op, inputs, outputs)
  outputs = outputs or op.outputs
  local narrowed = {
    type = op.type,
    attrs = op.attrs,
    inputs = inputs,
    outputs = outputs,
    input = getter(inputs),
    output = getter(outputs),
  }
  return narrowed --[[@as opcost.Op]]
end

return arguments
