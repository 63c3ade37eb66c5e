-- The search path, the device and the rule sets that the host has chosen, and what is loaded from them.
-- Loading waits for the first use, so that the defaults are never read when something else is chosen.
-- Each setter loads first and assigns last, so one that fails changes nothing.
local devices = require("opcost.runtime.device")
local native = require("opcost.runtime.native")
local new_loaded_stack = require("opcost.runtime.loaded_stack")
local new_loader = require("opcost.runtime.loader")
local new_stack = require("opcost.runtime.stack")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.Sources
---@field device opcost.Device the last that was loaded
---@field loaded opcost.runtime.LoadedStack the last that was in use
local sources = {}

local own_folders = {} ---@type string[]
local rule_sources = {} ---@type opcost.RulesSource[]
local device_source = "h100" ---@type opcost.DeviceSource
local loader ---@type opcost.runtime.Loader?

---@type table<string, opcost.runtime.LoadedStack> the host's rule sets, by the device's set that they lie on
local kept_stacks = {}

---@return string[]
function sources.search_path()
  local roots = tables.copy(own_folders)
  for folder in (native.getenv("OPCOST_PATH") or ""):gmatch("[^:]+") do
    roots[#roots + 1] = folder
  end
  roots[#roots + 1] = native.shipped_rules()
  return roots
end

---@return opcost.runtime.Loader
function sources.current_loader()
  loader = loader or new_loader(sources.search_path())
  return loader
end

---@return opcost.Device
function sources.current_device()
  sources.device = sources.device or devices.load(sources.current_loader(), device_source)
  return sources.device
end

---@return string
local function default_rules() return devices.rules_of(sources.current_device()) end

---@param stack opcost.runtime.Stack
---@param others table<string, opcost.runtime.LoadedStack> those that stay loaded beside it
local function use(stack, others)
  local loaded = new_loaded_stack(stack)
  if stack.default then others[stack.default] = loaded end
  sources.loaded = loaded
  kept_stacks = others
end

---A stack that lies on the device's own set changes with the device.
---@return opcost.runtime.LoadedStack
function sources.current_stack()
  local wanted = sources.loaded
  local default = wanted and wanted.stack.default
  if default and default ~= default_rules() then wanted = kept_stacks[default_rules()] end
  if wanted then
    sources.loaded = wanted
  else
    use(new_stack(sources.current_loader(), rule_sources, default_rules), kept_stacks)
  end
  return sources.loaded
end

---@param folder string
function sources.add_path(folder)
  own_folders[#own_folders + 1] = folder
  sources.current_loader():set_roots(sources.search_path())
  kept_stacks = {}
end

---@param source opcost.DeviceSource
function sources.set_device(source)
  sources.device = devices.load(sources.current_loader(), source)
  device_source = tables.copy(source)
end

---@return opcost.RulesSource[] # a copy of the list
function sources.rules() return tables.merge({}, rule_sources) end

---@param list opcost.RulesSource[] none for the device's own set
function sources.set_rules(list)
  if #list > 0 then
    use(new_stack(sources.current_loader(), list, default_rules), {})
  else
    kept_stacks = {}
    sources.loaded = nil
  end
  rule_sources = tables.merge({}, list)
end

---@param source opcost.RulesSource
function sources.add_rules(source)
  local list = sources.rules()
  table.insert(list, source)
  sources.set_rules(list)
end

function sources.reload()
  local fresh_loader = new_loader(sources.search_path())
  local device = devices.load(fresh_loader, device_source)
  local stack = new_stack(fresh_loader, rule_sources, function() return devices.rules_of(device) end)
  stack:read_all()
  use(stack, {})
  loader = fresh_loader
  sources.device = device
end

return sources
