-- The functions that the C side calls by name. Each engine loads a copy of the runtime's modules for itself.
local calibration = require("opcost.runtime.calibration")
local choices = require("opcost.runtime.choices")
local dialects = require("opcost.runtime.dialects")
local model_rewrites = require("opcost.runtime.model_rewrites")
local native = require("opcost.runtime.native")
local sources = require("opcost.runtime.sources")
local tables = require("opcost.runtime.tables")

local runtime = {
  search_path = sources.search_path,
  add_path = sources.add_path,
  set_device = sources.set_device,
  set_rules = sources.set_rules,
  add_rules = sources.add_rules,
  reload = sources.reload,

  set_param = choices.set_param,
  set_overlap = choices.set_overlap,
  params = choices.params,
  prepare = choices.prepare,
  figures = choices.figures,
  changes = choices.changes,
  evidence = choices.evidence,

  rewrites = model_rewrites.by_model,
  add_rewrite = model_rewrites.add,
  copy_rewrites = model_rewrites.copy,
  queue_rewrites = model_rewrites.queue,
  prepare_rewrite = model_rewrites.prepare,
  family_evaluator = model_rewrites.family_evaluator,
}

---@param ... any
function runtime.add_callback(...) require("opcost.runtime.callbacks").add(...) end

---@param ... any
function runtime.remove_callback(...) require("opcost.runtime.callbacks").remove(...) end

---@return opcost.Param[] # by index, with the retired ones
function runtime.declared_params() return sources.loaded.stack.params end

---@return string device
---@return string[] rules
---@return string[] notes
function runtime.names()
  local device = sources.current_device()
  local stack = sources.current_stack().stack
  return device.name, stack.names, choices.retired_notes()
end

---@return opcost.Device # its inner tables are the engine's own, and the C side copies them
function runtime.device()
  local copy = tables.merge({}, sources.current_device())
  if copy.sets then copy.calibrated = calibration.text(copy, sources.current_stack().stack) end
  return copy
end

---@return string[]
function runtime.devices() return require("opcost.runtime.device_names")() end

---@return opcost.Layer[]
function runtime.layers()
  local list = {}
  local stack = sources.current_stack().stack
  for i, layer in ipairs(stack.layers) do
    list[i] = { name = layer.name, description = layer.about.description, path = layer.path }
    if i > 1 and i < stack.floor then list[i].hidden = true end
    if not layer.shipped then list[i].ops = layer:costed_ops() end
  end
  return list
end

---@return string[]
function runtime.files() return sources.current_loader().files end

---@param dialect string
---@param domain string
---@param name string
---@param opset? integer the dialect's default, if none is given
---@return { shape: string?, cost: string? }
function runtime.rule_for(dialect, domain, name, opset)
  local about = dialects.by_name[dialect]
  if not about then native.fail("argument", ("a dialect is %s, not '%s'"):format(dialects.CHOICES, dialect)) end
  local default_opset = domain == "" and about.opset or about.domain_opset
  local evaluator = sources.current_stack().evaluator
  local _, shape, cost = evaluator:resolve(dialect, domain, name, opset or default_opset)
  return { shape = shape, cost = cost }
end

return runtime
