-- A stack that is ready to run, with the device and the parameter values that its rules last saw.
-- Each stack has its own record of changes, so its results stay valid while another is in use.
local calibration = require("opcost.runtime.calibration")
local devices = require("opcost.runtime.device")
local native = require("opcost.runtime.native")
local new_evaluator = require("opcost.runtime.evaluate")
local tables = require("opcost.runtime.tables")

---What a device says of a stack's parameters.
---@class opcost.runtime.Fitting
---@field device opcost.Device
---@field view opcost.Device the read-only copy that rules see
---@field fits opcost.runtime.Fits
---@field values table<string, number>
---@field overridden table<integer, boolean> by index, the parameters that the host has changed
---@field evidence? table made when an estimate needs it
---@field evidence_revision? integer
---@field choices? integer the count of the host's choices when it was last in use
---@field since? integer the revision at which it was first used with those choices

---@class opcost.runtime.LoadedStack
---@field stack opcost.runtime.Stack
---@field evaluator opcost.runtime.Evaluator
---@field family_evaluator? opcost.runtime.Evaluator made when a rewrite needs it
---@field device_for_rules fun(): opcost.Device
---@field params table<string, number> as rules read them
---@field values number[] by index
---@field changed_at integer[] the revision at which each value last changed
---@field fittings table<opcost.Device, opcost.runtime.Fitting>
---@field fitting opcost.runtime.Fitting the one in use, once there is one
---@field overlap? boolean the host's choice, which counts as part of the device
---@field device_changed_at integer
---@field since? integer the revision at which it was first used
local LoadedStack = {}
LoadedStack.__index = LoadedStack

---@param device opcost.Device
---@return opcost.runtime.Fitting
function LoadedStack:fitting_for(device)
  if self.fittings[device] then return self.fittings[device] end
  local fits = calibration.fits(device, self.stack)
  local values = calibration.values(device, self.stack, fits)
  local fitting = { device = device, view = tables.frozen(device), fits = fits, values = values, overridden = {} }
  self.fittings[device] = fitting
  return fitting
end

---@param fitting opcost.runtime.Fitting
---@param value_of fun(param: opcost.Param, fitted: number?): number
---@param overlap? boolean
---@param revision integer
function LoadedStack:update(fitting, value_of, overlap, revision)
  local fitted, overridden = fitting.values, fitting.overridden
  for i, param in ipairs(self.stack.params) do
    local value = value_of(param, fitted[param.name])
    local is_overridden = value ~= (fitted[param.name] or param.default)
    if is_overridden ~= overridden[i] then
      fitting.evidence = nil
      overridden[i] = is_overridden
    end
    if value ~= self.values[i] then
      self.changed_at[i] = revision
      self.values[i] = value
    end
  end
  if fitting ~= self.fitting or overlap ~= self.overlap then
    self.device_changed_at = revision
    self.fitting, self.overlap = fitting, overlap
  end
  self.since = self.since or revision
end

---@param earlier integer a revision
---@return boolean device whether it has changed since
---@return integer[] params the indices of those that have
function LoadedStack:changes(earlier)
  local indices = {}
  for i, at in ipairs(self.changed_at) do
    if at > earlier then indices[#indices + 1] = i end
  end
  return self.device_changed_at > earlier, indices
end

---@param stack opcost.runtime.Stack
---@return opcost.runtime.LoadedStack
return function(stack)
  local loaded = setmetatable({ stack = stack, values = {}, changed_at = {}, device_changed_at = 0 }, LoadedStack)
  function loaded.device_for_rules()
    local own = native.read_device()
    if not own then return loaded.fitting.view end
    return tables.frozen(devices.of_record(own, loaded.fitting.device))
  end
  loaded.fittings = setmetatable({}, { __mode = "k" })
  loaded.params = native.new_params(stack.param_index, loaded.values)
  loaded.evaluator = new_evaluator(stack, loaded.params, loaded.device_for_rules)
  return loaded
end
