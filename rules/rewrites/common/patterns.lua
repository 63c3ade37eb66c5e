-- Patterns of scopes and names, as in "encoder.layer.*". A pattern is a run of whole parts anywhere in a path,
-- and `*` stands for any text within one part.

---@class rewrites.Patterns
---@field option string the parameter that gave them
---@field list { text: string, pattern: string, used: boolean? }[]
---@field found table<string, string|false> by path
local Patterns = {}
Patterns.__index = Patterns

-- Pieces of Lua patterns. The parts of a path lie between dots and slashes.
local MAGIC_CHARACTER = "[%^$()%%.[%]+?-]" -- other than the star
local PART_START, PART_END = "%f[^./\0]", "%f[./\0]"
local WITHIN_PART = "[^./]*"

---@param option string
---@param texts string[]
---@return rewrites.Patterns? # nil if there are none
function Patterns.parse(option, texts)
  local list = {}
  for _, text in ipairs(texts) do
    local escaped = text:gsub(MAGIC_CHARACTER, "%%%0")
    local pattern = PART_START .. escaped:gsub("%*+", WITHIN_PART) .. PART_END
    list[#list + 1] = { text = text, pattern = pattern }
  end
  if #list == 0 then return nil end
  return setmetatable({ option = option, list = list, found = {} }, Patterns)
end

---@param path? string
---@return string? # the path up to the end of the first pattern that it has
function Patterns:match(path)
  if not path then return nil end
  if self.found[path] == nil then
    self.found[path] = false
    for _, entry in ipairs(self.list) do
      local _, last = path:find(entry.pattern)
      entry.used = entry.used or last ~= nil
      if last and not self.found[path] then self.found[path] = path:sub(1, last) end
    end
  end
  return self.found[path] or nil
end

---A misspelt scope would otherwise give the figures of another step than the one that was meant.
function Patterns:check_used()
  for _, entry in ipairs(self.list) do
    if not entry.used then
      error(("%s=%s matches nothing; `--group scope` lists the model's scopes"):format(self.option, entry.text), 0)
    end
  end
end

return Patterns
