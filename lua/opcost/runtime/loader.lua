-- Finds and compiles rule and device files.
local native = require("opcost.runtime.native")

---@class opcost.runtime.File
---@field label string its name in messages and reports
---@field text string
---@field path? string
---@field root? string the folder of the search path that it is in
---@field set? table the rule set itself, where a host built it
---@field shipped? boolean that folder is the shipped rules'

---@class opcost.runtime.Loader
---@field roots string[] the search path, which ends in the shipped rules
---@field files string[] the paths read so far, each once
---@field is_listed table<string, boolean> by path
---@field compiled table<string, { text: string, chunk: function }> by label
---@field kept table<string, { result: any, texts: table<string, string|false> }> by key: see `cached`
---@field kept_count integer
---@field texts? table<string, string|false> by path, what `cached` has tried to read
local Loader = {}
Loader.__index = Loader

-- Where each kind of file is looked for, within a folder of the search path, and the command that lists them.
local KINDS = {
  ["rule set"] = { subfolders = { "", "runtimes/" }, command = "opcost rules" },
  device = { subfolders = { "devices/" }, command = "opcost devices" },
  rewrite = { subfolders = { "rewrites/" } },
}

local MOST_KEPT = 32 -- results of `cached`

---@param root string? a folder
---@param relative string
---@return opcost.runtime.File?
function Loader:read(root, relative)
  local path = root and root .. "/" .. relative or relative
  local text = native.read_file(path)
  if self.texts then self.texts[path] = text or false end
  if not text then return nil end
  if not self.is_listed[path] then table.insert(self.files, path) end
  self.is_listed[path] = true
  local shipped = root ~= nil and root == native.shipped_rules()
  return { label = relative, text = text, path = path, root = root, shipped = shipped }
end

---Reads STEM.lua, or else STEM/init.lua.
---@param root string?
---@param stem string
---@return opcost.runtime.File?
function Loader:read_module(root, stem)
  return self:read(root, stem .. ".lua") or self:read(root, stem .. "/init.lua")
end

---@param subfolders string[]
---@param name string
---@return opcost.runtime.File?
function Loader:search(subfolders, name)
  for _, root in ipairs(self.roots) do
    for _, subfolder in ipairs(subfolders) do
      local file = self:read_module(root, subfolder .. name)
      if file then return file end
    end
  end
end

---@param file? opcost.runtime.File
---@return string # with its last slash
function Loader.folder_of(file) return file and file.path and file.path:match("^.*/") or "" end

---The names that `search` would find.
---@param subfolders string[]
---@return string[]
function Loader:names(subfolders)
  local names = {}
  for _, root in ipairs(self.roots) do
    for _, subfolder in ipairs(subfolders) do
      local folder = root .. "/" .. subfolder
      for _, entry in ipairs(native.list_folder(folder)) do
        local is_module = entry:find("%.lua$") or native.read_file(folder .. entry .. "/init.lua")
        if is_module and entry ~= "shapes" then names[#names + 1] = entry:gsub("%.lua$", "") end
      end
    end
  end
  return names
end

---@param what "rule set"|"device"|"rewrite"
---@param name string that was not found
---@param from? opcost.runtime.File
---@return string
function Loader:hint(what, name, from)
  if #self.roots == 0 then return ": the shipped rules were not found; put their folder on OPCOST_PATH" end
  local file_beside = Loader.folder_of(from) .. name .. ".lua"
  if native.read_file(file_beside) then return (" (did you mean '%s.lua'?)"):format(name) end
  local nearest = native.suggest(name, self:names(KINDS[what].subfolders))
  if nearest ~= "" or not KINDS[what].command then return nearest end
  return ("; '%s' lists them"):format(KINDS[what].command)
end

---A rule set or a device, by path or by name.
---@param what "rule set"|"device"|"rewrite"
---@param name string
---@param from? opcost.runtime.File the file that names it
---@return opcost.runtime.File
function Loader:find(what, name, from)
  local place = from and from.label .. ": " or ""
  local path = name:find("^/") and name or Loader.folder_of(from) .. name
  local is_path = name:find("/", 1, true) or name:lower():find("%.lua$")
  if is_path then
    local file = self:read(nil, path) or self:read(nil, path:gsub("/$", "") .. "/init.lua")
    return file or native.fail("file", ("%s%s: no such %s file"):format(place, path, what))
  end
  local subfolders = KINDS[what].subfolders
  local file = self:search(subfolders, name) or self:search(subfolders, name:lower()) or self:read(nil, path)
  return file or native.fail("file", ("%sunknown %s '%s'%s"):format(place, what, name, self:hint(what, name, from)))
end

---Only a shipped file has a chunk from the build.
---@param file opcost.runtime.File
---@return function
local function chunk_of(file)
  local archived = file.shipped and native.load_archived(file.label, file.text)
  return archived or require("opcost.runtime.compile")(file.text, file.label)
end

---Runs a file, which is compiled only once. A host's text is not kept, since a search may give any number of them.
---@param file opcost.runtime.File
---@param globals table
---@param require_module fun(name: string): any what the file sees as `require`
---@return any
function Loader:execute(file, globals, require_module)
  local compiled = self.compiled[file.label]
  if not compiled or compiled.text ~= file.text then
    compiled = { text = file.text, chunk = chunk_of(file) }
    if file.path then self.compiled[file.label] = compiled end
  end
  return native.within(file.label, compiled.chunk, globals, require_module, native.checkpoints)
end

---@param texts table<string, string|false>
---@return boolean
local function are_unchanged(texts)
  for path, text in next, texts do
    if (native.read_file(path) or false) ~= text then return false end
  end
  return true
end

---What `load` returns. That is kept for as long as the files that it looked for stay as they are.
---@generic T
---@param key string
---@param load fun(): T
---@return T
function Loader:cached(key, load)
  local kept = self.kept[key]
  if kept and are_unchanged(kept.texts) then return kept.result end
  if self.kept_count == MOST_KEPT then self:forget() end
  self.texts = {}
  kept = { texts = self.texts, result = load() }
  self.texts = nil
  self.kept[key] = kept
  self.kept_count = self.kept_count + 1
  return kept.result
end

function Loader:forget()
  self.kept = {}
  self.kept_count = 0
end

---@param roots string[]
function Loader:set_roots(roots)
  self:forget()
  self.roots = roots
end

---@param roots string[]
---@return opcost.runtime.Loader
return function(roots)
  local loader = setmetatable({ files = {}, is_listed = {}, compiled = {} }, Loader)
  loader:set_roots(roots)
  return loader
end
