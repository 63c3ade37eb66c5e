-- Reading a TensorFlow op's inputs and attributes, and the results that many shape rules share.
local counted = require("families.operands")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

---@class tensorflow.Operands: shapes.Operands
local operands = setmetatable({}, { __index = require("shapes.operands") })

local MAX_OUTPUTS = 65535 -- the core's OC_MAX_OPERANDS
local BOOL_BITS = 8

local input = operands.input

operands.output = counted.output

---@param op opcost.Op
---@param i integer
---@return shapes.Shape
function operands.shape(op, i) return input(op, i).shape end

---The shape of an input that must have that rank. The graph learns it.
---@param op opcost.Op
---@param i integer
---@param rank integer
---@return integer[]
function operands.ranked(op, i, rank)
  local x = input(op, i)
  local shape = x.shape or x:refine(shapes.filled(rank))
  return shapes.ranked(shape, rank, "input " .. i)
end

---The length of an input that must be a vector.
---@param op opcost.Op
---@param i integer
---@return integer
function operands.length(op, i) return operands.ranked(op, i, 1)[1] end

---The shape of an input that must fit a pattern, in which -1 is any dim. The graph learns what the pattern adds.
---@param op opcost.Op
---@param i integer
---@param pattern integer[]
---@return integer[]
function operands.fitting(op, i, pattern)
  local x = input(op, i)
  local shape = x.shape
  if not shapes.compatible(shape, pattern) then fail("input %d: the shape %s expected, got %s", i, pattern, shape) end
  return x:refine(pattern) --[[@as integer[] ]]
end

---Tells the graph the shape that an input should have. A mismatch is ignored: kernels allow more than
---TensorFlow's shape inference does, such as a vector of one element for a scalar, and older graphs rely on it.
---@param op opcost.Op
---@param i integer
---@param pattern integer[]
function operands.expect(op, i, pattern)
  local x = op:input(i)
  if x and not x.known and shapes.compatible(x.shape, pattern) then x:refine(pattern) end
end

---The one shape of all these inputs, which the graph learns.
---@param inputs opcost.Tensor[]
---@param shape shapes.Shape what else is known of it
---@return shapes.Shape
function operands.common_shape(inputs, shape)
  for _, x in ipairs(inputs) do
    shape = x:refine(shape or inputs[1])
  end
  return shape
end

---The shape of an input that must have that rank or more.
---@param op opcost.Op
---@param i integer
---@param rank integer
---@return shapes.Shape
function operands.at_least(op, i, rank) return shapes.at_least(input(op, i).shape, rank, "input " .. i) end

---The value of a scalar input, if it is known.
---@param op opcost.Op
---@param i integer
---@return integer?
function operands.integer(op, i)
  local number = values.known(operands.scalar(op, i))
  if not number then return nil end
  return math.tointeger(number) or fail("input %d: an integer expected, got %s", i, number)
end

---The elements of an input that may be absent, if all are known. An op record need not list every input.
---@param op opcost.Op
---@param i integer
---@return number[]?
function operands.known_value(op, i)
  local tensor = op:input(i)
  return tensor and tensor.value
end

---The same for a scalar.
---@param op opcost.Op
---@param i integer
---@return integer?
function operands.known_integer(op, i)
  local value = operands.known_value(op, i)
  return value and math.tointeger(value[1])
end

---The elements of an input, if all are known.
---@param op opcost.Op
---@param i integer
---@return integer[]?
function operands.integers(op, i)
  local list = operands.elements(op, i)
  for _, element in ipairs(list or {}) do
    if math.type(element) ~= "integer" then return nil end
  end
  return list --[[@as integer[]? ]]
end

---The shape that a vector input states; with a `rank`, it must have that many elements.
---@param op opcost.Op
---@param i integer
---@param rank integer?
---@return shapes.Shape
function operands.stated_shape(op, i, rank)
  operands.expect(op, i, { rank or -1 })
  local shape = values.to_shape(operands.elements(op, i))
  if not rank then return shape end
  return shapes.ranked(shape, rank, ("the shape in input %d"):format(i))
end

---The shape in an attribute; unknown if there is none.
---@param op opcost.Op
---@param name string
---@return shapes.Shape
function operands.shape_attr(op, name)
  local tensor = op.attrs[name]
  return tensor and tensor.shape
end

