-- Text for a terminal: a model's names made harmless, measured, clipped and wrapped.
local text = {}

local PLAIN = "^[ -~]*$"

-- Unicode ranges that a terminal obeys: C0, DEL and C1, and the marks that break a line or turn its direction.
local CONTROLS = { { 0, 0x1F }, { 0x7F, 0x9F }, { 0x200E, 0x200F }, { 0x2028, 0x202E }, { 0x2066, 0x2069 } }
-- The main blocks that take two columns (Unicode's East Asian Width W and F), emoji included.
local WIDE = {
  { 0x1100, 0x115F }, { 0x2E80, 0xA4CF }, { 0xAC00, 0xD7A3 }, { 0xF900, 0xFAFF }, { 0xFE30, 0xFE6F },
  { 0xFF00, 0xFF60 }, { 0xFFE0, 0xFFE6 }, { 0x1F300, 0x1FAFF }, { 0x20000, 0x3FFFD },
}

---@param code integer
---@param ranges integer[][] in rising order
---@return boolean
local function within(code, ranges)
  for _, range in ipairs(ranges) do
    if code <= range[2] then return code >= range[1] end
  end
  return false
end

---@param raw string
---@return boolean
local function is_ascii(raw) return utf8.len(raw) == #raw end

---@param byte string
---@return string
local function escape_byte(byte)
  return ("\\x%02x"):format(byte:byte())
end

---@param sequence string a byte and the continuation bytes that follow it
---@return string?
local function escape_sequence(sequence)
  if utf8.len(sequence) == 1 and not within(utf8.codepoint(sequence), CONTROLS) then return nil end
  return (sequence:gsub(".", escape_byte))
end

---Spells out control characters and bytes that are not UTF-8, as in `\x1b`.
---@param raw string
---@return string
function text.printable(raw)
  if raw:find(PLAIN) then return raw end
  return (raw:gsub("[^ -~][\x80-\xBF]*", escape_sequence))
end

---@param printable string
---@return integer columns
function text.width(printable)
  if is_ascii(printable) then return #printable end
  local width = 0
  for _, code in utf8.codes(printable) do width = width + (within(code, WIDE) and 2 or 1) end
  return width
end

---@param printable string
---@param width integer
---@return string head as much as fits
---@return string rest
function text.split(printable, width)
  if width >= 0 and is_ascii(printable) then return printable:sub(1, width), printable:sub(width + 1) end
  for position, code in utf8.codes(printable) do
    width = width - (within(code, WIDE) and 2 or 1)
    if width < 0 then return printable:sub(1, position - 1), printable:sub(position) end
  end
  return printable, ""
end

---Cuts out the middle, since scoped names differ most at their ends.
---@param printable string
---@param width integer
---@return string
function text.clip(printable, width)
  local excess = text.width(printable) - width
  if excess <= 0 then return printable end
  local head, rest = text.split(printable, width // 3)
  local cut, tail = text.split(rest, excess + 1)
  if text.width(cut) <= excess then tail = select(2, text.split(rest, excess + 2)) end
  return head .. "…" .. tail
end

---@param printable string
---@param width integer
---@return string[] lines
function text.wrap(printable, width)
  local lines = {}
  while text.width(printable) > width do
    local head = text.split(printable, width)
    local line = text.split(printable, width + 1):match("^(.*%S) ") or head
    lines[#lines + 1] = line
    printable = printable:sub(#line + 1):match("^ *(.*)$")
  end
  lines[#lines + 1] = printable
  return lines
end

return text
