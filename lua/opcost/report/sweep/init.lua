-- The points of a sweep as a table, JSON, CSV or a page.
local Page = require("opcost.report.page")
local columns_of = require("opcost.report.sweep.columns")
local json = require("opcost.json")
local limits_of = require("opcost.report.sweep.limits")
local lines = require("opcost.report.sweep.lines")
local spreadsheet = require("opcost.report.spreadsheet")
local summary = require("opcost.report.sweep.summary")

local report = { notes = summary.notes, html = require("opcost.report.sweep.html") }

local CSV_PREFIXES = { dims = "dim:", params = "set:", rewrites = "rewrite:" }
local TIMED_FIELDS = { "time_ns", "compute_ns", "memory_ns", "intermediate_ns", "ops", "macs", "read_bytes",
  "written_bytes", "peak_bytes", "peak_activation_bytes" }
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
  for _, field in ipairs(sweep.unitless and { "cost" } or TIMED_FIELDS) do table.insert(fields, field) end
  table.insert(fields, "inaccurate")
  table.insert(fields, "fits")
  if sweep.deadline_ns then table.insert(fields, "on_time") end
  if sweep.per and not sweep.unitless then table.insert(fields, "items_per_second") end
  for _, field in ipairs(sweep.unitless and {} or RANGE_FIELDS) do table.insert(fields, field) end
  table.insert(fields, "error")
  local write = spreadsheet.begin(out, fields)
  for _, point in ipairs(sweep.points) do
    local row = {
      device = point.device, fits = point.fits, on_time = point.on_time, items_per_second = point.items_per_second,
      error = point.error,
    }
    setmetatable(row, { __index = point.totals })
    for field, axis in pairs(axes) do row[field] = lines.value_of(point, axis) end
    write(row)
  end
end

return report
