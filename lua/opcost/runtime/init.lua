-- An engine's settings, and the files loaded from them. The C side calls these functions by name.
-- Each setter loads first and assigns last, so one that fails changes nothing.
local calibration = require("opcost.runtime.calibration")
local devices = require("opcost.runtime.device")
local dialects = require("opcost.runtime.dialects")
local expect = require("opcost.runtime.expect")
local find_evidence = require("opcost.runtime.evidence")
local native = require("opcost.runtime.native")
local new_evaluator = require("opcost.runtime.evaluate")
local new_loaded_stack = require("opcost.runtime.loaded_stack")
local new_loader = require("opcost.runtime.loader")
local new_stack = require("opcost.runtime.stack")
local tables = require("opcost.runtime.tables")

local runtime = {}

local own_folders = {} ---@type string[]
local rule_sources = {} ---@type opcost.RulesSource[]
local device_source = "h100" ---@type opcost.DeviceSource
local chosen = {} ---@type table<string, number> the parameters that the host has set
local overlap = nil ---@type boolean?
local choices = 0 -- how often the host has set a parameter or the overlap
local revision = 0

-- Loaded on demand, so that the defaults are never read when something else is chosen.
local loader, device, loaded

---@type table<string, opcost.runtime.LoadedStack> the host's rule sets, by the device's set that they lie on
local kept_stacks = {}

