-- A fit moves each parameter along an axis on which 0 is its starting value and 1 is a large change: a factor of e
-- for a positive parameter. One step size and one pull towards the start then suit them all.
local numbers = require("opcost.fit.numbers")

local axis = {}

---@class opcost.fit.Axis
---@field param table as in `engine:params()`
---@field lower number the bounds, as positions
---@field upper number
---@field value fun(position: number): number

-- A parameter that may be zero is linear within this share of its range, and logarithmic beyond.
local LINEAR_SHARE = 0.02

---@param x number
---@return number
local function asinh(x)
  local size = math.log(math.abs(x) + math.sqrt(x * x + 1))
  if x < 0 then return -size end
  return size
end

---How far from 0 the axis stays linear.
---@param start number
---@param range number
---@return number
local function linear_width(start, range)
  if range > 0 and range < math.huge then
    return math.max(math.abs(start) / 2, LINEAR_SHARE * range)
  end
  if start == 0 then return 1 end
  return math.abs(start) / 2
end

---@param start number
---@param min number
---@param max number
---@return fun(value: number): number to_axis
---@return fun(position: number): number from_axis
local function scale(start, min, max)
  if min > 0 then
    return math.log, math.exp
  end
  local width = linear_width(start, max - min)
  local function to_axis(value) return asinh(value / width) end
  local function from_axis(position) return width * (math.exp(position) - math.exp(-position)) / 2 end
  return to_axis, from_axis
end

---@param param table as in `engine:params()`
---@return opcost.fit.Axis
function axis.new(param)
  local min = param.min or -math.huge
  local max = param.max or math.huge
  local to_axis, from_axis = scale(param.value, min, max)
  local origin = to_axis(param.value)
  local lower = to_axis(min) - origin
  local upper = to_axis(max) - origin

  local function value_at(position)
    -- The start and the ends are exact, whatever exp(log(x)) rounds to.
    if position == 0 then return param.value end
    if position <= lower then return min end
    if position >= upper then return max end
    return numbers.clamp(from_axis(origin + position), min, max)
  end

  return { param = param, lower = lower, upper = upper, value = value_at }
end

return axis
