-- What a sweep varies: devices, the parameters of rewrites and of rules, and dims.
local lists = require("opcost.lists")
local ranges = require("opcost.cli.commands.sweep.ranges")
local usage = require("opcost.cli.usage")

local axes = {}

---@class opcost.Axis
---@field kind "device"|"rewrites"|"params"|"dims"
---@field name string
---@field values (string|number)[]

---@alias opcost.Place (string|number)[] one value for each axis

---@param kind "params"|"dims"
---@param settings opcost.Setting[] of --set or --dim
---@return opcost.Axis[] # one for each that is no formula
local function setting_axes(kind, settings)
  local list, seen = {}, {}
  for _, setting in ipairs(settings) do
    if seen[setting.name] then usage.fail(("'%s' is given twice; put commas between values"):format(setting.name)) end
    seen[setting.name] = true
    local is_formula = type(setting.value) == "string"
    if not is_formula then table.insert(list, { kind = kind, name = setting.name, values = setting.value }) end
  end
  return list
end

---@param words string[] of --device, each with names between commas
---@return opcost.Axis[] # one, or none
local function device_axes(words)
  local names = {}
  for name in table.concat(words, ","):gmatch("[^,%s][^,]*") do table.insert(names, name:match("^.*%S")) end
  if #names == 0 then return {} end
  return { { kind = "device", name = "device", values = names } }
end

---@param args table
---@param rewrites opcost.RewriteAxes
---@return opcost.Axis[] the slowest first, since a change of device is the most expensive
function axes.of(args, rewrites)
  local params, dims = setting_axes("params", args.set), setting_axes("dims", args.dim)
  local list = lists.joined(device_axes(args.device), rewrites.axes, params, dims)
  if #list == 0 then usage.fail("nothing to sweep: give --dim, --device or --set a list, as in --dim batch=1,2,4") end
  return list
end

---@param list opcost.Axis[]
---@param name string
---@return integer? # the position of that dim's axis
function axes.find_dim(list, name)
  local _, position = lists.find(list, function(axis) return axis.kind == "dims" and axis.name == name end)
  return position
end

---@param list opcost.Axis[]
---@param name string
---@param option string that names the dim
---@return integer position
function axes.need_dim(list, name, option)
  return axes.find_dim(list, name) or usage.fail(("%s: give '%s' its sizes with --dim"):format(option, name))
end

---@param list opcost.Axis[]
---@param held? integer the position of an axis that keeps its first value
---@return opcost.Place[] # every combination, with the last axis changing fastest
function axes.places(list, held)
  local places = { {} }
  for position, axis in ipairs(list) do
    local values = position == held and { axis.values[1] } or axis.values
    if #places * #values > ranges.MOST_POINTS then
      usage.fail(("a sweep takes at most %d points"):format(ranges.MOST_POINTS))
    end
    local longer = {}
    for _, place in ipairs(places) do
      for _, value in ipairs(values) do table.insert(longer, axes.moved(place, position, value)) end
    end
    places = longer
  end
  return places
end

---@param place opcost.Place
---@param position integer
---@param value string|number
---@return opcost.Place # a copy, with that value on one axis
function axes.moved(place, position, value)
  local copy = lists.joined(place)
  copy[position] = value
  return copy
end

---@param list opcost.Axis[]
---@param place opcost.Place
---@return string # such as "device=h100 batch=8"
function axes.where(list, place)
  local words = {}
  for position, axis in ipairs(list) do words[position] = ("%s=%s"):format(axis.name, place[position]) end
  return table.concat(words, " ")
end

return axes
