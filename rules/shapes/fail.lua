---@param shape any[]
---@return string
local function shape_text(shape)
  local words = {}
  for i, dim in ipairs(shape) do
    local is_known = type(dim) == "number" and dim >= 0
    words[i] = is_known and tostring(dim) or "?"
  end
  return "[" .. table.concat(words, ",") .. "]"
end

---Stops the run over operands that contradict each other. A table among the arguments is written as a shape.
---@param format string as for string.format
---@param ... any
---@return any # it never returns
return function(format, ...)
  local arguments = table.pack(...)
  for i = 1, arguments.n do
    if type(arguments[i]) == "table" then arguments[i] = shape_text(arguments[i]) end
  end
  local message = format:format(table.unpack(arguments, 1, arguments.n))
  error(message, 0) -- the engine adds the rule's line
end
