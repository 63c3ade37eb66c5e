-- Reshapes, in which the number of elements settles a dim.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local reshapes = {}

---The product of the known dims, and the count of each unknown one added to `powers` with that sign.
---@param shape integer[]
---@param powers table<integer, integer>
---@param sign integer
---@return integer
local function factorise(shape, powers, sign)
  local known = 1
  for _, dim in ipairs(shape) do
    if dim >= 0 then
      known = dims.multiply(known, dim)
    else
      -- Two dims of -1 are not the same, so they never cancel.
      local key = dim == -1 and sign or dim
      powers[key] = (powers[key] or 0) + sign
    end
  end
  return known
end

---How many elements each shape has once their common variables cancel, and the unknown dims that are left.
---@param from integer[]
---@param to integer[]
---@return integer have, integer want, integer[] left_in_from, boolean any_left_in_to
local function cancel(from, to)
  local powers, left, wanting = {}, {}, false
  local have, want = factorise(from, powers, 1), factorise(to, powers, -1)
  for _, dim in ipairs(from) do
    local key = dim == -1 and 1 or dim
    if dim < 0 and powers[key] > 0 then
      powers[key], left[#left + 1] = powers[key] - 1, dim
    end
  end
  for _, dim in ipairs(to) do
    wanting = wanting or (dim < 0 and powers[dim] < 0)
  end
  return have, want, left, wanting
end

---@param shape integer[]
---@param target shapes.Element[]
local function misfit(shape, target)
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
  local result, free = shapes.filled(#target), nil ---@cast result -nil
  for i, element in ipairs(target) do
    if element == -1 and free then fail("a reshape can work out only one dim, but its target has two of -1") end
    if element == -1 then free = i end
    result[i] = element == -1 and 1 or values.to_dim(element)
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
  if not shape then return free and shapes.with(result, free, -1) or result end
  -- An element that is not known must take what is left too, unless a -1 does.
  free = free or sole_unknown(result)
  if free then result[free] = 1 end
  local have, want, left, wanting = cancel(shape, result)
  local settled = not wanting and (#left == 0 or have == 0)
  if not free then
    if settled and have ~= want then misfit(shape, target) end
  elseif wanting or want == 0 then
    result[free] = -1
  elseif settled then
    if have % want ~= 0 then misfit(shape, target) end
    result[free] = have // want
  else
    result[free] = #left == 1 and have == want and left[1] or -1
  end
  return result
end

---The position of the only unknown dim; 0 if there is none, and nil if there are several.
---@param shape integer[]
---@return integer?
local function only_open(shape)
  local found = 0
  for i, dim in ipairs(shape) do
    if dim < 0 and found > 0 then return nil end
    if dim < 0 then found = i end
  end
  return found
end

---A reshape keeps the number of elements, which settles one unknown dim on either side. Returns the new shape.
---@param from shapes.Shape
---@param to shapes.Shape
---@param ctx opcost.Context
---@return shapes.Shape
function reshapes.equate_sizes(from, to, ctx)
  local before, after = from and only_open(from), to and only_open(to)
  if not (from and to and before and after) or (before > 0) == (after > 0) then return to end
  local open, known, position = before > 0 and from or to, before > 0 and to or from, before + after
  local total, rest = dims.product(known), dims.product(shapes.with(open, position, 1))
  if rest == 0 then return to end
  if total % rest ~= 0 then fail("cannot reshape %s to %s", from, to) end
  local dim = dims.merge(open[position], total // rest, ctx)
  return after > 0 and shapes.with(to, position, dim) or to
end

return reshapes
