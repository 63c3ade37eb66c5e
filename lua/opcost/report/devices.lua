-- What `opcost devices` prints for a person: the list of devices, or one of them in full.
local Page = require("opcost.report.page")
local device_sets = require("opcost.fit.device_sets")
local lists = require("opcost.lists")
local units = require("opcost.report.units")

local report = {}

-- By field of a device, or of one of its links. A table's unit holds for all that is in it.
local UNITS = {
  gigaops = units.ops_rate, peaks = units.ops_rate, launch_ns = units.time,
  gb_per_sec = units.bytes_rate, intermediate_read_gb_per_sec = units.bytes_rate,
  intermediate_write_gb_per_sec = units.bytes_rate, memory_bytes = units.bytes, intermediate_bytes = units.bytes,
  resident_bytes = units.bytes, record_launch_ns = units.time, miss_ns = units.time, latency_ns = units.time,
}

---@param device table
---@return string[] the keys of its `sets`, in order
local function set_names(device)
  return lists.sorted_keys(device.sets or {})
end

---@param device table
---@return string
local function best_peak(device)
  local matrix = device.peaks and device.peaks.matrix or {}
  local peak = matrix.float16 or matrix.bfloat16 or device.gigaops
  if not peak then return "-" end
  return units.ops_rate(peak)
end

---@param device table
---@return string
local function own_set(device)
  if device.error then return "" end
  local name = device_sets.own_key(device)
  local entry = device.sets and device.sets[name] or {}
  if device.calibrated or entry.calibrated then return name .. ", fitted" end
  return name
end

---@param device table
---@return string[] the sets that it was fitted for, other than the one that it is meant for
local function other_sets(device)
  local own = device_sets.own_key(device)
  return lists.filter(set_names(device), function(name) return name ~= own and device.sets[name].calibrated end)
end

---@param page opcost.Page
---@param devices table[]
local function say_other_sets(page, devices)
  local fits = {}
  for _, device in ipairs(devices) do
    for _, set in ipairs(other_sets(device)) do table.insert(fits, { set = set, device = device.name }) end
  end
  for _, group in ipairs(lists.grouped(fits, function(fit) return fit.set end)) do
    page:say(("Fitted for --rules %s: %s."):format(group.key, table.concat(lists.pluck(group.items, "device"), ", ")))
  end
end

---@param page opcost.Page
---@param devices table[]
function report.list(page, devices)
  page:table({
    Page.column("Device", "name"),
    Page.column("Description", "description"),
    { title = "Peak", cell = best_peak },
    Page.column("Bandwidth", "gb_per_sec", units.bytes_rate),
    Page.column("Memory", "memory_bytes", units.bytes),
    Page.text_column("Rules", own_set),
  }, devices)
  page:gap()
  say_other_sets(page, devices)
  page:say("A peak is that of 16-bit products on the matrix units, where there are any.", "dim")
  page:say("'opcost devices NAME' shows every figure of one, with its sources.", "dim")
  for _, device in ipairs(devices) do
    if device.error then page:say(device.error, "red") end
  end
end

---@param fields table
---@param prefix string the path to them, such as "peaks.matrix."
---@param unit? fun(figure: number): string
---@param rows { name: string, value: string }[] the rows so far
local function flatten(fields, prefix, unit, rows)
  local has_own_units = prefix == "" or prefix:find("^links%.")
  for key, value in pairs(fields) do
    local own_unit = has_own_units and UNITS[key] or unit
    if type(value) == "table" then
      flatten(value, prefix .. key .. ".", own_unit, rows)
    else
      table.insert(rows, { name = prefix .. key, value = (own_unit or tostring)(value) })
    end
  end
end

---Says what a set was fitted to. It removes those fields, so that they are not listed with the figures too.
---@param page opcost.Page
---@param title string
---@param set opcost.FittedSet
local function say_fit(page, title, set)
  local evidence = set.evidence or {}
  local families = {}
  for name, family in pairs(evidence.families or {}) do
    if family.error then families[#families + 1] = ("%s %s"):format(name, units.percent(family.error)) end
  end
  table.sort(families)
  if evidence.model_error then table.insert(families, 1, "whole models " .. units.percent(evidence.model_error)) end
  if set.calibrated then page:say(set.calibrated, nil, title) end
  if families[1] then page:say(table.concat(families, ", "), "dim", "  Error bounds: ") end
  set.calibrated = nil
  set.evidence = nil
end

---@param page opcost.Page
---@param device table
function report.one(page, device)
  local sources = device.sources or {}
  page:heading(device.description and ("%s: %s"):format(device.name, device.description) or device.name)
  say_fit(page, "Calibrated: ", device)
  for _, name in ipairs(set_names(device)) do
    say_fit(page, ("Calibrated for %s: "):format(name), device.sets[name])
  end
  for _, field in ipairs { "name", "description", "sources" } do device[field] = nil end
  local rows = {}
  flatten(device, "", nil, rows)
  table.sort(rows, function(a, b) return a.name < b.name end)
  page:table({ Page.column("", "name"), Page.column("", "value") }, rows)
  if #sources > 0 then page:heading("Sources") end
  for _, source in ipairs(sources) do page:say(tostring(source), nil, "- ") end
end

return report
