-- Lists the devices on the search path, without reading their files.
local native = require("opcost.runtime.native")
local sources = require("opcost.runtime.sources")
local tables = require("opcost.runtime.tables")

---@param folder string with its last slash
---@param entry string
---@return string? # the name of the device that the entry is, as NAME.lua or NAME/init.lua
local function device_name(folder, entry)
  if entry:find("_spec%.lua$") then return nil end
  local within = tables.set_of(native.list_folder(folder .. entry .. "/"))
  if within["init.lua"] then return entry end
  return entry:match("^(.+)%.lua$")
end

---@return string[] # sorted
return function()
  local found = {}
  for _, root in ipairs(sources.search_path()) do
    local folder = root .. "/devices/"
    for _, entry in ipairs(native.list_folder(folder)) do
      local name = device_name(folder, entry)
      if name then found[name] = true end
    end
  end
  local names = {}
  for name in tables.pairs(found) do
    names[#names + 1] = name
  end
  return names
end
