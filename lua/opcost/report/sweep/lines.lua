-- The points of a sweep in lines along one axis. Within a line nothing else changes.
local lists = require("opcost.lists")

local lines = {}

---@class opcost.Line
---@field name string the device, and the values of the other axes that vary
---@field points opcost.Point[]

---@param point opcost.Point
---@param axis opcost.Axis
---@return string|number
function lines.value_of(point, axis)
  if axis.kind == "device" then return point.device end
  return point[axis.kind][axis.name]
end

---@param axes opcost.Axis[]
---@param kind? string
---@return opcost.Axis? # the axis of that kind with most values, if any has several
function lines.longest(axes, kind)
  local longest, most_values = nil, 1
  for _, axis in ipairs(axes) do
    local is_wanted = not kind or axis.kind == kind
    if is_wanted and #axis.values > most_values then
      longest, most_values = axis, #axis.values
    end
  end
  return longest
end

---@param sweep opcost.Sweep
---@param point opcost.Point
---@param along? opcost.Axis
---@return string
local function name_of(sweep, point, along)
  local words = {}
  if not (along and along.kind == "device") then words[1] = point.device end
  for _, axis in ipairs(sweep.axes) do
    local is_found = sweep.largest and sweep.largest.axis == axis
    if axis ~= along and axis.kind ~= "device" and #axis.values > 1 and not is_found then
      table.insert(words, ("%s=%s"):format(axis.name, lines.value_of(point, axis)))
    end
  end
  return table.concat(words, ", ")
end

---@param sweep opcost.Sweep
---@param along? opcost.Axis
---@return opcost.Line[]
function lines.of(sweep, along)
  local groups = lists.grouped(sweep.points, function(point) return name_of(sweep, point, along) end)
  return lists.map(groups, function(group) return { name = group.key, points = group.items } end)
end

return lines
