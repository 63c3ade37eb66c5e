-- Reshapes, in which the number of elements settles a dim.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local reshapes = {}

---The product of a shape's known dims.
---@param shape integer[]
---@return integer
local function known_size(shape)
  local size = 1
  for _, dim in ipairs(shape) do
    if dim >= 0 then size = dims.multiply(size, dim) end
  end
  return size
end

---The unknown dims of a shape that the other shape does not have too. Two dims of -1 are not the same, so never cancel.
---@param shape integer[]
---@param other integer[]
---@return integer[]
local function uncancelled(shape, other)
  local in_other = {}
  for _, dim in ipairs(other) do
    if dim < -1 then in_other[dim] = (in_other[dim] or 0) + 1 end
  end
  local left = {}
  for _, dim in ipairs(shape) do
    local matches = in_other[dim] or 0
    if matches > 0 then
      in_other[dim] = matches - 1
    elseif dim < 0 then
      left[#left + 1] = dim
    end
  end
  return left
end

---@param shape integer[]
---@param target shapes.Element[]
local function fail_to_fit(shape, target)
  local words = {}
  for i, element in ipairs(target) do
    words[i] = values.known(element) or "?"
  end
  fail("cannot reshape %s to [%s]", shape, table.concat(words, ","))
end

---The target as a shape with 1 in place of its -1, and the position of that.
---@param target shapes.Element[]
---@return integer[], integer?
local function read_target(target)
  local result = shapes.filled(#target, 1) ---@cast result -nil
  local free
  for i, element in ipairs(target) do
    if element ~= -1 then
      result[i] = values.to_dim(element)
    elseif free then
      fail("a reshape can work out only one dim, but its target has two of -1")
    else
      free = i
    end
  end
  return result, free
end

---The one position at which a dim is -1, if there is just one.
---@param shape integer[]
---@return integer?
local function sole_unknown(shape)
  local found
  for i, dim in ipairs(shape) do
    if dim == -1 and found then return nil end
    if dim == -1 then found = i end
  end
  return found
end

---Reshapes to a list of elements, in which one -1 takes what is left.
---@param shape shapes.Shape
---@param target shapes.Value
---@return shapes.Shape
function reshapes.to(shape, target)
  if not target then return nil end
  local result, free = read_target(target)
  if not shape then
    if free then result[free] = -1 end
    return result
  end
  -- An element that is not known must take what is left too, unless a -1 does.
  free = free or sole_unknown(result)
  if free then result[free] = 1 end

  local old_size, new_size = known_size(shape), known_size(result)
  local old_unknowns, new_unknowns = uncancelled(shape, result), uncancelled(result, shape)
  local sizes_decide = #new_unknowns == 0 and (#old_unknowns == 0 or old_size == 0)
  if not free then
    if sizes_decide and old_size ~= new_size then fail_to_fit(shape, target) end
  elseif #new_unknowns > 0 or new_size == 0 then
    result[free] = -1
  elseif sizes_decide then
    if old_size % new_size ~= 0 then fail_to_fit(shape, target) end
    result[free] = old_size // new_size
  elseif #old_unknowns == 1 and old_size == new_size then
    result[free] = old_unknowns[1]
  else
    result[free] = -1
  end
  return result
end

---@param shape integer[]
---@return integer[] # the positions of its unknown dims
local function unknown_positions(shape)
  local positions = {}
  for i, dim in ipairs(shape) do
    if dim < 0 then positions[#positions + 1] = i end
  end
  return positions
end

---A reshape keeps the number of elements, which settles one unknown dim on either side. Returns the new shape.
---@param from shapes.Shape
---@param to shapes.Shape
---@param ctx opcost.Context
---@return shapes.Shape
function reshapes.equate_sizes(from, to, ctx)
  if not (from and to) then return to end
  local unknown_before, unknown_after = unknown_positions(from), unknown_positions(to)
  if #unknown_before + #unknown_after ~= 1 then return to end

  local known, partly_known, position = from, to, unknown_after[1]
  if not position then known, partly_known, position = to, from, unknown_before[1] end
  local total = dims.product(known)
  local others = known_size(partly_known)
  if others == 0 then return to end
  if total % others ~= 0 then fail("cannot reshape %s to %s", from, to) end
  local dim = dims.merge(partly_known[position], total // others, ctx)
  if #unknown_after == 0 then return to end
  return shapes.with(to, position, dim)
end

return reshapes
