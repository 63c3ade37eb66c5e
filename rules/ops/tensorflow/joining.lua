-- Ops that join tensors along an axis, and ops that split one.
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local free = require("families.free")
local layout = require("shapes.layout")
local operands = require("ops.tensorflow.common.operands")
local padding = require("ops.tensorflow.common.padding")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param parts opcost.Tensor[]
---@param axis integer?
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function concat_shape(parts, axis, ctx)
  local first = parts[1]
  if not axis then return { dtype = first.dtype, shape = shapes.filled(first.rank) } end
  local shape = layout.concat(parts, axis, ctx)
  if shape then
    for _, part in ipairs(parts) do
      if not part.rank then part:refine(shapes.with(shape, shapes.axis(axis, #shape), -1)) end
    end
  end
  return { dtype = first.dtype, shape = shape, value = fold.concat(parts, axis, shape) }
end

---@param op opcost.Op
---@param axis_input integer
---@param first_part integer
---@return opcost.Work
local function concat_work(op, axis_input, first_part)
  local axis = operands.known_integer(op, axis_input) or 0
  return copy.along(op, "concat", axis, #op.inputs - 1, op:input(first_part))
end

rules:op("ConcatV2", {
  shape = function(op, ctx)
    local last = math.max(#op.inputs, 2)
    operands.expect(op, last, {})
    return concat_shape(operands.inputs(op, 1, last - 1), operands.integer(op, last), ctx)
  end,
  cost = function(op) return concat_work(op, #op.inputs, 1) end,
})

rules:op("Concat", {
  shape = function(op, ctx) return concat_shape(operands.inputs(op, 2), operands.integer(op, 1), ctx) end,
  cost = function(op) return concat_work(op, 1, 2) end,
})

---A stack of one tensor only gains a dim.
---@param op opcost.Op
---@return opcost.Work
local function stack_cost(op)
  if #op.inputs == 1 then return free.view(op) end
  return copy.along(op, "concat", op.attrs.axis or 0, #op.inputs)
end

rules:op("ParallelConcat", {
  shape = function(op, ctx) return concat_shape(operands.inputs(op), 0, ctx) end,
  cost = stack_cost,
})

rules:op("Pack", {
  defaults = { axis = 0 },
  shape = function(op)
    local parts, axis = operands.inputs(op), op.attrs.axis
    local shape = layout.unsqueeze(operands.common_shape(parts), { axis }, #parts)
    return like(op, shape, fold.concat(parts, axis, shape))
  end,
  cost = stack_cost,
})

---The value of `length` places along a dim, from `first`.
---@param x opcost.Tensor
---@param position integer
---@param first integer
---@param length integer
---@return shapes.Value
local function value_of_part(x, position, first, length)
  if first < 0 or length < 0 then return nil end
  return fold.slice(x, { [position] = { first = first, count = length, step = 1 } })
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec ...
local function unpack_shape(op, ctx)
  local x = input(op, 1)
  local count = operands.output_count(op, "num")
  local shape = x.shape
  if not shape then return operands.copies(like(op, nil), count) end
  local position = shapes.axis(op.attrs.axis, #shape)
  local length = table.remove(shape, position)
  if dims.conflict(length, count) then fail("cannot unpack %s into %d along axis %d", x.shape, count, position - 1) end
  dims.merge(length, count, ctx)
  local results = {}
  for i = 1, count do
    results[i] = like(op, shape, value_of_part(x, position, i - 1, 1))
  end
  return table.unpack(results)
end

rules:op("Unpack", {
  defaults = { axis = 0 },
  shape = unpack_shape,
  cost = function(op)
    if #op.outputs == 1 then return free.view(op) end
    return copy.along(op, "split", op.attrs.axis, #op.outputs)
  end,
})

---Cuts a tensor into `count` parts, whose lengths come from the length of the whole.
---@param x opcost.Tensor
---@param axis integer?
---@param count integer
---@param lengths_of fun(whole: integer): integer[]
---@return opcost.TensorSpec ...
local function split(x, axis, count, lengths_of)
  local shape = x.shape
  if not (shape and axis) then return operands.copies({ dtype = x.dtype, shape = shapes.filled(x.rank) }, count) end
  local results, first = {}, 0
  local position = shapes.axis(axis, #shape)
  for i, length in ipairs(lengths_of(shape[position])) do
    local value = value_of_part(x, position, first, length)
    results[i] = { dtype = x.dtype, shape = shapes.with(shape, position, length), value = value }
    first = dims.add(first, length)
  end
  return table.unpack(results)
end

---@param source_input integer
---@param axis_input integer
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function split_cost(source_input, axis_input)
  return function(op)
    local axis = operands.known_integer(op, axis_input) or 0
    return copy.along(op, "split", axis, #op.outputs, op:input(source_input))
  end
end

rules:op("Split", {
  shape = function(op)
    local count = operands.output_count(op, "num_split")
    local function equal_lengths(whole)
      local length = dims.divide(whole, count, "the dim to split")
      return operands.repeated({}, length, count)
    end
    return split(input(op, 2), operands.integer(op, 1), count, equal_lengths)
  end,
  cost = split_cost(2, 1),
})

---The lengths of the parts, where one of -1 takes what is left.
---@param sizes shapes.Element[]
---@param whole integer
---@return integer[]
local function part_lengths(sizes, whole)
  local lengths, used = {}, 0
  local remainder_at = nil
  for i, size in ipairs(sizes) do
    if size == -1 then
      if remainder_at then fail("only one size of a split can be -1") end
      remainder_at = i
      lengths[i] = 0
    else
      lengths[i] = values.to_dim(size)
      used = dims.add(used, lengths[i])
    end
  end
  if dims.conflict(used, whole) and (used > whole or not remainder_at) then
    fail("parts that add up to %d do not fit a dim of %d", used, whole)
  end
  if remainder_at then lengths[remainder_at] = padding.crop(whole, used) end
  return lengths
end

rules:op("SplitV", {
  shape = function(op)
    local count = operands.output_count(op, "num_split")
    local sizes = operands.elements(op, 2)
    if sizes and #sizes ~= count then fail("%d sizes expected, got %d", count, #sizes) end
    local function stated_lengths(whole)
      if not sizes then return operands.repeated({}, -1, count) end
      return part_lengths(sizes, whole)
    end
    return split(input(op, 1), operands.integer(op, 3), count, stated_lengths)
  end,
  cost = split_cost(1, 3),
})

return rules
