-- Slices and gathers.
local elements = require("shapes.elements")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local handles = require("shapes.tensorflow.handles")
local layout = require("shapes.layout")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local slices = require("shapes.slices")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

---Whether a mask has the bit for an entry, counted from 1.
---@param mask integer
---@param entry integer
---@return boolean
local function has(mask, entry) return mask >> (entry - 1) & 1 == 1 end

---The one place that an index picks from a dim.
---@param dim integer
---@param index shapes.Element
---@return shapes.Slice
local function pick(dim, index)
  if dim < 0 or type(index) == "table" then return { count = 1 } end
  if index < -dim or index >= dim then fail("index %s is out of range for a dim of %d", index, dim) end
  return { count = 1, first = index % dim, step = 1 }
end

---How many dims the ellipsis stands for. With no ellipsis, they come last.
---@param attrs table
---@param entries integer
---@param shape integer[]
---@return integer
local function dims_left_whole(attrs, entries, shape)
  local left, ellipsis = #shape, attrs.ellipsis_mask
  if ellipsis & (ellipsis - 1) ~= 0 then fail("a slice can have only one ellipsis") end
  for entry = 1, entries do
    if not has(ellipsis | attrs.new_axis_mask, entry) then left = left - 1 end
  end
  if left < 0 then fail("%d indices are too many for %s", #shape - left, shape) end
  return left
end

---NumPy's basic indexing, with one entry of `starts`, `stops` and `steps` for each term.
---@param attrs table the masks
---@param shape integer[]
---@param starts shapes.Element[]
---@param stops shapes.Element[]
---@param steps shapes.Element[]
---@return integer[] shape, table<integer, shapes.Slice> cuts
local function index(attrs, shape, starts, stops, steps)
  local whole, result, cuts, position = dims_left_whole(attrs, #starts, shape), {}, {}, 1
  for entry, start in ipairs(starts) do
    if has(attrs.ellipsis_mask, entry) then
      table.move(shape, position, position + whole - 1, #result + 1, result)
      position = position + whole
    elseif has(attrs.new_axis_mask, entry) then
      result[#result + 1] = 1
    elseif has(attrs.shrink_axis_mask, entry) then
      cuts[position], position = pick(shape[position], start), position + 1
    else
      local from = not has(attrs.begin_mask, entry) and start or nil
      local to = not has(attrs.end_mask, entry) and stops[entry] or nil
      cuts[position] = slices.of(shape[position], from, to, steps[entry])
      result[#result + 1], position = cuts[position].count, position + 1
    end
  end
  return table.move(shape, position, #shape, #result + 1, result), cuts
end

rules:shape("StridedSlice", function(op)
  local x = input(op, 1)
  local starts, stops, steps = operands.elements(op, 2), operands.elements(op, 3), operands.elements(op, 4)
  if not (x.shape and steps) then return like(op, nil) end
  starts = starts or operands.repeated({}, values.UNKNOWN, #steps)
  stops = stops or operands.repeated({}, values.UNKNOWN, #steps)
  if #starts ~= #steps or #stops ~= #steps then
    fail("begin, end and strides have %d, %d and %d elements", #starts, #stops, #steps)
  end
  local shape, cuts = index(op.attrs, x.shape, starts, stops, steps)
  return like(op, shape, fold.slice(x, cuts))
end, { defaults = { begin_mask = 0, end_mask = 0, ellipsis_mask = 0, new_axis_mask = 0, shrink_axis_mask = 0 } })

---`size` places from `start`; a size of -1 reaches the end.
---@param dim integer
---@param start shapes.Element
---@param size shapes.Element
---@return shapes.Slice
local function run_of(dim, start, size)
  local count = values.to_dim(size == -1 and elements.subtract(values.from_dim(dim), start) or size)
  local first = values.known(start)
  if first and (first < 0 or dim >= 0 and first > dim - math.max(count, 0)) then
    fail("a slice of %d from %s does not fit a dim of %d", count, first, dim)
  end
  return { count = count, first = count >= 0 and first or nil, step = 1 }
end

rules:shape("Slice", function(op)
  local x, starts, sizes = input(op, 1), operands.elements(op, 2), operands.elements(op, 3)
  local rank = x.rank or sizes and #sizes or starts and #starts
  if not rank then return like(op, nil) end
  local shape, cuts = operands.ranked(op, 1, rank), {}
  operands.fitting(op, 2, { rank })
  operands.fitting(op, 3, { rank })
  for i, dim in ipairs(shape) do
    cuts[i] = run_of(dim, starts and starts[i] or values.UNKNOWN, sizes and sizes[i] or values.UNKNOWN)
    shape[i] = cuts[i].count
  end
  return like(op, shape, fold.slice(x, cuts))
end)

---The number of leading dims that a table shares with its indices.
---@param op opcost.Op
---@param indices shapes.Shape
---@return integer
local function batch_dims(op, indices)
  local count = op.attrs.batch_dims or 0
  if not indices then return 0 end
  if count < -#indices or count > #indices then fail("batch_dims of %d does not fit the indices %s", count, indices) end
  return count < 0 and count + #indices or count
end

local UNBATCHED = { defaults = { batch_dims = 0 } }

rules:shape("Gather", function(op)
  local x, indices = input(op, 1), input(op, 2)
  return like(op, layout.gather(x.shape, indices.shape, 0), fold.gather(x, indices, 0))
end)

rules:shape("GatherV2", function(op)
  local x, indices, axis = input(op, 1), input(op, 2), operands.integer(op, 3)
  local batch = batch_dims(op, indices.shape)
  if not axis then return like(op, shapes.filled(x.rank and indices.rank and x.rank + indices.rank - 1 - batch)) end
  local shape = layout.gather(x.shape, indices.shape, axis, batch)
  return like(op, shape, batch == 0 and fold.gather(x, indices, axis) or nil)
end, UNBATCHED)

rules:shape("ResourceGather", function(op)
  local variable, indices = handles.variable(op, 1), operands.shape(op, 2)
  local batch = batch_dims(op, indices)
  return { dtype = variable.dtype, shape = layout.gather(variable.shape, indices, batch, batch) }
end, UNBATCHED)

rules:shape({ "GatherNd", "ResourceGatherNd" }, function(op)
  local source = op.type == "GatherNd" and input(op, 1) or handles.variable(op, 1)
  return { dtype = source.dtype, shape = layout.gather_nd(source.shape, operands.shape(op, 2), 0) }
end)

rules:shape("Where", function(op) return { dtype = "int64", shape = { -1, input(op, 1).rank or -1 } } end)

rules:shape({ "TopK", "TopKV2" }, function(op)
  local shape, k = operands.at_least(op, 1, 1), op.type == "TopK" and operands.attr(op, "k") or operands.dim(op, 2)
  if shape and shape[#shape] >= 0 and k > shape[#shape] then fail("%s has no top %d", shape, k) end
  shape = shape and shapes.with(shape, #shape, k)
  return like(op, shape), { dtype = op.attrs.index_type or "int32", shape = shape }
end, { outputs = { "values", "indices" }, defaults = { sorted = true } })

return rules.set