---@return string[]
function runtime.search_path()
  local roots = tables.copy(own_folders)
  for folder in (native.getenv("OPCOST_PATH") or ""):gmatch("[^:]+") do
    roots[#roots + 1] = folder
  end
  roots[#roots + 1] = native.shipped_rules()
  return roots
end

---@return opcost.runtime.Loader
local function current_loader()
  loader = loader or new_loader(runtime.search_path())
  return loader
end

---@return opcost.Device
local function current_device()
  device = device or devices.load(current_loader(), device_source)
  return device
end

---@return string
local function device_rules() return current_device().rules or "roofline" end

---@param stack opcost.runtime.Stack
---@param others table<string, opcost.runtime.LoadedStack> those that stay loaded beside it
local function use(stack, others)
  local made = new_loaded_stack(stack)
  if stack.default then others[stack.default] = made end
  loaded = made
  kept_stacks = others
end

---@return opcost.runtime.Stack
local function current_stack()
  local wanted = loaded
  local default = loaded and loaded.stack.default
  if default and default ~= device_rules() then wanted = kept_stacks[device_rules()] end
  if wanted then
    loaded = wanted
  else
    use(new_stack(current_loader(), rule_sources, device_rules), kept_stacks)
  end
  return loaded.stack
end

---@return opcost.runtime.Fitting
local function current_fitting()
  current_stack()
  return loaded:fitting_for(current_device())
end

---@param folder string
function runtime.add_path(folder)
  own_folders[#own_folders + 1] = folder
  current_loader():set_roots(runtime.search_path())
  kept_stacks = {}
end

---@param source opcost.DeviceSource
function runtime.set_device(source)
  device = devices.load(current_loader(), source)
  device_source = tables.copy(source)
end

---@param sources opcost.RulesSource[]
function runtime.set_rules(sources)
  if #sources > 0 then
    use(new_stack(current_loader(), sources, device_rules), {})
  else
    kept_stacks = {}
    loaded = nil
  end
  rule_sources = tables.merge({}, sources)
end

---@param source opcost.RulesSource
function runtime.add_rules(source)
  local sources = tables.merge({}, rule_sources)
  table.insert(sources, source)
  runtime.set_rules(sources)
end

---@type table<table, string> by rule set: the op and the identity of the callback that it was made for
local callbacks = setmetatable({}, { __mode = "k" })

---@param op string
---@param identity string
---@param rule function
---@param adjusts boolean it takes the work of the layers below
function runtime.add_callback(op, identity, rule, adjusts)
  local function adjust(asked, ctx) return rule(asked, ctx:base(asked)) end
  local set = require("opcost.rules").new { name = "callback" }
  set:cost(op, adjusts and adjust or rule)
  for _, call in ipairs(set.registrations) do
    call.where = "callback:" .. #rule_sources + 1
  end
  callbacks[set] = identity .. op
  runtime.add_rules(set)
end

---@param op string
---@param identity string
function runtime.remove_callback(op, identity)
  local sources = tables.merge({}, rule_sources)
  for i = #sources, 1, -1 do
    if callbacks[sources[i]] == identity .. op then
      table.remove(sources, i)
      return runtime.set_rules(sources)
    end
  end
  native.fail("argument", ("no such callback has been added for '%s'"):format(op))
end

function runtime.reload()
  local reader = new_loader(runtime.search_path())
  local loaded_device = devices.load(reader, device_source)
  local stack = new_stack(reader, rule_sources, function() return loaded_device.rules or "roofline" end)
  stack:read_all()
  use(stack, {})
  loader, device = reader, loaded_device
end

---@param param opcost.Param
---@param value number
---@return string? # what is wrong with it
local function out_of_bounds(param, value)
  local message = "'%s' must be at %s %s, not %s"
  if param.min and value < param.min then return message:format(param.name, "least", param.min, value) end
  if param.max and value > param.max then return message:format(param.name, "most", param.max, value) end
end

---@param name string
---@param value? number
function runtime.set_param(name, value)
  local stack = current_stack()
  local known = stack.param_index
  if not known[name] then
    local hint = expect.nearest(name, known)
    if hint == "" then hint = "; 'opcost rules NAME' lists a set's" end
    native.fail("argument", ("the rules have no parameter '%s'%s"):format(name, hint))
  end
  if value ~= nil then
    if math.type(value) == nil or value - value ~= 0 then
      native.fail("argument", ("parameter '%s' must be a finite number"):format(name))
    end
    local problem = out_of_bounds(stack.params[known[name]], value)
    if problem then native.fail("argument", "parameter " .. problem) end
  end
  choices = choices + 1
  chosen[name] = value
end

---@param flag? boolean
function runtime.set_overlap(flag)
  choices = choices + 1
  overlap = flag
end

---@param param opcost.Param
---@param fitted? number the device's value
---@return number
local function value_of(param, fitted)
  if chosen[param.name] then return chosen[param.name] end
  if not fitted then return param.default end
  local problem = out_of_bounds(param, fitted)
  if problem then expect.fail(device.name, "parameter %s", problem) end
  return fitted
end

---@param own? table the device of an op record
---@return table # the device as the core times with it
function runtime.figures(own)
  local fields = own and devices.of_record(own, device) or device
  local stack = loaded.stack
  local figures = devices.figures(fields, stack, loaded.params) --[[@as table]]
  if stack.options.overlap ~= nil then figures.overlap = stack.options.overlap end
  if overlap ~= nil then figures.overlap = overlap end
  figures.residency = stack.options.residency
  return figures
end

---Brings all that is loaded up to date with the settings.
---@return opcost.runtime.Evaluator
---@return opcost.Options
---@return integer revision
---@return integer rules_revision at which this stack was first used
---@return integer first_revision at which it was first used with this device and these choices
function runtime.prepare()
  revision = revision + 1
  local fitting = current_fitting()
  loaded:update(fitting, value_of, overlap, revision)
  if fitting.choices ~= choices then
    fitting.since = revision
    fitting.choices = choices
  end
  return loaded.evaluator, loaded.stack.options, revision, loaded.since, fitting.since
end

---@param earlier integer a revision
---@return boolean device whether it has changed since, for the stack in use
---@return integer[] params the indices of those that have
function runtime.changes(earlier) return loaded:changes(earlier) end

---After `prepare`.
---@return integer revision at which it was made
---@return table evidence
function runtime.evidence()
  local fitting = loaded.fitting
  if not fitting.evidence then
    fitting.evidence_revision = revision
    fitting.evidence = find_evidence(device, loaded.stack, fitting.fits, fitting.overridden)
  end
  return fitting.evidence_revision, fitting.evidence
end

---@return opcost.Param[] # by index, with the retired ones
function runtime.declared_params() return loaded.stack.params end

---@return string[] # sentences on the retired parameters that the host or the device gives a value
local function retired_notes()
  local notes, stored = {}, {}
  for _, param in ipairs(loaded.stack.retired) do
    if chosen[param.name] then
      notes[#notes + 1] = ("The parameter %s is retired: %s."):format(param.name, param.retired)
    elseif loaded.fitting.values[param.name] then
      stored[#stored + 1] = param.name
    end
  end
  if #stored == 0 then return notes end
  local text = "%s has values for retired parameters, so fit it again: %s."
  notes[#notes + 1] = text:format(device.name, table.concat(stored, ", "))
  return notes
end

---@return string device
---@return string[] rules
---@return string[] notes
function runtime.names() return current_device().name, current_stack().names, retired_notes() end

---@return opcost.Device # its inner tables are the engine's own, and the C side copies them
function runtime.device()
  local copy = tables.merge({}, current_device())
  if copy.sets then copy.calibrated = calibration.text(copy, current_stack()) end
  return copy
end

---@return opcost.Param[]
function runtime.params()
  local list = {}
  local fitted = current_fitting().values
  for _, param in ipairs(loaded.stack.params) do
    if not param.retired then list[#list + 1] = tables.merge({ value = value_of(param, fitted[param.name]) }, param) end
  end
  return list
end

---@return opcost.Layer[]
function runtime.layers()
  local list = {}
  local stack = current_stack()
  for i, layer in ipairs(stack.layers) do
    list[i] = { name = layer.name, description = layer.about.description, path = layer.path }
    if i > 1 and i < stack.floor then list[i].hidden = true end
    if not layer.shipped then list[i].ops = layer:costed_ops() end
  end
  return list
end

---@return string[]
function runtime.files()
  local seen, paths = {}, {}
  for _, path in ipairs(current_loader().files) do
    if not seen[path] then table.insert(paths, path) end
    seen[path] = true
  end
  return paths
end

---@param dialect string
---@param domain string
---@param name string
---@param opset? integer the dialect's default, if none is given
---@return { shape: string?, cost: string? }
function runtime.rule_for(dialect, domain, name, opset)
  local about = dialects.by_name[dialect]
  if not about then native.fail("argument", ("a dialect is %s, not '%s'"):format(dialects.CHOICES, dialect)) end
  local default_opset = domain == "" and about.opset or about.domain_opset
  current_stack()
  local _, shape, cost = loaded.evaluator:resolve(dialect, domain, name, opset or default_opset)
  return { shape = shape, cost = cost }
end

---@type table<lightuserdata, opcost.runtime.Rewrite[]> by model
runtime.rewrites = {}

---@param model lightuserdata
---@param source opcost.RewriteSource
---@param given? table<string, any> its parameters
function runtime.add_rewrite(model, source, given)
  local list = runtime.rewrites[model] or {}
  require("opcost.runtime.rewrite").add(list, current_loader(), source, given)
  runtime.rewrites[model] = list
end

---@param model lightuserdata
---@param original lightuserdata the model that it is a copy of
function runtime.copy_rewrites(model, original)
  local list = runtime.rewrites[original]
  runtime.rewrites[model] = table.move(list, 1, #list, 1, {})
end

local queued_rewrites = {} ---@type opcost.runtime.Rewrite[] of the model that is being analysed

---@param op_types table<string, boolean>
---@return string[] # the rewrites that the rule set asks for on a model with these ops
local function automatic_rewrites(op_types)
  local names = {}
  for _, entry in ipairs(loaded.stack.options.rewrites or {}) do
    local applies = entry.ops == nil
    for _, op in ipairs(entry.ops or {}) do applies = applies or op_types[op] end
    if applies then table.insert(names, entry.name) end
  end
  return names
end

---@param model lightuserdata
---@param op_types table<string, boolean>
---@return integer count
function runtime.queue_rewrites(model, op_types)
  local own, automatic = runtime.rewrites[model] or {}, automatic_rewrites(op_types)
  if #own + #automatic == 0 then return 0 end
  queued_rewrites = require("opcost.runtime.rewrite").queue(own, automatic, current_loader())
  return #queued_rewrites
end

---@param index integer
---@return function run, string name, string label, boolean automatic
function runtime.prepare_rewrite(index)
  return require("opcost.runtime.rewrite").prepare(queued_rewrites, index, loaded.fitting.view)
end

---@return opcost.runtime.Evaluator # the one that tells rewrites each op's family
function runtime.family_evaluator()
  if not loaded.family_evaluator then
    local rewrites = require("opcost.runtime.rewrite")
    local families = rewrites.family_stack(loaded.stack)
    local params = rewrites.family_params(families, loaded.params)
    loaded.family_evaluator = new_evaluator(families, params, loaded.device_for_rules)
  end
  return loaded.family_evaluator
end

return runtime
