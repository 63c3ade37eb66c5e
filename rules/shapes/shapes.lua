-- Shapes: lists of dims, or nil for an unknown rank. No function here changes its arguments.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local number_type, unpack = math.type, table.unpack

local shapes = {}

---@alias shapes.Shape integer[]?

local MAX_RANK = 64 -- the core's OC_MAX_RANK

---A shape of that rank with every dim the same: by default, unknown. A nil or negative rank is unknown.
---@param rank integer?
---@param dim integer?
---@return shapes.Shape
function shapes.filled(rank, dim)
  if not rank or rank < 0 then return nil end
  if rank > MAX_RANK then fail("a rank of %d is over the limit of %d", rank, MAX_RANK) end
  local shape = {}
  for i = 1, rank do
    shape[i] = dim or -1
  end
  return shape
end

---A copy of list[first] to list[last]; by default, of all. Like `join`, it serves shapes and any other list.
---@param list any[]?
---@param first integer?
---@param last integer?
---@return any # nil if the list is
function shapes.sub(list, first, last)
  if not list then return list end
  return { unpack(list, first or 1, last or #list) }
end

---The lists end to end.
---@param ... any[]?
---@return any # nil if one of them is
function shapes.join(...)
  local joined = {}
  for i = 1, select("#", ...) do
    local part = select(i, ...)
    if not part then return nil end
    table.move(part, 1, #part, #joined + 1, joined)
  end
  return joined
end

---A copy with another dim at a position.
---@param shape shapes.Shape
---@param position integer
---@param dim integer
---@return shapes.Shape
function shapes.with(shape, position, dim)
  local copy = shapes.sub(shape)
  if copy then copy[position] = dim end
  return copy
end

---The position, from 1, of an axis as models count it: from 0, or from the end if negative.
---@param axis integer
---@param rank integer
---@return integer
function shapes.axis(axis, rank)
  if number_type(axis) ~= "integer" or axis < -rank or axis >= rank then
    fail("axis %s is out of range for rank %d", tostring(axis), rank)
  end
  if axis < 0 then return axis + rank + 1 end
  return axis + 1
end

---The set of the positions of the axes.
---@param axes integer[]
---@param rank integer
---@return table<integer, boolean>
function shapes.axis_set(axes, rank)
  local set = {}
  for i = 1, #axes do
    set[shapes.axis(axes[i], rank)] = true
  end
  return set
end

---The shape, which must have that rank; an unknown rank becomes it.
---@param shape shapes.Shape
---@param rank integer
---@param what string names the tensor in the message
---@return integer[]
function shapes.ranked(shape, rank, what)
  if shape and #shape ~= rank then fail("%s: rank %d expected, got %s", what, rank, shape) end
  return shape or shapes.filled(rank) --[[@as integer[] ]]
end

---The shape, which must have that rank or more if its rank is known.
---@param shape shapes.Shape
---@param rank integer
---@param what string names the tensor in the message
---@return shapes.Shape
function shapes.at_least(shape, rank, what)
  if shape and #shape < rank then fail("%s: rank %d or more expected, got %s", what, rank, shape) end
  return shape
end

---Whether one tensor could have both shapes.
---@param a shapes.Shape
---@param b shapes.Shape
---@return boolean
function shapes.compatible(a, b)
  if not (a and b) then return true end
  if #a ~= #b then return false end
  for i = 1, #a do
    if a[i] ~= b[i] and dims.conflict(a[i], b[i]) then return false end
  end
  return true
end

---All that two descriptions of one shape say. With `ctx`, the graph learns which dims are equal.
---@param a shapes.Shape
---@param b shapes.Shape
---@param ctx opcost.Context?
---@return shapes.Shape
function shapes.merge(a, b, ctx)
  if not (a and b) then return shapes.sub(a or b) end
  if not shapes.compatible(a, b) then fail("the shapes %s and %s must be equal", a, b) end
  local merged = { unpack(a) }
  for i = 1, #a do
    if a[i] ~= b[i] then merged[i] = dims.merge(a[i], b[i], ctx) end
  end
  return merged
end

---What is known of a shape, with the help of a hint that is dropped if it disagrees.
---@param shape shapes.Shape
---@param hint shapes.Shape
---@return shapes.Shape
function shapes.hinted(shape, hint)
  if not shapes.compatible(shape, hint) then return shape end
  return shapes.merge(shape, hint) or shape
end

---What holds for a tensor that has either shape.
---@param a shapes.Shape
---@param b shapes.Shape
---@return shapes.Shape
function shapes.relax(a, b)
  if not (a and b) or #a ~= #b then return nil end
  local relaxed = {}
  for i = 1, #a do
    relaxed[i] = a[i] == b[i] and a[i] or -1
  end
  return relaxed
end

---NumPy's broadcast. An unknown dim may be 1, so nothing is learnt of it.
---@param a shapes.Shape
---@param b shapes.Shape
---@return shapes.Shape
function shapes.broadcast(a, b)
  if not (a and b) then return nil end
  local longer, shorter = a, b
  if #a < #b then longer, shorter = b, a end
  local result = { unpack(longer) }
  local offset = #longer - #shorter -- the shapes are aligned on the right
  for i = 1, #shorter do
    local x, y = longer[offset + i], shorter[i]
    if x == 1 then
      result[offset + i] = y
    elseif x ~= y and y ~= 1 then
      if dims.conflict(x, y) then fail("the shapes %s and %s do not broadcast", a, b) end
      result[offset + i] = math.max(x, y, -1)
    end
  end
  return result
end

---The broadcast of the shapes of a list of tensors.
---@param tensors opcost.Tensor[]
---@return shapes.Shape
function shapes.broadcast_all(tensors)
  local shape = {} ---@type shapes.Shape
  for _, tensor in ipairs(tensors) do
    shape = shapes.broadcast(shape, tensor.shape)
  end
  return shape
end

return shapes
