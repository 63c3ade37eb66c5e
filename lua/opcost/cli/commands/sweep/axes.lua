-- What a sweep varies: devices, the parameters of rewrites and of rules, and dims.
local ranges = require("opcost.cli.commands.sweep.ranges")
local usage = require("opcost.cli.usage")

local axes = {}

---@class opcost.Axis
---@field kind "device"|"rewrites"|"params"|"dims"
---@field name string
---@field values (string|number)[]

---@alias opcost.Place (string|number)[] one value for each axis

---@param args table
---@param rewrites opcost.RewriteAxes
---@return opcost.Axis[] the slowest first, since a change of device is the most expensive
function axes.of(args, rewrites)
  local list, devices = {}, {}
  for _, names in ipairs(args.device) do
    for name in names:gmatch("[^,]+") do devices[#devices + 1] = name end
  end
  if #devices > 0 then list[1] = { kind = "device", name = "device", values = devices } end
  table.move(rewrites.axes, 1, #rewrites.axes, #list + 1, list)
  for _, group in ipairs { { "params", args.set }, { "dims", args.dim } } do
    local seen = {}
    for _, setting in ipairs(group[2]) do
      if seen[setting.name] then usage.fail(("'%s' is given twice; put commas between values"):format(setting.name)) end
      seen[setting.name] = true
      local is_formula = type(setting.value) == "string"
      if not is_formula then table.insert(list, { kind = group[1], name = setting.name, values = setting.value }) end
    end
  end
  if #list == 0 then usage.fail("nothing to sweep: give --dim, --device or --set a list, as in --dim batch=1,2,4") end
  return list
end

---@param list opcost.Axis[]
---@param name string
---@return integer? # the position of that dim's axis
function axes.find_dim(list, name)
  for position, axis in ipairs(list) do
    if axis.kind == "dims" and axis.name == name then return position end
  end
  return nil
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
  local copy = table.move(place, 1, #place, 1, {})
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
