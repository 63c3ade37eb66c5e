-- sweep --sum: the points that differ only in one dim become one, as if they ran one after another.
local axes = require("opcost.cli.commands.sweep.axes")
local lists = require("opcost.lists")
local sums = require("opcost.report.sums")

---@param points opcost.Point[]
---@param name string the dim
---@return opcost.Point
local function sum_of(points, name)
  local sum, runs = points[1], {}
  for i, point in ipairs(points) do
    point.dims[name] = nil
    if point.error then return point end
    runs[i] = { totals = point.totals, count = 1 }
    if point.fits == false then sum.fits = false end
    if i > 1 and point.items then sum.items = sum.items + point.items end
  end
  sum.totals = sums.of(runs)
  sum.notes = points[#points].notes
  return sum
end

---@param points opcost.Point[] one for each place
---@param places opcost.Place[]
---@param axis opcost.Axis
---@param position integer of that axis
---@return opcost.Point[]
return function(points, places, axis, position)
  local others_of = {} -- by point: its values on the other axes, as one key
  for i, place in ipairs(places) do others_of[points[i]] = table.concat(axes.moved(place, position, ""), "\0") end
  local groups = lists.grouped(points, function(point) return others_of[point] end)
  return lists.map(groups, function(group) return sum_of(group.items, axis.name) end)
end
