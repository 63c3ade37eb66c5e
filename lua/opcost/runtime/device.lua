-- Device tables: loading, checking, and the figures that the core times with.
local expect = require("opcost.runtime.expect")
local native = require("opcost.runtime.native")
local new_modules = require("opcost.runtime.modules")
local tables = require("opcost.runtime.tables")

local FIELDS = {
  gigaops = "a number above 0",
  gb_per_sec = "a number above 0",
  intermediate_read_gb_per_sec = "a number above 0, or math.huge",
  intermediate_write_gb_per_sec = "a number above 0, or math.huge",
  peaks = "a table",
  memory_bytes = "a number above 0",
  intermediate_bytes = "a number, 0 or more",
  resident_bytes = "a number, 0 or more",
  multiprocessors = "a number above 0",
  clock_mhz = "a number above 0",
  compute_capability = "a number above 0",
  links = "a table",
  launch_ns = "a number, 0 or more",
  record_launch_ns = "a number",
  miss_ns = "a number, 0 or more",
  overlap = "true or false",
  overlap_exponent = "a number, 1 or more",
  name = "a string",
  rules = "a string",
  params = "a table",
  sets = "a table",
  calibrated = "a string or false",
  evidence = "a table",
  extends = "a string",
  properties = "a table",
  description = "a string",
  sources = "a table",
  extra = "a table",
}
local UNITS = { vector = "a table", matrix = "a table" }
local LINKS = { devices_per_machine = "a whole number, 0 or more", within = "a table", between = "a table" }
local LINK = { gb_per_sec = "a number above 0", latency_ns = "a number, 0 or more" }
local SET = { params = "a table", calibrated = "a string or false", evidence = "a table" }
local EVIDENCE = {
  rules = "a string",
  card = "a string",
  model_error = "a number, 0 or more",
  start_error = "a number, 0 or more",
  families = "a table",
  params = "a table",
}
local FAMILY = {
  error = "a number, 0 or more",
  shortest_ns = "a number, 0 or more",
  longest_ns = "a number, 0 or more",
  mac_dtypes = "a table",
}
-- A device that changes one of these is another card than the one that it extends.
local HARDWARE = { "gigaops", "gb_per_sec", "peaks", "multiprocessors", "clock_mhz", "intermediate_bytes" }
local DEEPEST = 32 -- devices that extend each other

local device = {}

---@param fields opcost.Device
---@return string # the rule set that is used with it unless the host chooses one
function device.rules_of(fields) return fields.rules or "roofline" end

---@param where string
---@param prefix string of their names in a message
---@param params? table
local function check_params(where, prefix, params)
  local function full_name(name) return prefix .. tostring(name) end
  expect.values(where, full_name, params or {}, "a number")
end

---@param where string
---@param by_unit table
local function check_peaks(where, by_unit)
  expect.fields(where, "unit", by_unit, UNITS)
  for unit, peaks in tables.pairs(by_unit) do
    for dtype, peak in tables.pairs(peaks) do
      if not native.is_dtype(dtype) then expect.fail(where, "peaks.%s: unknown dtype '%s'", unit, dtype) end
      expect.value(where, "a peak", peak, "a number above 0")
    end
  end
end

---@param where string
---@param links table
local function check_links(where, links)
  expect.fields(where .. ": links", "field", links, LINKS)
  if links.devices_per_machine == 0 then expect.fail(where, "links.devices_per_machine must be 1 or more") end
  for _, name in ipairs { "within", "between" } do
    local link = links[name]
    if link then expect.fields(("%s: links.%s"):format(where, name), "field", link, LINK) end
    if link and not link.gb_per_sec then expect.fail(where, "links.%s has no 'gb_per_sec'", name) end
  end
end

---@param where string
---@param evidence? opcost.Evidence
local function check_evidence(where, evidence)
  if not evidence then return end
  expect.fields(where, "evidence field", evidence, EVIDENCE)
  for name, family in tables.pairs(evidence.families or {}) do
    expect.value(where, "a family's name", name, "a string")
    expect.fields(where, "family field", family, FAMILY)
  end
end

---@param where string
---@param fields any
local function check(where, fields)
  expect.fields(where, "device field", fields, FIELDS)
  if fields.peaks then check_peaks(where, fields.peaks) end
  if fields.links then check_links(where, fields.links) end
  check_params(where, "params.", fields.params)
  check_evidence(where, fields.evidence)
  for name, set in tables.pairs(fields.sets or {}) do
    expect.fields(("%s: sets.%s"):format(where, name), "field", set, SET)
    check_params(where, ("sets.%s.params."):format(name), set.params)
    check_evidence(("%s: sets.%s"):format(where, name), set.evidence)
  end
end

