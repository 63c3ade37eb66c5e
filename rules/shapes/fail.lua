---Stops the run over operands that contradict each other. A table among the arguments is written as a shape.
---@param format string as for string.format
---@param ... any
---@return any # it never returns
return function(format, ...)
  local arguments, count = { ... }, select("#", ...)
  for i = 1, count do
    if type(arguments[i]) == "table" then
      local words = {}
      for j, dim in ipairs(arguments[i]) do
        words[j] = type(dim) == "number" and dim >= 0 and tostring(dim) or "?"
      end
      arguments[i] = "[" .. table.concat(words, ",") .. "]"
    end
  end
  error(format:format(table.unpack(arguments, 1, count)), 0) -- the engine adds the rule's line
end
