-- Saves a fit in a device file, beside the parameters that the device has for other rule sets.
local device_file = require("opcost.cli.commands.fit.device_file")
local device_sets = require("opcost.fit.device_sets")
local evidence = require("opcost.fit.evidence")
local lists = require("opcost.lists")
local opcost = require("opcost")
local output = require("opcost.cli.output")
local references = require("opcost.cli.commands.fit.references")
local units = require("opcost.report.units")
local wording = require("opcost.report.words")

---A device names one rule set. That is enough if the last of `--rules` brings the others with it.
---@param engine opcost.Engine
---@param last string
---@return boolean
local function stands_for_all(engine, last)
  local wanted = engine:layers()
  local alone = opcost.new { device = { gigaops = 1, gb_per_sec = 1, rules = last } }:layers()
  for i, layer in ipairs(wanted) do
    if not alone[i] or alone[i].path ~= layer.path then return false end
  end
  return #alone == #wanted
end

---@param data opcost.fit.Dataset
---@param source? string whose measurements they are
---@return string
local function what_was_measured(data, source)
  local counts = data:counts()
  local words = {}
  if counts.op > 0 then table.insert(words, units.plural(counts.op, "op time")) end
  if counts.model > 0 then table.insert(words, units.plural(counts.model, "model run")) end
  local counted = table.concat(words, " and ")
  if not source then return counted end
  return ("%s from %s"):format(counted, source)
end

---@param set opcost.fit.SavedSet
---@param fitted opcost.Fitted
---@param args table
---@param is_addition boolean the fit moved only some of the set's values, so its earlier measurements still count
local function record_measurements(set, fitted, args, is_addition)
  local earlier, earlier_words = set.evidence, set.calibrated
  local words = what_was_measured(fitted.data, args.source)
  set.evidence = evidence.of(fitted.data, fitted.result)
  set.calibrated = words
  if not (is_addition and earlier and earlier_words) then return end
  evidence.add_earlier(set.evidence, earlier)
  set.calibrated = earlier_words
  if not earlier_words:find(words, 1, true) then set.calibrated = ("%s; %s"):format(earlier_words, words) end
end

---@param by_name table<string, opcost.fit.SavedParam>
---@return opcost.fit.SavedParam[]
local function in_order(by_name)
  return lists.map(lists.sorted_keys(by_name), function(name) return by_name[name] end)
end

---The names of the parameters that have a value anywhere in the file, other than in one set.
---@param file opcost.fit.DeviceFile
---@param skipped opcost.fit.SavedSet
---@return table<string, boolean>
local function names_in_other_sets(file, skipped)
  local names = {}
  local function add(set)
    if set == skipped then return end
    for _, param in ipairs(set.params or {}) do names[param.name] = true end
  end
  add(file)
  for _, set in pairs(file.sets) do add(set) end
  return names
end

---What the set must hold for the file to give the fitted times.
---@param target opcost.FitTarget
---@param set opcost.fit.SavedSet
---@param fitted opcost.Fitted
---@param settings opcost.Setting[]
---@return opcost.fit.SavedParam[]
local function params_to_save(target, set, fitted, settings)
  local by_name = {}
  local is_pinned = {}
  if target.is_start then
    for _, param in ipairs(set.params or {}) do by_name[param.name] = param end
  else
    -- The fit did not see the file's other values, so the set must not take them over.
    is_pinned = names_in_other_sets(target.file, set)
  end
  for _, setting in ipairs(settings) do is_pinned[setting.name] = true end
  for _, param in ipairs(fitted.engine:params()) do
    if is_pinned[param.name] and not param.switch then by_name[param.name] = param --[[@as opcost.fit.SavedParam]] end
  end
  for _, param in ipairs(fitted.result.params) do
    if param.status ~= "unused" then by_name[param.name] = param --[[@as opcost.fit.SavedParam]] end
  end
  return in_order(by_name)
end

