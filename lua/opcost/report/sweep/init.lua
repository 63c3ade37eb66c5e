-- The points of a sweep as a table, JSON, CSV or a page.
local Page = require("opcost.report.page")
local columns_of = require("opcost.report.sweep.columns")
local json = require("opcost.json")
local limits_of = require("opcost.report.sweep.limits")
local lines = require("opcost.report.sweep.lines")
local lists = require("opcost.lists")
local spreadsheet = require("opcost.report.spreadsheet")
local summary = require("opcost.report.sweep.summary")

local report = { notes = summary.notes, html = require("opcost.report.sweep.html") }

local CSV_PREFIXES = { dims = "dim:", params = "set:", rewrites = "rewrite:" }
local TIMED_FIELDS = {
  "time_ns", "compute_ns", "memory_ns", "intermediate_ns", "ops", "macs", "read_bytes", "written_bytes", "peak_bytes",
  "peak_activation_bytes",
}
local RANGE_FIELDS = { "time_low_ns", "time_high_ns", "uncalibrated_ns" }

---@param out opcost.Out
---@param sweep opcost.Sweep
function report.table(out, sweep)
  local page = Page.new(out)
  page:heading(summary.title(sweep))
  page:table(columns_of(sweep), sweep.points)
  local limits, warnings = limits_of(sweep), summary.warnings(sweep)
  if #limits + #warnings > 0 then page:gap() end
  for _, limit in ipairs(limits) do page:say(limit) end
  for _, warning in ipairs(warnings) do page:say(warning, "yellow") end
end

---@param out opcost.Out
---@param sweep opcost.Sweep
function report.json(out, sweep)
  out.write('{"version":1,"model":', json.encode(sweep.model))
  if sweep.per then out.write(',"per":', json.encode(sweep.per)) end
  if sweep.summed then out.write(',"summed":', json.encode { [sweep.summed.name] = sweep.summed.values }) end
  out.write(',"points":[')
  for i, point in ipairs(sweep.points) do
    point.params, point.dims = json.object(point.params), json.object(point.dims)
    out.write(i == 1 and "\n" or ",\n", json.encode(point))
  end
  out.write("\n]}\n")
end

---@param sweep opcost.Sweep
---@return string[] # the columns that follow those of the axes
local function figure_fields(sweep)
  if sweep.unitless then return { "cost", "inaccurate", "fits", "error" } end
  local fields = lists.joined(TIMED_FIELDS, { "inaccurate", "fits" })
  if sweep.deadline_ns then table.insert(fields, "on_time") end
  if sweep.per then table.insert(fields, "items_per_second") end
  return lists.joined(fields, RANGE_FIELDS, { "error" })
end

---@param axis opcost.Axis
---@return string
local function field_of(axis) return CSV_PREFIXES[axis.kind] .. axis.name end

---@param out opcost.Out
---@param sweep opcost.Sweep
function report.csv(out, sweep)
  local axes = lists.filter(sweep.axes, function(axis) return axis.kind ~= "device" end)
  local write = spreadsheet.begin(out, lists.joined({ "device" }, lists.map(axes, field_of), figure_fields(sweep)))
  for _, point in ipairs(sweep.points) do
    local row = {
      device = point.device,
      fits = point.fits,
      on_time = point.on_time,
      items_per_second = point.items_per_second,
      error = point.error,
    }
    for _, axis in ipairs(axes) do row[field_of(axis)] = lines.value_of(point, axis) end
    write(row, point.totals)
  end
end

return report
