-- The lists and ranges of `sweep`: "1,2,4", "1..8", "128..1024:128" and "1..256:x2".
local lists = require("opcost.lists")
local options = require("opcost.cli.options")

local ranges = { MOST_POINTS = 100000 }

---Rounds away what binary fractions add, so that 0.1..0.3:0.1 ends at 0.3.
---@param number number
---@return number
local function tidy(number)
  if math.type(number) == "integer" then return number end
  return tonumber(("%.12g"):format(number)) --[[@as number]]
end

---It stops one value past the most that a sweep takes, or where the values no longer rise.
---@param first number
---@param last number
---@param following fun(value: number, count: integer): number? gets the last value, and how many there are
---@return number[]? # nil if the range is empty
local function expand(first, last, following)
  if first > last then return nil end
  local values = { first }
  while #values <= ranges.MOST_POINTS do
    local value = following(values[#values], #values)
    if not value or value <= values[#values] or value > last then break end
    table.insert(values, value)
  end
  return values
end

---@param first number
---@param last number
---@param step number
---@return number[]?
local function by_step(first, last, step)
  if step <= 0 then return nil end
  return expand(first, last, function(_, count) return tidy(first + count * step) end)
end

---@param first number
---@param last number
---@param factor number
---@return number[]?
local function by_factor(first, last, factor)
  if first <= 0 or factor <= 1 then return nil end
  return expand(first, last, function(value)
    local overflows = (value + 0.0) * factor >= math.maxinteger
    if overflows then return nil end
    return tidy(value * factor)
  end)
end

---@param text string
---@param parse fun(text: string): number?
---@return number[]?
local function one_range(text, parse)
  local first_text, last_text, step_text = text:match("^(.-)%.%.([^:]*):?(.*)$")
  if not first_text then
    local value = parse(text)
    return value and { value }
  end
  local factor_text = step_text:match("^[xX*](.*)$")
  local first, last = parse(first_text), parse(last_text)
  local step = step_text == "" and 1 or parse(factor_text or step_text)
  if not (first and last and step) then return nil end
  if factor_text then return by_factor(first, last, step) end
  return by_step(first, last, step)
end

---@param parse fun(text: string): number? reads one number
---@return fun(text: string): number[]?
function ranges.of(parse)
  return function(text)
    local parts = options.list(text, ",", function(part) return one_range(part, parse) end)
    if not parts then return nil end
    local values = {}
    for _, part in ipairs(parts) do lists.append(values, part) end
    return values
  end
end

return ranges
