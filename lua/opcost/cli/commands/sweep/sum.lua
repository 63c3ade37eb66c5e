-- sweep --sum: the points that differ only in one dim become one, as if they ran one after another.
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
  local groups, by_others = {}, {}
  for i, place in ipairs(places) do
    local others = table.concat(place, "\0", 1, position - 1) .. "\0" .. table.concat(place, "\0", position + 1)
    if not by_others[others] then
      by_others[others] = {}
      table.insert(groups, by_others[others])
    end
    table.insert(by_others[others], points[i])
  end
  local summed = {}
  for i, group in ipairs(groups) do summed[i] = sum_of(group, axis.name) end
  return summed
end
