-- Which times the device's measurements support, and how wrong the others may be. src/passes/range.c applies this to
-- an estimate, and docs/ranges.md explains it.
local calibration = require("opcost.runtime.calibration")

-- By cause: the factor, either way, by which an uncalibrated time is taken to be off. docs/ranges.md says why.
local FACTORS = {
  no_fit = 4,
  datasheet = 2,
  family = 2,
  parameter = 2,
  dtype = 2,
  size = 2,
  no_errors = 1.5,
  borrowed = 1.5,
  set = 1.5,
  layer = 1.5,
  assumed = 1.5,
}
local FAR_OUTSIDE = 8 -- an op this many times longer or shorter than all measured ones is of another size
local OP_TO_MODEL_ERROR = 2 -- as on the H100, for a family that was measured only within whole models

---@class opcost.runtime.Doubt
---@field cause string
---@field reason string
---@field error number the logarithm of its factor

---@param cause string
---@param reason string
---@param ... any for its format
---@return opcost.runtime.Doubt
local function doubt(cause, reason, ...)
  return { cause = cause, reason = reason:format(...), error = math.log(FACTORS[cause]) }
end

---What no measurement reached has its starting values, and is no surer than those proved where they were measured.
---@param fits opcost.runtime.Fits
---@param unreached opcost.runtime.Doubt
---@return opcost.runtime.Doubt
local function as_at_start(fits, unreached)
  local evidence = (fits.own or fits.others[1]).evidence or {}
  unreached.error = math.max(unreached.error, math.log(1 + (evidence.start_error or 0)))
  return unreached
end

---@param fit opcost.runtime.Fit
---@return opcost.runtime.Doubt
local function borrowed_from(fit) return doubt("borrowed", "values are borrowed from the fit for %s", fit.key) end

---@param fit opcost.runtime.Fit
---@param name string of a family
---@param borrowed? opcost.runtime.Doubt
---@return table # as src/script/evidence.c reads it
local function family_of(fit, name, borrowed)
  local evidence = fit.evidence --[[@as opcost.Evidence]]
  local measured = evidence.families[name]
  local family = {
    least_ns = (measured.shortest_ns or 0) / FAR_OUTSIDE,
    most_ns = (measured.longest_ns or math.huge) * FAR_OUTSIDE,
    mac_dtypes = measured.mac_dtypes or {},
    doubt = borrowed,
  }
  if measured.error then
    family.error = math.log(1 + measured.error)
  elseif evidence.model_error then
    family.error = OP_TO_MODEL_ERROR * math.log(1 + evidence.model_error)
  else
    family.doubt = borrowed or doubt("no_errors", "the fit held nothing out, so its errors are not known")
  end
  if evidence.card then family.doubt = doubt("borrowed", "values are borrowed from %s", evidence.card) end
  return family
end

---Adds the families of a fit that no earlier one has given.
---@param found table
---@param fit opcost.runtime.Fit
---@param borrowed? opcost.runtime.Doubt
local function add_families(found, fit, borrowed)
  if not fit.evidence then return end
  for name in next, fit.evidence.families or {} do
    found.families[name] = found.families[name] or family_of(fit, name, borrowed)
  end
end

---@param name string of a parameter
---@param fits opcost.runtime.Fits
---@return opcost.runtime.Doubt?
local function param_doubt(name, fits)
  local own = fits.own
  if own and own.reached[name] then return nil end
  local is_given_by_hand = own and own.params[name]
  for _, fit in ipairs(fits.others) do
    if fit.reached[name] and not is_given_by_hand then return borrowed_from(fit) end
  end
  return as_at_start(fits, doubt("parameter", "no measurement reached the parameter %s", name))
end

---@param found table
---@param stack opcost.runtime.Stack
---@param fits opcost.runtime.Fits
---@param overridden table<integer, boolean>
local function add_params(found, stack, fits, overridden)
  for i, param in ipairs(stack.params) do
    if not param.switch then
      found.of_params[i] = param_doubt(param.name, fits)
      if overridden[i] and not found.of_params[i] then
        found.of_params[i] = doubt("set", "%s is not at its fitted value", param.name)
      end
    end
  end
end

---The layers above the fitted one. A shipped one with parameters is another runtime.
---@param found table
---@param stack opcost.runtime.Stack
---@param fits opcost.runtime.Fits
local function add_layers(found, stack, fits)
  local nearest = fits.own or fits.others[1]
  for i = fits.layer + 1, #stack.layers do
    local layer = stack.layers[i]
    if not layer.shipped then
      found.of_layers[i] = doubt("layer", "the rules of %s were not fitted", calibration.set_key(layer.name))
      if layer.device or next(layer.primitives) then found.of_all = found.of_all or found.of_layers[i] end
    elseif next(layer.params) then
      found.of_all = found.of_all or borrowed_from(nearest)
    end
  end
end

---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@return boolean # whether the device is meant for a set in use, which has parameters to fit
local function awaits_a_fit(fields, stack)
  if (fields.rules or "roofline") == "roofline" or #stack.params == 0 then return false end
  for i = stack.floor, #stack.layers do
    if stack.layers[i].name == fields.rules then return true end
  end
  return false
end

---@param found table
---@param fields opcost.Device
---@param stack opcost.runtime.Stack
local function add_lack_of_fits(found, fields, stack)
  found.not_calibrated = awaits_a_fit(fields, stack)
  if found.not_calibrated then
    found.of_all = doubt("datasheet", "%s has only a datasheet", fields.name)
  else
    found.of_all = doubt("no_fit", "these rules were not fitted to %s", fields.name)
  end
end

---@param fields opcost.Device
---@param stack opcost.runtime.Stack
---@param fits opcost.runtime.Fits
---@param overridden table<integer, boolean> by index, the parameters that the host has changed
---@return table # as src/script/evidence.c reads it
return function(fields, stack, fits, overridden)
  local found = { families = {}, of_params = {}, of_layers = {}, assumed = doubt("assumed", "") }
  local nearest = fits.own or fits.others[1]
  if not nearest then
    add_lack_of_fits(found, fields, stack)
    return found
  end

  if nearest.evidence then
    found.model_error = math.log(1 + (nearest.evidence.model_error or 0))
    found.unmeasured = as_at_start(fits, doubt("family", "nothing was measured of the family "))
    found.too_small = doubt("size", "ops are far smaller than any measured ")
    found.too_large = doubt("size", "ops are far larger than any measured ")
    found.other_dtype = doubt("dtype", "the dtype is not that of any measured ")
  else
    found.of_all = doubt("no_errors", "%s does not record what its fit reached, or its errors", fields.name)
  end
  found.own_device = doubt("datasheet", "op records give devices of their own")
  if fits.own then add_families(found, fits.own) end
  for _, fit in ipairs(fits.others) do add_families(found, fit, borrowed_from(fit)) end
  add_params(found, stack, fits, overridden)
  add_layers(found, stack, fits)
  return found
end
