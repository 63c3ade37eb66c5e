-- Strided slices of one dim, with Python's clamping.
local fail = require("shapes.fail")
local values = require("shapes.values")

local slices = {}

---@class shapes.Slice
---@field count integer a dim
---@field first integer? from 0; nil if it is not known
---@field step integer?

local TO_THE_END = 0x7fffffff -- exporters write this or more for "no end"

---@param index number
---@param dim integer
---@param low integer
---@param high integer
---@return integer
local function clamp(index, dim, low, high)
  local whole = math.tointeger(index) or fail("the slice bound %s is not an integer", index)
  return math.max(low, math.min(high, whole < 0 and whole + dim or whole))
end

---A slice of an unknown dim is known only where it is all of it.
---@param dim integer
---@param start shapes.Element?
---@param stop shapes.Element?
---@param step number
---@return integer
local function count_of_unknown(dim, start, stop, step)
  local from, to = values.known(start), values.known(stop)
  if step == 1 and (not start or start == 0) then
    if not stop or (to and to >= TO_THE_END) or values.same(stop, { dim = dim }) then return dim end
  elseif step == -1 and (not start or start == -1 or (from and from >= TO_THE_END)) then
    if not stop or (to and to <= -TO_THE_END) then return dim end
  end
  return -1
end

---A bound that is nil is the end of the dim; a step that is nil is 1.
---@param dim integer
---@param start shapes.Element?
---@param stop shapes.Element?
---@param step shapes.Element?
---@return shapes.Slice
function slices.of(dim, start, stop, step)
  step = step or 1
  if type(step) == "table" then return { count = -1 } end
  if step == 0 or math.type(step) ~= "integer" then fail("a slice cannot have a step of %s", step) end
  if dim < 0 then return { count = count_of_unknown(dim, start, stop, step) } end
  if type(start) == "table" or type(stop) == "table" then return { count = -1 } end
  local low, high = 0, dim
  if step < 0 then low, high = -1, dim - 1 end
  local first = start and clamp(start, dim, low, high) or (step > 0 and low or high)
  local last = stop and clamp(stop, dim, low, high) or (step > 0 and high or low)
  return { count = math.max(0, -((first - last) // step)), first = first, step = step }
end

---How many steps lead from `start` to just before `limit`.
---@param start shapes.Element
---@param limit shapes.Element
---@param delta shapes.Element
---@return integer
function slices.range_length(start, limit, delta)
  if delta == 0 then fail("a range cannot have a step of 0") end
  if type(limit) == "table" then return start == 0 and delta == 1 and limit.dim or -1 end
  if type(start) == "table" or type(delta) == "table" then return -1 end
  local steps = (limit + 0.0 - start) / delta
  if steps <= 0 then return 0 end
  local length = math.abs(limit + 0.0 - start) < 2 ^ 63 and math.tointeger(math.ceil(steps))
  if not length then fail("the range from %s to %s by %s is too long", start, limit, delta) end
  return math.type(start + limit + delta) == "integer" and -((start - limit) // delta) or length --[[@as integer]]
end

return slices
