-- The fits that a device holds, and the values that they give the parameters of a stack.
local tables = require("opcost.runtime.tables")

local calibration = {}

---One rule set's fit to a device.
---@class opcost.runtime.Fit
---@field key string the topmost set that was fitted
---@field calibrated string what it was fitted to
---@field params table<string, number>
---@field reached table<string, boolean> the parameters that its measurements read
---@field evidence? opcost.Evidence absent from a fit by release 1.0

---A set that is given by its path goes by the name of its file or folder, so a device finds it from anywhere.
---@param name string
---@return string
function calibration.set_key(name)
  local path = name:gsub("/init%.lua$", "")
  return path:match("([^/]+)/*$") or name
end

---The device's own table, then the entries of `sets` for the layers in use, bottom first.
---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@return opcost.FittedSet[]
local function holders_in_use(fields, stack)
  local holders = { fields } ---@type opcost.FittedSet[]
  if not fields.sets then return holders end
  for i = stack.floor, #stack.layers do
    holders[#holders + 1] = fields.sets[calibration.set_key(stack.layers[i].name)]
  end
  return holders
end

---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@return (string|false)? # what the parameters in use were fitted to
function calibration.text(fields, stack)
  local text
  for _, holder in ipairs(holders_in_use(fields, stack)) do
    if holder.calibrated ~= nil then text = holder.calibrated end
  end
  return text
end

---@param holder opcost.FittedSet
---@param name string of its set
---@return opcost.runtime.Fit?
local function fit_of(holder, name)
  if not holder.calibrated then return nil end
  local evidence = holder.evidence
  local fit = { key = calibration.set_key(name), calibrated = holder.calibrated, params = holder.params or {} }
  if not evidence then
    fit.reached = fit.params -- a fit with no evidence saves only those that a time depended on
    return fit
  end
  fit.key = evidence.rules or fit.key
  fit.evidence = evidence
  fit.reached = tables.set_of(evidence.params or {})
  return fit
end

---@param fit opcost.runtime.Fit
---@param stack opcost.runtime.Stack
---@return boolean
local function shares_a_parameter(fit, stack)
  for name in next, fit.reached do
    if stack.param_index[name] then return true end
  end
  return false
end

---@class opcost.runtime.Fits
---@field own? opcost.runtime.Fit that of the topmost set in use that has one
---@field layer integer that set's layer; the one below the floor if there is none
---@field others opcost.runtime.Fit[] those that the stack can borrow from

---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@return opcost.runtime.Fits
function calibration.fits(fields, stack)
  local all = { fit_of(fields, fields.rules or "roofline") }
  for name, set in tables.pairs(fields.sets or {}) do all[#all + 1] = fit_of(set, name) end
  local fits = { layer = stack.floor - 1, others = {} }
  if #all == 0 then return fits end

  local by_key = {}
  for _, fit in ipairs(all) do by_key[fit.key] = fit end
  for i = stack.floor, #stack.layers do
    local fit = by_key[calibration.set_key(stack.layers[i].name)]
    if fit then
      fits.own = fit
      fits.layer = i
    end
  end
  for _, fit in ipairs(all) do
    if fit ~= fits.own and shares_a_parameter(fit, stack) then table.insert(fits.others, fit) end
  end
  return fits
end

---@param fit opcost.runtime.Fit
---@param other opcost.runtime.Fit
---@return boolean # whether the other measured a family that this one did not
local function is_narrower(fit, other)
  local families = fit.evidence and fit.evidence.families or {}
  for name in next, other.evidence and other.evidence.families or {} do
    if not families[name] then return true end
  end
  return false
end

---Where the own fit's measurements bore out a default, only a fit to more families replaces it.
---@param param opcost.Param one that the sets in use have no value for
---@param fits opcost.runtime.Fits
---@return number?
local function borrowed_value(param, fits)
  local own = fits.own
  for _, fit in ipairs(fits.others) do
    local value = fit.params[param.name]
    local is_in_bounds = value and value >= (param.min or value) and value <= (param.max or value)
    local is_usable = is_in_bounds and fit.reached[param.name]
    local keeps_default = is_usable and own and own.reached[param.name] and not is_narrower(own, fit)
    if is_usable and not keeps_default then return value end
  end
  return nil
end

---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@param fits opcost.runtime.Fits
---@return table<string, number> # by name, the values that the device gives
function calibration.values(fields, stack, fits)
  local values = {}
  for _, holder in ipairs(holders_in_use(fields, stack)) do tables.merge(values, holder.params) end
  if #fits.others == 0 then return values end
  for _, param in ipairs(stack.params) do
    values[param.name] = values[param.name] or borrowed_value(param, fits)
  end
  return values
end

return calibration
