-- Ops that make, join, split, pad and rearrange tensors.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local layout = require("shapes.layout")
local operands = require("shapes.tensorflow.operands")
local padding = require("shapes.tensorflow.padding")
local shapes = require("shapes.shapes")
local slices = require("shapes.slices")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

rules:shape({ "Pad", "PadV2", "MirrorPad" }, function(op)
  return like(op, padding.add(op, 2, operands.shape(op, 1)))
end)

---@param tensors opcost.Tensor[]
---@param axis integer?
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function concat(tensors, axis, ctx)
  if not axis then return { dtype = tensors[1].dtype, shape = shapes.filled(tensors[1].rank) } end
  local shape = layout.concat(tensors, axis, ctx)
  for _, x in ipairs(shape and tensors or {}) do
    if not x.rank then x:refine(shapes.with(shape, shapes.axis(axis, #shape), -1)) end
  end
  return { dtype = tensors[1].dtype, shape = shape, value = fold.concat(tensors, axis, shape) }
end

rules:shape("ConcatV2", function(op, ctx)
  local last = math.max(#op.inputs, 2)
  operands.expect(op, last, {})
  return concat(operands.inputs(op, 1, last - 1), operands.integer(op, last), ctx)
end)

rules:shape("Concat", function(op, ctx) return concat(operands.inputs(op, 2), operands.integer(op, 1), ctx) end)
rules:shape("ParallelConcat", function(op, ctx) return concat(operands.inputs(op), 0, ctx) end)

rules:shape("Pack", function(op)
  local tensors, axis = operands.inputs(op), op.attrs.axis
  local shape = layout.unsqueeze(operands.common_shape(tensors), { axis }, #tensors)
  return like(op, shape, fold.concat(tensors, axis, shape))
end, { defaults = { axis = 0 } })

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

rules:shape("Unpack", function(op, ctx)
  local x, count, results = input(op, 1), operands.output_count(op, "num"), {}
  local shape = x.shape
  if not shape then return table.unpack(operands.repeated({}, like(op, nil), count)) end
  local position = shapes.axis(op.attrs.axis, #shape)
  local length = table.remove(shape, position)
  if dims.conflict(length, count) then fail("cannot unpack %s into %d along axis %d", x.shape, count, position - 1) end
  dims.merge(length, count, ctx)
  for i = 1, count do
    results[i] = like(op, shape, value_of_part(x, position, i - 1, 1))
  end
  return table.unpack(results)
end, { defaults = { axis = 0 } })

---Cuts a tensor into `count` parts, whose lengths come from the length of the whole.
---@param x opcost.Tensor
---@param axis integer?
---@param count integer
---@param lengths_of fun(whole: integer): integer[]
---@return opcost.TensorSpec ...
local function split(x, axis, count, lengths_of)
  local shape, results, first = x.shape, {}, 0
  if not (shape and axis) then
    return table.unpack(operands.repeated({}, { dtype = x.dtype, shape = shapes.filled(x.rank) }, count))
  end
  local position = shapes.axis(axis, #shape)
  for i, length in ipairs(lengths_of(shape[position])) do
    local value = value_of_part(x, position, first, length)
    results[i] = { dtype = x.dtype, shape = shapes.with(shape, position, length), value = value }
    first = dims.add(first, length)
  end
  return table.unpack(results)
end

rules:shape("Split", function(op)
  local count = operands.output_count(op, "num_split")
  return split(input(op, 2), operands.integer(op, 1), count, function(whole)
    return operands.repeated({}, dims.divide(whole, count, "the dim to split"), count)
  end)
end)

---The lengths of the parts, where one of -1 takes what is left.
---@param sizes shapes.Element[]
---@param whole integer
---@return integer[]
local function share_out(sizes, whole)
  local lengths, used, free = {}, 0, nil
  for i, size in ipairs(sizes) do
    if size == -1 and free then fail("only one size of a split can be -1") end
    if size == -1 then free = i end
    lengths[i] = size == -1 and 0 or values.to_dim(size)
    used = dims.add(used, lengths[i])
  end
  if dims.conflict(used, whole) and (used > whole or not free) then
    fail("parts that add up to %d do not fit a dim of %d", used, whole)
  end
  if free then lengths[free] = padding.crop(whole, used) end
  return lengths
end

rules:shape("SplitV", function(op)
  local count, sizes = operands.output_count(op, "num_split"), operands.elements(op, 2)
  if sizes and #sizes ~= count then fail("%d sizes expected, got %d", count, #sizes) end
  return split(input(op, 1), operands.integer(op, 3), count, function(whole)
    return sizes and share_out(sizes, whole) or operands.repeated({}, -1, count)
  end)
end)

rules:shape({ "Transpose", "ConjugateTranspose" }, function(op)
  local x, axes = input(op, 1), operands.integers(op, 2)
  if axes then return like(op, layout.transpose(x.shape, axes), fold.transpose(x, axes)) end
  if x.rank and x.rank < 2 then return x end
  return like(op, shapes.filled(x.rank or operands.ranked(op, 2, 1)[1]))
end)

rules:shape("Tile", function(op)
  local x, repeats = input(op, 1), operands.stated_shape(op, 2)
  operands.fitting(op, 2, { x.rank or -1 })
  return like(op, layout.tile(x.shape, repeats), fold.tile(x, repeats))
end)

rules:shape("BroadcastTo", function(op)
  local x, target = input(op, 1), operands.stated_shape(op, 2)
  local wide = shapes.broadcast(x.shape, target)
  if wide and not shapes.compatible(wide, target) then fail("cannot broadcast %s to %s", x.shape, target) end
  local shape = shapes.merge(target, wide)
  return like(op, shape, x.partial and fold.broadcast(x, shape))
end)

rules:shape("Fill", function(op)
  local shape = operands.stated_shape(op, 1)
  return { dtype = input(op, 2).dtype, shape = shape, value = fold.fill(operands.scalar(op, 2), shape) }
end)

rules:shape("Empty", function(op) return { dtype = op.attrs.dtype, shape = operands.stated_shape(op, 1) } end)

-- A tensor list of zeros has the length and the elements' shape of its model.
rules:shape({ "ZerosLike", "OnesLike" }, function(op)
  local x = input(op, 1)
  if x.dtype == "variant" then return x:copy() end
  return { dtype = x.dtype, shape_of = x, value = fold.fill(op.type == "OnesLike" and 1 or 0, x.shape) }
end)

rules:shape("Range", function(op)
  local start, delta = operands.scalar(op, 1), operands.scalar(op, 3)
  local length = slices.range_length(start, operands.scalar(op, 2), delta)
  return like(op, { length }, fold.range(start, delta, length, input(op, 1).dtype))
end)

rules:shape("LinSpace", function(op) return like(op, { operands.dim(op, 3) }) end)

rules:shape("OneHot", function(op)
  local shape = layout.unsqueeze(operands.shape(op, 1), { op.attrs.axis }, operands.dim(op, 2))
  return { dtype = input(op, 3).dtype, shape = shape }
end, { defaults = { axis = -1 } })

rules:shape("ReverseV2", function(op)
  local x, axes, cuts = input(op, 1), operands.integers(op, 2), {}
  local shape = x.shape
  if not (shape and axes) then return x end
  for _, axis in ipairs(axes) do
    local position = shapes.axis(axis, #shape)
    cuts[position] = slices.of(shape[position], nil, nil, -1)
  end
  return like(op, shape, fold.slice(x, cuts))
end)

rules:shape({ "Reverse", "ReverseSequence", "Roll", "Cumsum", "Cumprod", "CumulativeLogsumexp" }, operands.same_as(1))

return rules.set
