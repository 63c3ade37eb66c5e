-- The notes on two estimates as one list: each note once, and with a label unless both estimates have it.
local lists = require("opcost.lists")

---@param first { label: string, notes: string[] }
---@param second { label: string, notes: string[] }
---@return string[]
return function(first, second)
  local in_first, in_second = lists.set_of(first.notes), lists.set_of(second.notes)
  local merged = {}
  for _, note in ipairs(first.notes) do
    table.insert(merged, in_second[note] and note or ("%s: %s"):format(first.label, note))
  end
  for _, note in ipairs(second.notes) do
    if not in_first[note] then table.insert(merged, ("%s: %s"):format(second.label, note)) end
  end
  return merged
end
