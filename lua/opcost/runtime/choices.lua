-- The parameters and the overlap that the host has set, and the revisions by which the C side sees what has changed.
local devices = require("opcost.runtime.device")
local expect = require("opcost.runtime.expect")
local find_evidence = require("opcost.runtime.evidence")
local native = require("opcost.runtime.native")
local sources = require("opcost.runtime.sources")
local tables = require("opcost.runtime.tables")

local choices = {}

local chosen = {} ---@type table<string, number> by parameter
local overlap = nil ---@type boolean?
local choice_count = 0 -- how often the host has set either
local revision = 0 -- how often `prepare` has run

---@param param opcost.Param
---@param value number
---@return string? # what is wrong with it
local function out_of_bounds(param, value)
  local message = "'%s' must be at %s %s, not %s"
  if param.min and value < param.min then return message:format(param.name, "least", param.min, value) end
  if param.max and value > param.max then return message:format(param.name, "most", param.max, value) end
end

---@param param opcost.Param
---@param value any
local function check_value(param, value)
  local is_finite = math.type(value) ~= nil and math.abs(value + 0.0) < math.huge
  if not is_finite then native.fail("argument", ("parameter '%s' must be a finite number"):format(param.name)) end
  local problem = out_of_bounds(param, value)
  if problem then native.fail("argument", "parameter " .. problem) end
end

---@param name string
---@param value? number nil goes back to the device's value or the default
function choices.set_param(name, value)
  local stack = sources.current_stack().stack
  local known = stack.param_index
  if not known[name] then
    local hint = expect.nearest(name, known)
    if hint == "" then hint = "; 'opcost rules NAME' lists a set's" end
    native.fail("argument", ("the rules have no parameter '%s'%s"):format(name, hint))
  end
  if value ~= nil then check_value(stack.params[known[name]], value) end
  choice_count = choice_count + 1
  chosen[name] = value
end

---@param flag? boolean
function choices.set_overlap(flag)
  choice_count = choice_count + 1
  overlap = flag
end

---@param param opcost.Param
---@param fitted? number the device's value
---@return number
local function value_of(param, fitted)
  if chosen[param.name] then return chosen[param.name] end
  if not fitted then return param.default end
  local problem = out_of_bounds(param, fitted)
  if problem then expect.fail(sources.device.name, "parameter %s", problem) end
  return fitted
end

---@param own? table the device of an op record
---@return table # the device as the core times with it
function choices.figures(own)
  local loaded, fields = sources.loaded, sources.device
  if own then fields = devices.of_record(own, fields) end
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
function choices.prepare()
  revision = revision + 1
  local loaded = sources.current_stack()
  local fitting = loaded:fitting_for(sources.current_device())
  loaded:update(fitting, value_of, overlap, revision)
  if fitting.choices ~= choice_count then
    fitting.since = revision
    fitting.choices = choice_count
  end
  return loaded.evaluator, loaded.stack.options, revision, loaded.since, fitting.since
end

---@param earlier integer a revision
---@return boolean device whether it has changed since, for the stack in use
---@return integer[] params the indices of those that have
function choices.changes(earlier) return sources.loaded:changes(earlier) end

---After `prepare`.
---@return integer revision at which it was made
---@return table evidence
function choices.evidence()
  local fitting = sources.loaded.fitting
  if not fitting.evidence then
    fitting.evidence_revision = revision
    fitting.evidence = find_evidence(sources.device, sources.loaded.stack, fitting.fits, fitting.overridden)
  end
  return fitting.evidence_revision, fitting.evidence
end

---@return string[] # sentences on the retired parameters that the host or the device gives a value
function choices.retired_notes()
  local loaded = sources.loaded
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
  notes[#notes + 1] = text:format(sources.device.name, table.concat(stored, ", "))
  return notes
end

---@return opcost.Param[] # with the values in force, and without the retired ones
function choices.params()
  local loaded = sources.current_stack()
  local fitted = loaded:fitting_for(sources.current_device()).values
  local list = {}
  for _, param in ipairs(loaded.stack.params) do
    if not param.retired then list[#list + 1] = tables.merge({ value = value_of(param, fitted[param.name]) }, param) end
  end
  return list
end

return choices