---A fit's evidence goes with it, and does not hold for values that were changed by hand.
---@param base opcost.FittedSet
---@param own opcost.FittedSet
---@return opcost.Evidence?
local function evidence_after(base, own)
  if own.evidence or own.calibrated ~= nil then return own.evidence end
  if not (base.evidence and own.params) then return base.evidence end
  local unchanged = {}
  for _, name in ipairs(base.evidence.params or {}) do
    if not own.params[name] then unchanged[#unchanged + 1] = name end
  end
  return tables.merge({}, base.evidence, { params = unchanged })
end

---A device's own fields over those of the one that it extends. Parameters and links are merged by name, sets by set.
---@param base table a device, or what one holds for a set
---@param own table
---@return table
local function extend(base, own)
  local whole = tables.merge({}, base, own)
  if base.params and own.params then whole.params = tables.merge({}, base.params, own.params) end
  whole.params = whole.params or {}
  whole.evidence = evidence_after(base, own)
  if base.links then whole.links = tables.merge({}, base.links, own.links) end
  if not base.sets then return whole end
  whole.sets = tables.merge({}, base.sets)
  for name, set in next, own.sets or {} do
    whole.sets[name] = extend(base.sets[name] or {}, set)
  end
  return whole
end

---@param base opcost.Device
---@param own opcost.Device
---@return boolean
local function is_another_card(base, own)
  for _, field in ipairs(HARDWARE) do
    if own[field] and own[field] ~= base[field] then return true end
  end
  return false
end

---Notes in each of a device's fits that it is this card's.
---@param base opcost.Device
local function name_card(base)
  local function name(holder)
    if holder.evidence then holder.evidence.card = holder.evidence.card or base.name end
  end
  name(base)
  for _, set in next, base.sets or {} do name(set) end
end

---@param where string
---@param fields opcost.Device
local function require_rates(where, fields)
  for _, rate in ipairs { "gigaops", "gb_per_sec" } do
    local hint = fields.properties and "; only the grappler rules work it out from 'properties'" or ""
    if not fields[rate] then expect.fail(where, "the device has no '%s'%s", rate, hint) end
  end
end

---@param source opcost.DeviceSource
---@return string
local function name_of(source)
  if type(source) == "string" then return source end
  return source.name or "custom"
end

---@param loader opcost.runtime.Loader
---@param source opcost.DeviceSource
---@param from? opcost.runtime.File
---@return opcost.runtime.File? # nil for a table of fields
local function file_of(loader, source, from)
  if type(source) == "string" then return loader:find("device", source, from) end
  if type(source) == "table" and source.source then return { label = source.name or "device", text = source.source } end
  return nil
end

---@param loader opcost.runtime.Loader
---@param file opcost.runtime.File
---@return any # what it returns, as plain tables that nothing else holds
local function run_file(loader, file)
  local fields = new_modules(loader, file):run(file)
  if fields == nil then expect.fail(file.label, "a device file must end with 'return { ... }'") end
  if file.shipped then return fields end
  return tables.copy(fields)
end

---@param loader opcost.runtime.Loader
---@param source opcost.DeviceSource
---@param from? opcost.runtime.File the device that extends it
---@param depth integer
---@return opcost.Device
local function load_device(loader, source, from, depth)
  local file = file_of(loader, source, from)
  local where = file and file.label or "device"
  if depth > DEEPEST then expect.fail(where, "devices extend each other in a circle") end
  local fields ---@type any
  if file then
    fields = run_file(loader, file)
  else
    fields = tables.copy(source)
  end
  if type(fields) == "table" and fields.registrations then expect.fail(where, "these are rules, not a device") end
  check(where, fields)

  local name = fields.name or name_of(source)
  local has_relative_rules = fields.rules and fields.rules:find("^[^/].*%.lua$")
  if has_relative_rules then fields.rules = loader.folder_of(file) .. fields.rules end
  if fields.extends then
    local base = load_device(loader, fields.extends, file, depth + 1)
    if is_another_card(base, fields) then name_card(base) end
    fields = extend(base, fields)
  end
  fields.name = name
  if not fields.properties then require_rates(where, fields) end
  return fields
end

---An unchanged file or text gives the same table as before, so that what was worked out from it still holds.
---@param loader opcost.runtime.Loader
---@param source opcost.DeviceSource
---@return opcost.Device
function device.load(loader, source)
  local function load() return load_device(loader, source, nil, 0) end
  if type(source) == "string" then return loader:cached(source, load) end
  local is_text = type(source) == "table" and type(source.source) == "string"
  if is_text then return loader:cached(tostring(source.name) .. "\0" .. source.source, load) end
  return load()
end

---The device of an op record. TensorFlow's properties alone leave the other fields as they are.
---@param given table
---@param current opcost.Device
---@return opcost.Device
function device.of_record(given, current)
  check("the record's device", given)
  if given.properties and not given.gigaops then return tables.merge({}, current, given) end
  require_rates("the record's device", given)
  return given
end

---A user's rule may change the device that it is given. A shipped one does not, and is spared the copy.
---@param layer opcost.runtime.Layer
---@param figures opcost.Device
---@param params table<string, number>
local function apply_rule(layer, figures, params)
  local rule = layer.device --[[@as opcost.runtime.Rule]]
  local protect = layer.shipped and tables.frozen or tables.copy
  local changes = native.within(rule.where, rule.fn, protect(figures), params)
  if not changes then return end
  check(rule.where, changes)
  tables.merge(figures, changes)
end

---The device as the stack's `device` rules leave it.
---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@param params table<string, number> read-only
---@return opcost.Device
function device.figures(fields, stack, params)
  local figures = tables.merge({}, fields)
  for i = stack.floor, #stack.layers do
    if stack.layers[i].device then apply_rule(stack.layers[i], figures, params) end
  end
  require_rates(fields.name or "device", figures)
  return figures
end

return device
