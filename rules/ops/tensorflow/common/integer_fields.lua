-- Reads a serialized protobuf message whose fields are all integers or lists of them, as XLA's dimension numbers are.
local fail = require("shapes.fail")

local TYPE_BITS = 3 -- a tag is the field's number, and then its wire type
local PACKED = 2 -- the wire type of a list, which starts with its length in bytes
local MORE = 0x80 -- a varint's byte has this bit unless it is the last, and seven bits of value

---@param bytes string
---@return fun(field: integer): integer[]
return function(bytes)
  local position = 1

  local function take_varint()
    local value, shift = 0, 0
    repeat
      local byte = bytes:byte(position) or fail("the attribute 'dimension_numbers' is malformed")
      value = value | (byte % MORE) << shift
      position = position + 1
      shift = shift + 7
    until byte < MORE
    return value
  end

  local fields = {}
  while position <= #bytes do
    local tag = take_varint()
    local number, wire_type = tag >> TYPE_BITS, tag % (1 << TYPE_BITS)
    local length = wire_type == PACKED and take_varint() or 1
    local stop = position + length
    fields[number] = fields[number] or {}
    while position < stop do table.insert(fields[number], take_varint()) end
  end
  return function(number) return fields[number] or {} end
end
