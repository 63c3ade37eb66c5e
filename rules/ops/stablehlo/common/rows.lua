-- How a window lies in the memory of the tensor that it is cut from.
local product = require("opcost.rules").product

local rows = {}

---How many of its elements are adjacent: the last dims that it takes whole, and the one before them.
---@param dims integer[] of the tensor
---@param window integer[] its size along each of them
---@return integer
function rows.adjacent(dims, window)
  local length = 1
  for i = #window, 1, -1 do
    length = product(length, window[i])
    if window[i] ~= dims[i] then break end
  end
  return math.max(length, 1)
end

return rows
