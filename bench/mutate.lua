-- Tests the ceilings of spec/accuracy: triples each fitted parameter of a card and divides it by three, within its
-- bounds, and lists the changes that break no ceiling. It fails if one of those matters.
-- Usage, in the project's top folder after ./dev build:  lua5.4 bench/mutate.lua [CARD]
package.path = "lua/?.lua;lua/?/init.lua;" .. package.path
package.cpath = "build/lib/lua/5.4/?.so;" .. package.cpath

local ceilings = require("spec.accuracy.ceilings")
local groups = require("spec.accuracy.groups")
local load_measurements = require("spec.accuracy.measurements")

local FACTORS = { 3, 1 / 3 }
local MATTERS = 0.01 -- a change matters if it moves some predicted time by more than this share

local card = arg[1] or "h100"
local measurements = load_measurements(card)
local engine = measurements.engine
local members = groups.of(measurements.samples)
local limits = ceilings.read(card)
local unchanged = measurements:predict()

---@param times integer[]
---@return boolean
local function breaks_a_ceiling(times)
  return #ceilings.all_breaches(limits, members, measurements.samples, times) > 0
end

---@param times integer[]
---@return number # the largest share by which a time differs from the unchanged one
local function largest_move(times)
  local largest = 0
  for i, time_ns in ipairs(times) do
    largest = math.max(largest, math.abs(time_ns / unchanged[i] - 1))
  end
  return largest
end

---@return { param: opcost.Param, value: number }[]
local function list_changes()
  local changes = {}
  for _, param in ipairs(engine:params()) do
    for _, factor in ipairs(FACTORS) do
      local value = param.value * factor
      value = math.max(value, param.min or value)
      value = math.min(value, param.max or value)
      local is_fitted = param.value ~= param.default
      if is_fitted and value ~= param.value then changes[#changes + 1] = { param = param, value = value } end
    end
  end
  return changes
end

---@param name string
---@param value number
---@return integer[]
local function times_with(name, value)
  engine:set_param(name, value)
  local times = measurements:predict()
  engine:set_param(name, nil)
  return times
end

assert(not breaks_a_ceiling(unchanged), "a ceiling is broken before any change; see ./dev spec spec/accuracy")

local changes = list_changes()
local unnoticed = 0
local missed = 0
for _, change in ipairs(changes) do
  local param = change.param
  local times = times_with(param.name, change.value)
  if not breaks_a_ceiling(times) then
    local move = largest_move(times)
    local line = "%s from %.4g to %.4g moves a time by %.2f%% at most"
    print(line:format(param.name, param.value, change.value, 100 * move))
    unnoticed = unnoticed + 1
    if move > MATTERS then missed = missed + 1 end
  end
end

local summary = "%s: %d of %d changes break no ceiling, and %d of those move a time by more than %g%%"
print(summary:format(card, unnoticed, #changes, missed, 100 * MATTERS))
os.exit(missed == 0)
