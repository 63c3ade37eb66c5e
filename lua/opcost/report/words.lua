-- Lists and names, as the notes of a report write them.
local units = require("opcost.report.units")

local words = {}

local MOST_NAMED = 8

---@param names string[]
---@return string
function words.some_of(names)
  local listed = table.concat(names, ", ", 1, math.min(#names, MOST_NAMED))
  if #names <= MOST_NAMED then return listed end
  return ("%s and %s more"):format(listed, units.exact(#names - MOST_NAMED))
end

---@param sentences string[]
---@param most integer
---@param more fun(count: integer): string stands for those that are left out
---@return string[]
function words.at_most(sentences, most, more)
  if #sentences <= most then return sentences end
  local kept = table.move(sentences, 1, most, 1, {})
  table.insert(kept, more(#sentences - most))
  return kept
end

---@param peak_bytes integer
---@param memory_bytes integer the device's
---@return string
function words.fit_in_memory(peak_bytes, memory_bytes)
  local verdict = peak_bytes > memory_bytes and "DOES NOT FIT in" or "fits in"
  return ("%s the device's %s"):format(verdict, units.bytes(memory_bytes))
end

---@param word string
---@return string # as a shell needs it
function words.quoted(word)
  if word:find("^[%w_.:/=+-]+$") then return word end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

return words
