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
  if whole < 0 then whole = whole + dim end
  return math.max(low, math.min(high, whole))
end

---@param bound shapes.Element
---@return boolean
local function is_past_the_end(bound) return type(bound) == "number" and bound >= TO_THE_END end

---@param bound shapes.Element
---@return boolean
local function is_before_the_start(bound) return type(bound) == "number" and bound <= -TO_THE_END end

---Whether a slice is certain to take all of a dim that is unknown.
---@param dim integer
---@param start shapes.Element?
---@param stop shapes.Element?
---@param step number
---@return boolean
local function takes_all(dim, start, stop, step)
  if step == 1 then
    if start and start ~= 0 then return false end
    return not stop or is_past_the_end(stop) or values.same(stop, { dim = dim })
  end
  if step ~= -1 then return false end
  local from_the_last = not start or start == -1 or is_past_the_end(start)
  return from_the_last and (not stop or is_before_the_start(stop))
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
  if dim < 0 then return { count = takes_all(dim, start, stop, step) and dim or -1 } end
  if type(start) == "table" or type(stop) == "table" then return { count = -1 } end

  local low, high = 0, dim
  local first, limit = low, high
  if step < 0 then
    low, high = -1, dim - 1
    first, limit = high, low
  end
  if start then first = clamp(start, dim, low, high) end
  if stop then limit = clamp(stop, dim, low, high) end
  local count = -((first - limit) // step) -- rounded up
  return { count = math.max(0, count), first = first, step = step }
end

---How many steps lead from `start` to just before `limit`.
---@param start shapes.Element
---@param limit shapes.Element
---@param delta shapes.Element
---@return integer
function slices.range_length(start, limit, delta)
  if delta == 0 then fail("a range cannot have a step of 0") end
  if type(limit) == "table" and start == 0 and delta == 1 then return limit.dim end
  if type(start) == "table" or type(limit) == "table" or type(delta) == "table" then return -1 end

  local distance = limit + 0.0 - start -- a float, which cannot wrap
  local steps = distance / delta
  if steps <= 0 then return 0 end
  local length = math.abs(distance) < 2 ^ 63 and math.tointeger(math.ceil(steps))
  if not length then fail("the range from %s to %s by %s is too long", start, limit, delta) end
  local all_integers = math.type(start + limit + delta) == "integer"
  if all_integers then return -((start - limit) // delta) --[[@as integer]] end
  return length --[[@as integer]]
end

return slices
