-- Like `string.dump`, but it leaves out the names of local variables and keeps the line numbers, where `string.dump`
-- keeps both or neither. The names take a third of the time of loading a chunk.
-- The format is that of Lua 5.4's ldump.c.
local INSTRUCTION_BYTES, UPVALUE_BYTES, NUMBER_BYTES = 4, 3, 8
local HEADER_BYTES = 32 -- with the main function's number of upvalues
local LAST_BYTE = 0x80 -- the bit that ends a count, each of whose bytes has seven bits
local NUMBER_TAGS = { [0x03] = true, [0x13] = true } -- of constants: an integer, a float
local STRING_TAGS = { [0x04] = true, [0x14] = true } -- a short one, a long one
local NO_NAMES = string.char(LAST_BYTE, LAST_BYTE) -- two counts of 0

---@param chunk string
---@return string
local function without_names(chunk)
  local kept, kept_from = {}, 1
  local position = HEADER_BYTES + 1

  local function skip(bytes) position = position + bytes end

  local function read_byte()
    skip(1)
    return chunk:byte(position - 1)
  end

  local function read_count()
    local count = 0
    repeat
      local byte = read_byte()
      count = count << 7 | byte % LAST_BYTE
    until byte >= LAST_BYTE
    return count
  end

  local function skip_string() skip(math.max(read_count() - 1, 0)) end

  local function skip_range()
    read_count()
    read_count()
  end

  local function skip_constant()
    local tag = read_byte()
    if NUMBER_TAGS[tag] then skip(NUMBER_BYTES) end
    if STRING_TAGS[tag] then skip_string() end
  end

  local function drop_names()
    table.insert(kept, chunk:sub(kept_from, position - 1) .. NO_NAMES)
    for _ = 1, read_count() do -- local variables
      skip_string()
      skip_range()
    end
    for _ = 1, read_count() do skip_string() end -- upvalues
    kept_from = position
  end

  local function copy_function()
    skip_string() -- its file
    skip_range() -- its lines
    skip(3) -- its parameters and the size of its stack
    skip(read_count() * INSTRUCTION_BYTES)
    for _ = 1, read_count() do skip_constant() end
    skip(read_count() * UPVALUE_BYTES)
    for _ = 1, read_count() do copy_function() end
    skip(read_count()) -- each instruction's line, relative to the last
    for _ = 1, read_count() do skip_range() end -- some instructions with their absolute lines
    drop_names()
  end

  copy_function()
  return table.concat(kept)
end

---@param fn function
---@return string chunk
return function(fn)
  local chunk = without_names(string.dump(fn))
  local code = string.dump(assert(load(chunk)), true)
  assert(code == string.dump(fn, true), "this Lua's chunks are not in the format of Lua 5.4")
  return chunk
end
