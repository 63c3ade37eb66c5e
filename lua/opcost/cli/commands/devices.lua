-- opcost devices: the devices on the search path, or one of them in full.
local Page = require("opcost.report.page")
local files = require("opcost.cli.files")
local json = require("opcost.json")
local opcost = require("opcost")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local references = require("opcost.cli.references")
local selection = require("opcost.report.nodes.selection")
local units = require("opcost.report.units")

local UNITS = {
  gigaops = units.ops_rate, peaks = units.ops_rate, launch_ns = units.time,
  gb_per_sec = units.bytes_rate, intermediate_read_gb_per_sec = units.bytes_rate,
  intermediate_write_gb_per_sec = units.bytes_rate, memory_bytes = units.bytes, intermediate_bytes = units.bytes,
  resident_bytes = units.bytes, record_launch_ns = units.time, miss_ns = units.time, latency_ns = units.time,
}

---A file that does not load is listed with its error, so that it hides no other.
---@return table[]
local function all_devices()
  local engine = opcost.new { rules = { "roofline" } }
  local folders = {}
  for i, folder in ipairs(engine:search_path()) do folders[i] = folder .. "/devices" end
  local devices = {}
  for i, module in ipairs(files.modules(folders)) do
    local ok, problem = pcall(engine.set_device, engine, module.name)
    devices[i] = ok and engine:device() or { name = module.name, error = problem }
  end
  return devices
end

---@param device table
---@return string[] the keys of its `sets`, in order
local function set_names(device)
  local names = {}
  for name in pairs(device.sets or {}) do names[#names + 1] = name end
  table.sort(names)
  return names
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
  local name = references.set_key(device.rules or "roofline")
  local entry = device.sets and device.sets[name] or {}
  if device.calibrated or entry.calibrated then return name .. ", fitted" end
  return name
end

---@param device table
---@return string[] the sets that it was fitted for, other than the one that it is meant for
local function other_sets(device)
  local own = references.set_key(device.rules or "roofline")
  local names = {}
  for _, name in ipairs(set_names(device)) do
    if name ~= own and device.sets[name].calibrated then names[#names + 1] = name end
  end
  return names
end

---@param page opcost.Page
---@param devices table[]
local function say_other_sets(page, devices)
  local sets, fitted = {}, {}
  for _, device in ipairs(devices) do
    for _, set in ipairs(other_sets(device)) do
      if not fitted[set] then table.insert(sets, set) end
      fitted[set] = fitted[set] or {}
      table.insert(fitted[set], device.name)
    end
  end
  for _, set in ipairs(sets) do
    page:say(("Fitted for --rules %s: %s."):format(set, table.concat(fitted[set], ", ")))
  end
end

---@param page opcost.Page
---@param devices table[]
local function list(page, devices)
  page:table({
    Page.column("Device", "name"),
    Page.column("Description", "description"),
    { title = "Peak", cell = best_peak },
    Page.column("Bandwidth", "gb_per_sec", units.bytes_rate),
    Page.column("Memory", "memory_bytes", units.bytes),
    { title = "Rules", text = true, cell = own_set },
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
---@param prefix string
---@param unit? fun(figure: number): string
---@param rows { name: string, value: string }[] the rows so far
local function flatten(fields, prefix, unit, rows)
  for key, value in pairs(fields) do
    local has_own_unit = prefix == "" or prefix:find("^links%.")
    local own_unit = has_own_unit and UNITS[key] or unit
    if type(value) == "table" then
      flatten(value, prefix .. key .. ".", own_unit, rows)
    else
      rows[#rows + 1] = { name = prefix .. key, value = own_unit and own_unit(value) or tostring(value) }
    end
  end
end

---Says what a set was fitted to, and takes that out of it.
---@param page opcost.Page
---@param title string
---@param set opcost.FittedSet
local function say_fit(page, title, set)
  local evidence = set.evidence or {}
  local families = {}
  for name, family in pairs(evidence.families or {}) do
    if family.error then families[#families + 1] = ("%s %s"):format(name, units.share(family.error, 1)) end
  end
  table.sort(families)
  if evidence.model_error then table.insert(families, 1, "whole models " .. units.share(evidence.model_error, 1)) end
  if set.calibrated then page:say(set.calibrated, nil, title) end
  if families[1] then page:say(table.concat(families, ", "), "dim", "  Error bounds: ") end
  set.calibrated = nil
  set.evidence = nil
end

---@param page opcost.Page
---@param device table
local function show(page, device)
  local sources = device.sources or {}
  page:heading(device.description and ("%s: %s"):format(device.name, device.description) or device.name)
  say_fit(page, "Calibrated: ", device)
  for _, name in ipairs(set_names(device)) do
    say_fit(page, ("Calibrated for %s: "):format(name), device.sets[name])
  end
  for _, field in ipairs { "name", "description", "sources" } do device[field] = nil end
  local rows = {}
  flatten(device, "", nil, rows)
  page:table({ Page.column("", "name"), Page.column("", "value") },
    selection.sort_by(rows, function(row) return row.name end))
  if #sources > 0 then page:heading("Sources") end
  for _, source in ipairs(sources) do page:say(tostring(source), nil, "- ") end
end

---@type opcost.Command
return {
  usage = "[NAME|FILE] [options]",
  examples = { "opcost devices", "opcost devices h100" },

  define = function(parser)
    parser:argument("device", "A device to show in full."):args("?")
    options.add_output(parser, { "table", "json" })
  end,

  run = function(args)
    local found
    if args.device then
      local engine = opcost.new { device = args.device, rules = { "roofline" } }
      output.spare(args.output, engine:files())
      found = engine:device()
    else
      found = all_devices()
    end
    output.to(args.output, function(out)
      if args.format == "json" then return out.write(json.encode(found), "\n") end
      local present = args.device and show or list
      present(Page.new(out), found)
    end)
  end,
}
