-- Small chores on files that several commands have.
local files = {}

local LARGEST_PIPE = 128 << 20 -- bytes, as in docs/limits.md

---Loaded on demand, since a plain estimate needs none of it.
---@return table
local function lfs() return (require("lfs")) end

---@param path string
---@param size? integer at most this many bytes
---@return string? nil if it cannot be read
function files.read(path, size)
  local file <close> = io.open(path, "rb")
  return file and file:read(size or "a")
end

---@param path string
---@return "file"|"directory"|string|nil
function files.kind(path)
  return (lfs().attributes(path, "mode"))
end

---@param path string as it was typed
---@return string # a path that can be opened
function files.source(path)
  return path == "-" and "/dev/stdin" or path
end

---All that comes through a pipe, which can be read only once.
---@param path string
---@return string? nil if it is no pipe
function files.read_pipe(path)
  local source = files.source(path)
  if path ~= "-" and files.kind(source) ~= "named pipe" then return nil end
  local bytes = files.read(source, LARGEST_PIPE + 1) or ""
  if #bytes <= LARGEST_PIPE then return bytes end
  error(("%s: it is past the limit of %d MiB for a pipe"):format(path, LARGEST_PIPE >> 20), 0)
end

---@param a string
---@param b string
---@return boolean
function files.same(a, b)
  local first, second = lfs().attributes(a), lfs().attributes(b)
  if not (first and second) then return false end
  return first.dev == second.dev and first.ino == second.ino
end

---@param folder string
---@return string[] # none if it cannot be read
local function entries_of(folder)
  local entries = {}
  local ok, next_entry, listing = pcall(lfs().dir, folder)
  if not ok then return entries end
  for entry in next_entry, listing do table.insert(entries, entry) end
  return entries
end

---@param folder string
---@return string[] # the paths of what is directly in it
function files.within(folder)
  local paths = {}
  for i, entry in ipairs(entries_of(folder)) do paths[i] = folder .. "/" .. entry end
  return paths
end

---The folder of an input. That of standard input is the folder of the file that it was redirected from, if any.
---@param path string
---@return string
function files.folder_of(path)
  if files.source(path) == "/dev/stdin" then path = lfs().symlinkattributes("/proc/self/fd/0", "target") or "" end
  return path:match("^(.*)/") or "."
end

---@param folder string
---@param entry string
---@return { name: string, path: string }? # nil if the entry is no module, or is hidden or a spec
local function module_at(folder, entry)
  local path = folder .. "/" .. entry
  local name = entry:match("^(.+)%.lua$")
  if not name then
    name = entry
    path = path .. "/init.lua"
  end
  if name:find("^%.") or name:find("_spec$") or files.kind(path) ~= "file" then return nil end
  return { name = name, path = path }
end

---Every Lua module directly in some folders: NAME.lua or NAME/init.lua. An earlier folder hides a later one's.
---@param folders string[]
---@return { name: string, path: string }[] by name
function files.modules(folders)
  local found, seen = {}, {}
  for _, folder in ipairs(folders) do
    for _, entry in ipairs(entries_of(folder)) do
      local module = module_at(folder, entry)
      if module and not seen[module.name] then
        table.insert(found, module)
        seen[module.name] = true
      end
    end
  end
  table.sort(found, function(a, b) return a.name < b.name end)
  return found
end

return files
