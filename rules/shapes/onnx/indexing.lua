-- Ops that pick, cut, pad or repeat parts of a tensor.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local layout = require("shapes.layout")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local slices = require("shapes.slices")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like = operands.input, operands.like

rules:shape("Gather", function(op)
  local x, indices, axis = input(op, 1), input(op, 2), operands.integer(op, "axis", 0)
  return { dtype = x.dtype, shape = layout.gather(x.shape, indices.shape, axis), value = fold.gather(x, indices, axis) }
end)

rules:shape("GatherElements", function(op)
  local x, indices = input(op, 1), input(op, 2)
  local shape = x.rank and operands.shape(op, 2, x.rank) or indices.shape
  if shape then shapes.axis(operands.integer(op, "axis", 0), #shape) end
  return { dtype = x.dtype, shape = shape, value = x.rank == 1 and fold.gather(x, indices, 0) or nil }
end)

rules:shape({ "GatherND", "com.microsoft:GatherND" }, function(op)
  return like(op, layout.gather_nd(input(op, 1).shape, input(op, 2).shape, operands.integer(op, "batch_dims", 0)))
end)

rules:shape({ "Scatter", "ScatterElements", "ScatterND" }, function(op)
  local x = input(op, 1)
  -- Exporters assign to one entry of a shape in this way.
  local value = x.rank == 1 and operands.text(op, "reduction", "none") == "none" and values.of(x)
  local indices, updates = value and input(op, 2).value, value and operands.elements(op, 3)
  if not (value and indices and updates and #indices == #updates) then return x end
  for i, index in ipairs(indices) do
    value[shapes.axis(index, #value)] = updates[i]
  end
  return { dtype = x.dtype, shape = x.shape, value = value }
end)

---The positions to which an op's lists apply: those of its axes, else the first `count`. Nil if they are not known.
---@param op opcost.Op
---@param i integer the input that may hold the axes
---@param rank integer
---@param count integer?
---@return integer[]?
local function chosen_positions(op, i, rank, count)
  local list, given = operands.moved(op, "axes", i)
  local axes, positions = operands.known(list), {}
  if (given and not axes) or not (axes or count) then return nil end
  for j = 1, axes and #axes or count do
    positions[j] = shapes.axis(axes and axes[j] or j - 1, rank)
  end
  return positions
end

---Entry `j` of a list whose length may be unknown.
---@param list shapes.Value
---@param j integer
---@return shapes.Element
local function entry(list, j) return list and list[j] or values.UNKNOWN end

rules:shape({ "Slice", "DynamicSlice" }, function(op)
  local x = input(op, 1)
  local starts, has_starts = operands.moved(op, "starts", 2)
  local ends, has_ends = operands.moved(op, "ends", 3)
  local steps, has_steps = operands.moved(op, "steps", 5)
  if not (has_starts and has_ends) then fail("the starts or the ends are missing") end
  local shape, cuts, bounds = x.shape, {}, starts or ends
  local positions = shape and chosen_positions(op, 4, #shape, bounds and #bounds)
  if not (shape and positions) then return like(op, shapes.filled(x.rank)) end
  for _, list in ipairs { starts or positions, ends or positions, steps or positions } do
    if #list ~= #positions then fail("the starts, ends, axes and steps differ in length") end
  end
  for j, position in ipairs(positions) do
    if cuts[position] then fail("axis %d is sliced twice", position - 1) end
    cuts[position] = slices.of(shape[position], entry(starts, j), entry(ends, j), has_steps and entry(steps, j) or 1)
    shape[position] = cuts[position].count
  end
  return { dtype = x.dtype, shape = shape, value = fold.slice(x, cuts) }
end)

---The length of each part of a Split.
---@param op opcost.Op
---@param dim integer
---@return integer[]
local function split_lengths(op, dim)
  local list, given = operands.moved(op, "split", 2)
  local count, lengths, total = op.output_count, {}, 0
  local even = not given or (list and #list == 0)
  if list and not even and #list ~= count then fail("there are %d lengths for %d outputs", #list, count) end
  for i = 1, count do
    if not even then
      lengths[i] = values.to_dim(entry(list, i))
    elseif op.opset < 18 then
      lengths[i] = dims.divide(dim, count, "cannot split evenly")
    else -- the last part takes what is left
      lengths[i] = dim < 0 and -1 or math.min(dims.ceil_divide(dim, count), dim - total)
    end
    total = dims.add(total, lengths[i])
  end
  if dims.conflict(total, dim) then fail("cannot split a dim of %d into %s", dim, lengths) end
  return lengths
end

rules:shape("Split", function(op)
  local x, parts, first = input(op, 1), {}, 0
  local shape = x.shape
  local position = shape and shapes.axis(operands.integer(op, "axis", 0), #shape) or 1
  for i, length in ipairs(split_lengths(op, shape and shape[position] or -1)) do
    local cut = { first = first >= 0 and length >= 0 and first or nil, count = length, step = 1 }
    parts[i] =
      { dtype = x.dtype, shape = shapes.with(shape, position, length), value = fold.slice(x, { [position] = cut }) }
    first = dims.add(first, length)
  end
  return table.unpack(parts)
end)

---@param dim integer
---@param before shapes.Element
---@param after shapes.Element
---@return integer
local function padded(dim, before, after)
  local a, b = math.tointeger(before), math.tointeger(after)
  return a and b and dims.grow(dims.grow(dim, math.max(a, b)), math.min(a, b)) or -1
end

rules:shape({ "Pad", "com.microsoft:Pad" }, function(op)
  local shape, pads, given = input(op, 1).shape, operands.moved(op, op.attrs.paddings and "paddings" or "pads", 2)
  if not given then fail("the pads are missing") end
  if not shape then return like(op, not op:input(4) and shapes.filled(pads and #pads // 2) or nil) end
  local positions = chosen_positions(op, 4, #shape, #shape)
  if not positions then return like(op, shapes.filled(#shape)) end
  if pads and #pads ~= 2 * #positions then fail("%d pads do not fit %d axes of %s", #pads, #positions, shape) end
  for j, position in ipairs(positions) do
    shape[position] = padded(shape[position], entry(pads, j), entry(pads, #positions + j))
  end
  return like(op, shape)
end)

rules:shape("CenterCropPad", function(op)
  local shape, sizes = input(op, 1).shape, operands.elements(op, 2)
  local positions = shape and chosen_positions(op, 3, #shape, #shape) or {}
  if shape and sizes and #sizes ~= #positions then
    fail("%d sizes do not fit %d axes of %s", #sizes, #positions, shape)
  end
  for j, position in ipairs(positions) do
    shape[position] = values.to_dim(entry(sizes, j))
  end
  return like(op, shape)
end)

rules:shape("Tile", function(op)
  local x = input(op, 1)
  local repeats
  if op.opset >= 6 then
    repeats = operands.sizes(op, 2)
  elseif x.rank then -- a count and an axis
    local axis = math.tointeger(operands.scalar(op, 3))
    repeats = axis and shapes.with(shapes.filled(x.rank, 1), shapes.axis(axis, x.rank), operands.dim(op, 2))
  end
  return { dtype = x.dtype, shape = layout.tile(x.shape, repeats), value = fold.tile(x, repeats) }
end)

rules:shape({ "Range", "com.microsoft:Range" }, function(op)
  local dtype, start, delta = input(op, 1).dtype, operands.scalar(op, 1), op:input(3) and operands.scalar(op, 3) or 1
  local length = slices.range_length(start, operands.scalar(op, 2), delta)
  return { dtype = dtype, shape = { length }, value = fold.range(start, delta, length, dtype) }
end)

rules:shape("OneHot", function(op)
  local depth = values.known(operands.scalar(op, 2))
  local dim = depth and dims.from_real(depth) or operands.dim(op, 2)
  return like(op, layout.unsqueeze(input(op, 1).shape, { operands.integer(op, "axis", -1) }, dim), 3)
end)

rules:shape({ "ReverseSequence", "TensorScatter" }, operands.same_as(1))

return rules
