-- The layers in use, and what they settle together: options and parameters.
local expect = require("opcost.runtime.expect")
local native = require("opcost.runtime.native")
local new_layer = require("opcost.runtime.layer")
local new_modules = require("opcost.runtime.modules")
local primitives = require("opcost.runtime.primitives")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.Stack
---@field loader opcost.runtime.Loader
---@field shipped_modules opcost.runtime.Modules
---@field shipped_primitives table<string, number> the changed ones that those modules see
---@field layers opcost.runtime.Layer[] bottom first
---@field floor integer the lowest layer of which more than shape rules apply
---@field names string[] of the sets that were asked for
---@field default? string the device's set, if the stack lies on it
---@field options opcost.Options
---@field params opcost.Param[] by name
---@field retired opcost.Param[] those of them that no set in use reads any more
---@field param_index table<string, integer>
local Stack = {}
Stack.__index = Stack

local DEEPEST = 32 -- sets that extend each other

---@param source opcost.RulesSource
---@param from? opcost.runtime.File
---@return opcost.runtime.File
---@return string name
function Stack:locate(source, from)
  if type(source) == "string" then return self.loader:find("rule set", source, from), source end
  expect.value("rules", "a rule set", source, "a table")
  if not source.source then return { label = "rules", text = "", set = source }, "(table)" end
  local name = source.name or "rules"
  return { label = name, text = source.source }, name
end

---@param path? string
---@return opcost.runtime.Layer?
function Stack:layer_in_use(path)
  for i = self.floor, #self.layers do
    local layer = self.layers[i]
    if path and layer.path and native.same_file(layer.path, path) then return layer end
  end
end

---@param file opcost.runtime.File
---@param name string
---@param changed? table<string, number> the primitives that the file is to see changed
---@return opcost.runtime.Layer
function Stack:load_layer(file, name, changed)
  local modules = self.shipped_modules
  if not file.shipped then modules = new_modules(self.loader, file, changed) end
  local layer = new_layer(file.set or modules:run(file), file, name, modules)
  if not file.path then layer.name = layer.about.name or name end
  return layer
end

---Weights are worked out as their files load, so a change to a primitive means loading the files again.
---@param changed table<string, number>
function Stack:load_shipped_with(changed)
  if primitives.are_equal(changed, self.shipped_primitives) then return end
  self.shipped_primitives = changed
  self.shipped_modules = new_modules(self.loader, nil, changed)
  for i, layer in ipairs(self.layers) do
    if layer.shipped then self.layers[i] = self:load_layer(layer.file, layer.name) end
  end
end

---Puts a set on top, after the one that it extends. A set that is in use is not applied again, unless it is asked for
---and stands alone: then it hides all that came before.
---@param source opcost.RulesSource
---@param default fun(): string gives the device's set
---@param from? opcost.runtime.File the file that extends it
---@param depth? integer
---@return string name
function Stack:push(source, default, from, depth)
  depth = depth or 0
  local file, name = self:locate(source, from)
  local in_use = self:layer_in_use(file.path)
  if in_use and (from or in_use.about.extends ~= false) then return name end
  if depth > DEEPEST then expect.fail(file.label, "rule sets extend each other in a circle") end
  local layer = self:load_layer(file, name)
  local is_lowest = #self.layers == 1 -- only the shape rules have been loaded
  if is_lowest and not layer.shipped then
    self:load_shipped_with(tables.merge(primitives.guess(layer), self.shipped_primitives))
  end
  local extends = layer.about.extends
  if extends then
    self:push(extends, default, file, depth + 1)
  elseif extends == false then
    self.floor = #self.layers + 1
  elseif is_lowest and not self.default then
    self.default = default()
    local default_name = self:push(self.default, default)
    table.insert(self.names, 1, default_name)
  end
  self.layers[#self.layers + 1] = layer
  return layer.name
end

---Loads the layers again, so that each sees the primitives that the others change.
---@param changed opcost.runtime.Primitives
function Stack:reload_with(changed)
  self:load_shipped_with(changed.all)
  if not next(changed.all) then return end
  for i, layer in ipairs(self.layers) do
    if not layer.shipped then self.layers[i] = self:load_layer(layer.file, layer.name, changed.by_layer[i]) end
  end
end

---A later layer's option replaces an earlier one's, but `widths` are merged by dtype and `rewrites` add up.
function Stack:merge_options()
  local widths, rewrites = {}, {}
  for i = self.floor, #self.layers do
    local options = self.layers[i].options
    tables.merge(self.options, options)
    tables.merge(widths, options.widths)
    for _, rewrite in ipairs(options.rewrites or {}) do table.insert(rewrites, rewrite) end
  end
  self.options.widths = widths
  self.options.rewrites = rewrites
end

function Stack:list_params()
  local declared = {}
  for i = self.floor, #self.layers do
    tables.merge(declared, self.layers[i].params)
  end
  for name, param in tables.pairs(declared) do
    self.params[#self.params + 1] = param
    self.param_index[name] = #self.params
    if param.retired then self.retired[#self.retired + 1] = param end
  end
end

---Tells each fusion rule the place of its layer.
function Stack:place_fusions()
  for i = self.floor, #self.layers do
    for _, rule in ipairs(self.layers[i].chains) do rule.layer = i end
    for _, rule in ipairs(self.layers[i].regions) do rule.layer = i end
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
  local stack = setmetatable({
    loader = loader,
    shipped_modules = new_modules(loader),
    shipped_primitives = {},
    floor = 2, -- above the shape rules
    names = {},
    options = {},
    params = {},
    retired = {},
    param_index = {},
  }, Stack)
  stack.layers = { stack:load_layer(loader:find("rule set", "shapes"), "shapes") }
  if #sources == 0 then
    stack.default = default()
    sources = { stack.default }
  end
  for _, source in ipairs(sources) do
    local layers = #stack.layers
    local name = stack:push(source, default)
    if #stack.layers > layers then stack.names[#stack.names + 1] = name end
  end
  stack:reload_with(primitives.changed_in(stack))
  stack:merge_options()
  stack:list_params()
  stack:place_fusions()
  return stack
end
