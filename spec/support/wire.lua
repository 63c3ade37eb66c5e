-- The fields of a protobuf message, as bytes.
local wire = {}

local function varint(n)
  if n < 128 then return string.char(n) end
  return string.char(n & 127 | 128) .. varint(n >> 7)
end

-- A number is a varint, and a string is length-prefixed. `size` is for a field whose end comes later.
function wire.field(number, value, size)
  if type(value) == "number" then return varint(number << 3) .. varint(value) end
  return varint(number << 3 | 2) .. varint(size or #value) .. value
end

return wire
