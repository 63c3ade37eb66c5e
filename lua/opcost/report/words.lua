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

---@param word string
---@return string # as a shell needs it
function words.quoted(word)
  if word:find("^[%w_.:/=+-]+$") then return word end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

return words
