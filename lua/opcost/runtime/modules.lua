-- The globals and helper modules among which a rule or device file runs.
-- Each file of a user's has its own, so that it cannot change another's. The shipped sets of a stack share theirs.
local old_names = require("opcost.runtime.old_names")
local sandbox = require("opcost.runtime.sandbox")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.Modules
---@field loader opcost.runtime.Loader
---@field folder? string of the user's file, with its last slash, unless that is on the search path
---@field globals table
---@field results table<string, any> by path
---@field loading table<string, boolean> by path
---@field requires table<boolean, fun(name: string): any> `require`, by whether the file that calls it is shipped
local Modules = {}
Modules.__index = Modules

---@param name string
---@return string
local function stem_of(name) return (name:gsub("%.", "/")) end

---A shipped file gets shipped modules, whatever users call theirs. One on the search path under the module's old
---name still replaces it.
---@param name string
---@return opcost.runtime.File?
function Modules:find_shipped(name)
  local roots = self.loader.roots
  for i = 1, #roots - 1 do
    local old_name = old_names.to_old(name)
    local file = old_name and self.loader:read_module(roots[i], stem_of(old_name))
    if file then return file end
  end
  return self.loader:read_module(roots[#roots], stem_of(name))
end

---@param name string
---@param for_shipped? boolean a shipped file asks for it
---@return opcost.runtime.File?
function Modules:find(name, for_shipped)
  if for_shipped then return self:find_shipped(name) end
  local beside = self.folder and self.loader:read_module(nil, self.folder .. stem_of(name))
  local file = beside or self.loader:search({ "" }, stem_of(name))
  if file then return file end
  local new = old_names.to_new(name)
  return new and self:find_shipped(new)
end

---@param file opcost.runtime.File
---@return any # what it returns
function Modules:run(file) return self.loader:execute(file, self.globals, self.requires[file.shipped or false]) end

---@param file opcost.runtime.File
---@param name string
---@return any
function Modules:run_once(file, name)
  local path = file.path --[[@as string]]
  if self.results[path] ~= nil then return self.results[path] end
  if self.loading[path] then error(("module '%s' requires itself"):format(name), 3) end
  local _ <close> = setmetatable({}, { __close = function() self.loading[path] = nil end })
  self.loading[path] = true
  self.results[path] = self:run(file) or true
  return self.results[path]
end

---@param modules opcost.runtime.Modules
---@param for_shipped boolean
---@param api table what `require("opcost.rules")` gives
---@return fun(name: string): any
local function new_require(modules, for_shipped, api)
  local by_name = { ["opcost.rules"] = api }
  return function(name)
    if by_name[name] ~= nil then return by_name[name] end
    if type(name) ~= "string" or not name:find("^[^/]+$") then error("a module's name is as in 'a.b'", 2) end
    local file = modules:find(name, for_shipped)
    if not file then error(("no module '%s' beside the rule file or on the search path"):format(name), 2) end
    by_name[name] = modules:run_once(file, name)
    return by_name[name]
  end
end

---@param loader opcost.runtime.Loader
---@param file? opcost.runtime.File the user's file that they serve
---@param primitives? table<string, number> the weights that layers have given to primitives
---@return opcost.runtime.Modules
return function(loader, file, primitives)
  local modules = setmetatable({ loader = loader, globals = sandbox(not file), results = {}, loading = {} }, Modules)
  if file and file.path and not file.root then modules.folder = loader.folder_of(file) end
  local api = tables.merge({}, require("opcost.rules"))
  api.changed_primitives = tables.merge({}, primitives)
  modules.requires = { [true] = new_require(modules, true, api), [false] = new_require(modules, false, api) }
  return modules
end
