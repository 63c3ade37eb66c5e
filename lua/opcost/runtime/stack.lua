-- The layers in use, and what they settle together: options and parameters.
local expect = require("opcost.runtime.expect")
local native = require("opcost.runtime.native")
local new_layer = require("opcost.runtime.layer")
local new_modules = require("opcost.runtime.modules")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.Stack
---@field loader opcost.runtime.Loader
---@field shipped_modules opcost.runtime.Modules
---@field layers opcost.runtime.Layer[] bottom first
---@field floor integer the lowest layer of which more than shape rules apply
---@field names string[] of the sets that were asked for
---@field default? string the device's set, if the stack lies on it
---@field options opcost.Options
---@field params opcost.Param[] by name
---@field param_index table<string, integer>
local Stack = {}
Stack.__index = Stack

local DEEPEST = 32

---@param source opcost.RulesSource
---@param from? opcost.runtime.File
---@return opcost.runtime.File
---@return string name
function Stack:locate(source, from)
  if type(source) == "string" then return self.loader:find("rule set", source, from), source end
  expect.value("rules", "a rule set", source, "a table")
  if source.source then return { label = source.name or "rules", text = source.source }, source.name or "rules" end
  return { label = "rules", text = "" }, "(table)"
end

---@param path? string
---@return boolean
function Stack:in_use(path)
  for i = self.floor, #self.layers do
    local used = self.layers[i].path
    if path and used and native.same_file(used, path) then return true end
  end
  return false
end

---@param file opcost.runtime.File
---@param name string
---@param set? table the set itself, where a host built it
---@return opcost.runtime.Layer
function Stack:load_layer(file, name, set)
  local modules = file.shipped and self.shipped_modules or new_modules(self.loader, file)
  return new_layer(set or modules:run(file), file, name, modules)
end

---Puts a set on top, after what it lies on.
---@param source opcost.RulesSource
---@param default fun(): string gives the device's set
---@param from? opcost.runtime.File the file that extends it
---@param depth? integer
---@return string name
function Stack:push(source, default, from, depth)
  local file, name = self:locate(source, from)
  if from and self:in_use(file.path) then return name end
  if (depth or 0) > DEEPEST then expect.fail(file.label, "rule sets extend each other in a circle") end
  local is_set = type(source) == "table" and not source.source
  local layer = self:load_layer(file, name, is_set and source or nil)
  layer.name = not file.path and layer.about.name or name
  local extends = layer.about.extends
  if extends then
    self:push(extends, default, file, (depth or 0) + 1)
  elseif extends == false then
    self.floor = #self.layers + 1
  elseif #self.layers == 1 and not self.default then
    self.default = default()
    table.insert(self.names, 1, self:push(self.default, default))
  end
  self.layers[#self.layers + 1] = layer
  return layer.name
end

function Stack:settle()
  local declared = {}
  for i = self.floor, #self.layers do
    local options = self.layers[i].options
    local widths = tables.merge({}, self.options.widths, options.widths)
    tables.merge(self.options, options).widths = widths
    tables.merge(declared, self.layers[i].params)
  end
  for name, param in tables.pairs(declared) do
    self.params[#self.params + 1] = param
    self.param_index[name] = #self.params
  end
end

---Reads the files that were left for later, to find their errors now.
function Stack:read_all()
  for _, layer in ipairs(self.layers) do
    layer:read_all()
  end
end

---@param loader opcost.runtime.Loader
---@param sources opcost.RulesSource[]
---@param default fun(): string
---@return opcost.runtime.Stack
return function(loader, sources, default)
  local stack = setmetatable({ loader = loader, names = {}, options = {}, params = {}, param_index = {} }, Stack)
  stack.shipped_modules = new_modules(loader)
  stack.layers = { stack:load_layer(loader:find("rule set", "shapes"), "shapes") }
  stack.floor = 2
  if #sources == 0 then
    stack.default = default()
    sources = { stack.default }
  end
  for _, source in ipairs(sources) do
    local name = stack:push(source, default)
    stack.names[#stack.names + 1] = name
  end
  stack:settle()
  return stack
end