---The key in `sets` that the fit belongs under, or nil if it belongs in the device's own `params`. Every set sees
---those, so they go only to the set that the device is meant for, or to the first that it is given.
---@param device opcost.Device
---@param layers opcost.Layer[] those that were fitted
---@return string?
local function key_in_sets(device, layers)
  local key = device_sets.key(layers[#layers].name)
  local sets = device.sets or {}
  for _, layer in ipairs(layers) do
    -- An entry of `sets` would hide the device's own `params`.
    if sets[device_sets.key(layer.name)] and not layer.hidden then return key end
  end
  if key == device_sets.own_key(device) then return nil end
  local is_blank = not (device.rules or device.calibrated or device.sets or next(device.params or {}))
  if is_blank then return nil end
  return key
end

---@param target opcost.FitTarget
---@param key string
---@return boolean # whether the set of that key is one of the layers below the device's own set
local function own_set_lies_on(target, key)
  local loads, layers = pcall(function() return opcost.new { device = target.source }:layers() end)
  if not loads then return false end
  for i = 1, #layers - 1 do
    if device_sets.key(layers[i].name) == key then return true end
  end
  return false
end

---An entry for a set below the device's own would hide its `params`, so those get an entry too.
---@param target opcost.FitTarget
---@param key string
local function protect_own_set(target, key)
  local device = target.device
  local own = device_sets.own_key(device)
  local has_entry = device.sets and device.sets[own]
  if has_entry or not device.params or not own_set_lies_on(target, key) then return end
  local by_name = {}
  for name, value in pairs(device.params) do by_name[name] = { name = name, value = value } end
  for _, param in ipairs(target.file.params or {}) do by_name[param.name] = param end
  local calibrated = device.calibrated or false
  target.file.sets[own] = { calibrated = calibrated, evidence = device.evidence, params = in_order(by_name) }
  target.file.params = nil
  target.file.calibrated = nil
  target.file.evidence = nil
end

---@param target opcost.FitTarget
---@param key? string
---@return opcost.fit.SavedSet
local function set_in_file(target, key)
  if not key then return target.file end
  target.file.sets[key] = target.file.sets[key] or {}
  return target.file.sets[key]
end

---Makes a new file name the fitted set, where one name can stand for it. An earlier fit keeps its own.
---@param target opcost.FitTarget
---@param engine opcost.Engine
---@param sets string[] from `--rules`
---@return string[] the flags that the user must still give
local function name_rules(target, engine, sets)
  local last = sets[#sets]
  if not last then return {} end
  if stands_for_all(engine, last) then
    local reference = references.written_in(last, target.path)
    if target.is_new then target.file.rules = reference end
    if target.file.rules == reference then return {} end
  end
  return lists.map(sets, function(set) return "--rules " .. wording.quoted(set) end)
end

---@param paths string[]
---@return string
local function file_names(paths)
  return table.concat(lists.map(paths, function(path) return path:match("[^/]*$") end), ", ")
end

---@param file opcost.fit.DeviceFile
---@param data_paths string[]
---@param flags string[]
---@return string[]
local function remarks_for(file, data_paths, flags)
  local fits = file.params and 1 or 0
  for _ in pairs(file.sets) do fits = fits + 1 end
  if fits > 1 then return { device_file.SIGNATURE .. ", for several rule sets." } end
  local remarks = { ("%s, from %s."):format(device_file.SIGNATURE, file_names(data_paths)) }
  if #flags > 0 then remarks[2] = ("Use it with %s."):format(table.concat(flags, " ")) end
  return remarks
end

---@param target opcost.FitTarget
---@param fitted opcost.Fitted
---@param args table
---@return string advice on its use
return function(target, fitted, args)
  local file = target.file
  local layers = fitted.engine:layers()
  local key = key_in_sets(target.device, layers)
  if key then protect_own_set(target, key) end
  local set = set_in_file(target, key)
  set.params = params_to_save(target, set, fitted, args.set)
  record_measurements(set, fitted, args, target.is_start and #args.only > 0)
  set.evidence.rules = device_sets.key(layers[#layers].name)

  local sets = args.rules
  if not sets[1] and key and key ~= device_sets.own_key(target.device) then sets = { layers[#layers].name } end
  local flags = name_rules(target, fitted.engine, sets)
  if key and args.overlap ~= nil then
    -- The device's `overlap` would change the times of its other sets too.
    table.insert(flags, args.overlap and "--overlap" or "--no-overlap")
  elseif not key and (args.overlap ~= nil or not target.is_start) then
    file.overlap = args.overlap
  end

  file.remarks = remarks_for(file, args.data, flags)
  output.to(target.path, function(out) out.write(device_file.format(file)) end)
  if target.path == "-" then return "The device went to standard output." end
  table.insert(flags, 1, "--device " .. wording.quoted(references.as_path(target.path)))
  return "Saved. Use it with " .. table.concat(flags, " ")
end
