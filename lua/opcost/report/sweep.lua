-- The points of a sweep as a table, JSON or CSV, and where the model stops fitting in memory.
local Page = require("opcost.report.page")
local json = require("opcost.json")
local spreadsheet = require("opcost.report.spreadsheet")
local units = require("opcost.report.units")

local report = {}

local MOST_LIMITS = 12
local CSV_PREFIXES = { dims = "dim:", params = "set:", rewrites = "rewrite:" }
local TIMED_FIELDS = { "time_ns", "compute_ns", "memory_ns", "intermediate_ns", "ops", "macs", "read_bytes",
  "written_bytes", "peak_bytes", "peak_activation_bytes" }

---@class opcost.Sweep
---@field model string
---@field axes opcost.Axis[]
---@field points opcost.Point[]
---@field unitless? boolean
---@field notes string[] on the first point that did not fail

---@param axes opcost.Axis[]
---@param values (string|number)[]
---@return string
function report.where(axes, values)
  local words = {}
  for a, axis in ipairs(axes) do words[a] = ("%s=%s"):format(axis.name, values[a]) end
  return table.concat(words, " ")
end

---@param point opcost.Point
---@param axis opcost.Axis
---@return string|number
local function value_of(point, axis)
  if axis.kind == "device" then return point.device end
  return point[axis.kind][axis.name]
end

---The points in lines along the dim that has most values; within a line nothing else changes.
---@param sweep opcost.Sweep
---@return { name: string, points: opcost.Point[] }[] lines, opcost.Axis? along
local function lines_of(sweep)
  local along, most_values = nil, 1
  for _, axis in ipairs(sweep.axes) do
    if axis.kind == "dims" and #axis.values > most_values then
      along, most_values = axis, #axis.values
    end
  end
  local lines, by_name = {}, {}
  for _, point in ipairs(sweep.points) do
    local name = point.device
    for _, axis in ipairs(sweep.axes) do
      if axis ~= along and axis.kind ~= "device" and #axis.values > 1 then
        name = ("%s, %s=%s"):format(name, axis.name, value_of(point, axis))
      end
    end
    if not by_name[name] then
      by_name[name] = { name = name, points = {} }
      lines[#lines + 1] = by_name[name]
    end
    table.insert(by_name[name].points, point)
  end
  return lines, along
end

---@param line { name: string, points: opcost.Point[] }
---@param along? opcost.Axis
---@return string? nil if every point fits
local function limit_of(line, along)
  local function size(point) return along and value_of(point, along) or 0 end
  local over -- the smallest point that does not fit
  for _, point in ipairs(line.points) do
    local is_smaller = not over or size(point) < size(over)
    if point.fits == false and is_smaller then over = point end
  end
  if not over then return nil end
  local under -- the largest point before it that does
  for _, point in ipairs(line.points) do
    local is_larger = not under or size(point) > size(under)
    if point.fits and size(point) < size(over) and is_larger then under = point end
  end
  local peak = units.marked(units.bytes(over.totals.peak_bytes), over.totals.inaccurate)
  local need = ("needs %s of %s"):format(peak, units.bytes(over.memory_bytes))
  if not along then return ("%s: does not fit; it %s."):format(line.name, need) end
  local verdict = under and ("fits up to %s=%d"):format(along.name, size(under)) or "does not fit"
  return ("%s: %s; %s=%d %s."):format(line.name, verdict, along.name, size(over), need)
end

---@param sweep opcost.Sweep
---@return string[] sentences
local function limits_of(sweep)
  local lines, along = lines_of(sweep)
  local limits = {}
  for _, line in ipairs(lines) do limits[#limits + 1] = limit_of(line, along) end
  if #limits > MOST_LIMITS then
    local more = ("%s more stop fitting; see the Fits column."):format(units.exact(#limits - MOST_LIMITS))
    return table.move(limits, 1, MOST_LIMITS, 1, { [MOST_LIMITS + 1] = more })
  end
  return limits
end

---@param page opcost.Page
---@param sweep opcost.Sweep
local function close_with_notes(page, sweep)
  local limits, said, all_fit = limits_of(sweep), {}, true
  local function once(sentence)
    if not said[sentence] then page:say(sentence, "yellow") end
    said[sentence] = true
  end
  for _, point in ipairs(sweep.points) do
    if not point.fits then all_fit = false end
  end
  page:gap()
  if all_fit then page:say("Every point fits in its device's memory.") end
  for _, limit in ipairs(limits) do page:say(limit) end
  for _, note in ipairs(sweep.notes) do once(note) end
  for _, point in ipairs(sweep.points) do
    for _, note in ipairs(point.rewrite_notes or {}) do once(note) end
    if point.not_calibrated then once(point.device .. " is not calibrated: its times come from a datasheet.") end
    if point.totals and point.totals.inaccurate then once("~ marks a guess; 'opcost estimate' says why.") end
  end
end

---@param point opcost.Point
---@return string
---@return string? style
local function fits_cell(point)
  if point.fits == nil then return "?" end
  if point.fits then return "yes" end
  return "no", "red"
end

---@param out opcost.Out
---@param sweep opcost.Sweep
function report.table(out, sweep)
  local page, timed = Page.new(out), not sweep.unitless
  local function total(field)
    local about = units.FIELDS[field]
    return { title = about.label, cell = function(point)
      if point.error then return "failed", "red" end
      return units.marked(about.unit(point.totals[field] or 0), point.totals.inaccurate)
    end }
  end
  local columns = { Page.column("Device", "device") } ---@type (opcost.Column|false)[]
  for _, axis in ipairs(sweep.axes) do
    local function cell(point) return tostring(value_of(point, axis)) end
    if axis.kind ~= "device" then table.insert(columns, { title = axis.name, cell = cell }) end
  end
  for _, field in ipairs(timed and { "time_ns", "ops", "peak_bytes" } or { "cost" }) do
    columns[#columns + 1] = total(field)
  end
  if timed then table.insert(columns, { title = "Fits", text = true, cell = fits_cell }) end
  page:heading(("%s: %s"):format(sweep.model, units.plural(#sweep.points, "point")))
  page:table(columns, sweep.points)
  close_with_notes(page, sweep)
end

---@param out opcost.Out
---@param sweep opcost.Sweep
function report.json(out, sweep)
  out.write('{"version":1,"model":', json.encode(sweep.model), ',"points":[')
  for i, point in ipairs(sweep.points) do
    point.params, point.dims = json.object(point.params), json.object(point.dims)
    out.write(i == 1 and "\n" or ",\n", json.encode(point))
  end
  out.write("\n]}\n")
end

---@param out opcost.Out
---@param sweep opcost.Sweep
function report.csv(out, sweep)
  local fields, axes = { "device" }, {}
  for _, axis in ipairs(sweep.axes) do
    if axis.kind ~= "device" then
      fields[#fields + 1] = CSV_PREFIXES[axis.kind] .. axis.name
      axes[fields[#fields]] = axis
    end
  end
  for _, field in ipairs(sweep.unitless and { "cost" } or TIMED_FIELDS) do fields[#fields + 1] = field end
  for _, field in ipairs { "inaccurate", "fits", "error" } do table.insert(fields, field) end
  local write = spreadsheet.begin(out, fields)
  for _, point in ipairs(sweep.points) do
    local row = { device = point.device, fits = point.fits, error = point.error }
    setmetatable(row, { __index = point.totals })
    for field, axis in pairs(axes) do row[field] = value_of(point, axis) end
    write(row)
  end
end

return report
