-- How one file names a device or a rule set, so that the name holds from any working folder.
local files = require("opcost.cli.files")
local lfs = require("lfs")

local references = {}

---@param name string
---@return boolean
local function is_relative_path(name)
  if name:find("^/") then return false end
  return name:find("/", 1, true) ~= nil or name:lower():find("%.lua$") ~= nil
end

---@param path string of a file
---@return string # written so that it is not taken for the name of a shipped device
function references.as_path(path)
  if path:find("^/") or is_relative_path(path) then return path end
  return "./" .. path
end

---@param path string
---@return string with its last slash; empty for the working folder
local function folder_of(path)
  return path:match("^.*/") or ""
end

---@param path string
---@return string[] its parts, from the root
local function parts_of(path)
  if not path:find("^/") then path = lfs.currentdir() .. "/" .. path end
  local parts = {}
  for part in path:gmatch("[^/]+") do
    if part == ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return parts
end

---@param path string
---@param from string a file
---@return string
local function relative_path(path, from)
  local target = parts_of(path)
  local origin = parts_of(from)
  local depth = #origin - 1
  local shared = 0
  while shared < depth and target[shared + 1] == origin[shared + 1] do shared = shared + 1 end
  return ("../"):rep(depth - shared) .. table.concat(target, "/", shared + 1)
end

---What the file at `from` must write.
---@param name string a name, or a path from the working folder
---@param from string
---@return string
function references.written_in(name, from)
  if not is_relative_path(name) then return name end
  if files.kind(name) == "directory" then name = name .. "/init.lua" end
  local relative = relative_path(name, from)
  -- Beyond a symbolic link, ".." is some other folder.
  if files.same(folder_of(from) .. relative, name) then return relative end
  return lfs.currentdir() .. "/" .. name
end

return references
