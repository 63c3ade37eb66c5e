-- Rounding sizes as kernels do.
local LINE = require("cuda.hardware").LINE
local ceil, floor, log, max = math.ceil, math.floor, math.log, math.max

local BITS_PER_BYTE = 8

local sizes = {}

---@param n number
---@return number power the largest power of two that is at most n, and at least 1
function sizes.power_below(n)
  return 2 ^ floor(log(max(n, 1), 2))
end

---@param n number
---@return number power the smallest power of two that is at least n, and at least 1
function sizes.power_above(n)
  return 2 ^ ceil(log(max(n, 1), 2))
end

---@param n number
---@param multiple number
---@return integer
function sizes.round_up(n, multiple)
  return ceil(ceil(n / multiple) * multiple)
end

---The largest power of two, up to a cache line, that divides the bytes of a row.
---@param elements integer in the row
---@param element_bytes number
---@return integer bytes
function sizes.alignment(elements, element_bytes)
  local leftover = elements % (BITS_PER_BYTE * LINE) -- so many elements fill whole lines in any dtype
  local pitch = ceil(leftover * element_bytes) | LINE
  return pitch & -pitch -- its lowest bit
end

return sizes