---The length of a list of outputs. MLIR leaves such an attribute out, since its ops list their results.
---@param op opcost.Op
---@param name string
---@param lists integer? how many lists of that length the op has
---@return integer
function operands.output_count(op, name, lists)
  local count = op.attrs[name]
  if not count and op.output_count > 0 then count = op.output_count // (lists or 1) end
  count = count or operands.attr(op, name)
  if math.type(count) ~= "integer" or count < 0 or count > MAX_OUTPUTS then
    fail("the attribute '%s' must be from 0 to %d, got %s", name, MAX_OUTPUTS, count)
  end
  return count
end

---The width of a numeric dtype, which is in its name.
---@param dtype string?
---@return integer?
function operands.bits(dtype)
  if not dtype then return nil end
  if dtype == "bool" then return BOOL_BITS end
  local digits = dtype:match("%d+")
  return digits and math.tointeger(digits)
end

---Adds `count` copies of an item to a list.
---@generic T
---@param list T[]
---@param item T
---@param count integer
---@return T[]
function operands.repeated(list, item, count)
  for _ = 1, count do
    list[#list + 1] = item
  end
  return list
end

---A list with `count` copies of the first item, then as many of the second, and so on.
---@generic T
---@param items T[]
---@param count integer
---@return T[]
function operands.each_repeated(items, count)
  local list = {}
  for _, item in ipairs(items) do
    operands.repeated(list, item, count)
  end
  return list
end

---That many equal results.
---@param result opcost.TensorSpec
---@param count integer
---@return opcost.TensorSpec ...
function operands.copies(result, count) return table.unpack(operands.repeated({}, result, count)) end

---A result with the dtype of the first input.
---@param op opcost.Op
---@param shape shapes.Shape
---@param value shapes.Value
---@return opcost.TensorSpec
function operands.like(op, shape, value) return { dtype = input(op, 1).dtype, shape = shape, value = value } end

---A result that is the input itself: its value passes on, and what is learnt of its shape passes back.
---@param x opcost.Tensor
---@return opcost.TensorSpec
function operands.passed_on(x)
  local result = x:copy()
  result.shape_of = x
  return result
end

---Results from a list of dtypes and a list of shapes, as in `output_types` and `output_shapes`.
---@param dtypes string[]?
---@param declared opcost.Tensor[]?
---@return opcost.TensorSpec[]
function operands.declared(dtypes, declared)
  local results = {}
  dtypes, declared = dtypes or {}, declared or {}
  for i = 1, math.max(#dtypes, #declared) do
    results[i] = { dtype = dtypes[i], shape = declared[i] and declared[i].shape }
  end
  return results
end

---A rule whose result has the shape that an input states, and the dtype of another.
---@param shape_input integer
---@param dtype_input integer
---@param rank integer?
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
function operands.stated_by(shape_input, dtype_input, rank)
  return function(op)
    local dtype = input(op, dtype_input).dtype
    return { dtype = dtype, shape = operands.stated_shape(op, shape_input, rank) }
  end
end

---A rule whose result is like an input, which must have that rank.
---@param i integer
---@param rank integer
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
function operands.same_as_ranked(i, rank)
  return function(op) return { dtype = input(op, i).dtype, shape = operands.ranked(op, i, rank) } end
end

---A rule whose inputs and result all have one shape. A sum of tensor lists is a list of the same length.
---@param op opcost.Op
---@return opcost.TensorSpec
function operands.same_as_all(op)
  local first = input(op, 1)
  if first.dtype == "variant" then return first:copy() end
  local shape = operands.common_shape(op.inputs, operands.shape_attr(op, "shape"))
  return { dtype = first.dtype, shape = shape, shape_of = first }
end

---A rule whose result is the first input itself.
---@param op opcost.Op
---@return opcost.TensorSpec
function operands.pass_on(op) return operands.passed_on(input(op, 1)) end

---A rule whose result has the first input's shape and that dtype.
---@param dtype string
---@return fun(op: opcost.Op): opcost.TensorSpec
function operands.retyped(dtype)
  return function(op) return { dtype = dtype, shape_of = input(op, 1) } end
end

---A rule whose result has the first input's shape and the dtype in that attribute.
---@param name string
---@return fun(op: opcost.Op): opcost.TensorSpec
function operands.retyped_by(name)
  return function(op) return { dtype = op.attrs[name], shape_of = input(op, 1) } end
end

---A rule whose result is a scalar of that dtype.
---@param dtype string
---@return fun(): opcost.TensorSpec
function operands.scalar_of(dtype)
  return function() return { dtype = dtype, shape = {} } end
end

---The rule of an op with no outputs.
function operands.nothing() end

return operands
