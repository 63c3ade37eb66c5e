-- A list of names for a note, as in "a, b, c and 5 more".

---@param names string[]
---@param most integer how many are spelt out
---@return string
return function(names, most)
  if #names <= most then return table.concat(names, ", ") end
  return ("%s and %d more"):format(table.concat(names, ", ", 1, most), #names - most)
end
