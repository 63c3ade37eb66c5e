-- The columns of a sweep's table, in the terminal and on the page.
local Page = require("opcost.report.page")
local lines = require("opcost.report.sweep.lines")
local lists = require("opcost.lists")
local range = require("opcost.report.range")
local units = require("opcost.report.units")

---@param title string
---@param text_of fun(point: opcost.Point): string
---@return opcost.Column
local function figure(title, text_of)
  return { title = title, cell = function(point)
    if point.error then return "failed", "red" end
    return units.marked(text_of(point), point.totals.inaccurate)
  end }
end

---@param field string
---@return opcost.Column
local function total(field)
  local about = units.FIELDS[field]
  return figure(about.label, function(point) return about.unit(point.totals[field] or 0) end)
end

---@param dims string[]
---@return opcost.Column
local function rate(dims)
  return figure(table.concat(dims, "×") .. "/s", function(point)
    return point.items_per_second and units.count(point.items_per_second) or "-"
  end)
end

---@param sweep opcost.Sweep
---@return opcost.Column? # nil if no point has a range
local function time_range(sweep)
  local function words(point) return point.totals and range.of_total(point) end
  if not lists.find(sweep.points, words) then return nil end
  return { title = "Range", cell = function(point) return words(point) or "-" end }
end

---@param title string
---@param field string
---@return opcost.Column
local function verdict(title, field)
  return Page.text_column(title, function(point)
    if point[field] == nil then return "?" end
    if point[field] then return "yes" end
    return "no", "red"
  end)
end

---@param sweep opcost.Sweep
---@return opcost.Column[]
return function(sweep)
  local columns = { Page.column("Device", "device") }
  local function add(column) columns[#columns + 1] = column end
  for _, axis in ipairs(sweep.axes) do
    local function cell(point) return tostring(lines.value_of(point, axis)) end
    if axis.kind ~= "device" then add { title = axis.name, cell = cell } end
  end
  if sweep.unitless then
    add(total("cost"))
    return columns
  end
  add(total("time_ns"))
  add(time_range(sweep))
  if sweep.per then add(rate(sweep.per)) end
  add(total("ops"))
  add(total("peak_bytes"))
  add(verdict("Fits", "fits"))
  if sweep.deadline_ns then add(verdict("On time", "on_time")) end
  return columns
end
