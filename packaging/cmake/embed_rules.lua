-- lua embed_rules.lua OUTPUT.c RULES_FOLDER COMPILED_FOLDER FILE...: writes those files as the C table
-- `oc_built_in_files`. A compiled file starts with its source, so the two share their bytes.
local output_path, rules_folder, compiled_folder = table.unpack(arg)

---@param path string
---@return string
local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

local arrays, rows = {}, {}
for i = 4, #arg do
  local source_size = #read(("%s/%s"):format(rules_folder, arg[i]))
  local bytes = read(("%s/%sc"):format(compiled_folder, arg[i])):gsub(".", function(byte) return byte:byte() .. "," end)
  table.insert(arrays, ("static const unsigned char file%d[] = {%s};\n"):format(i, bytes))
  table.insert(rows, ('  {"rules/%s", file%d, %d},\n'):format(arg[i], i, source_size))
  table.insert(rows, ('  {"compiled/%sc", file%d, sizeof file%d},\n'):format(arg[i], i, i))
end
local output <close> = assert(io.open(output_path, "w"))
assert(output:write('#include "script/built_in.h"\n', table.concat(arrays)))
assert(output:write("const oc_embedded oc_built_in_files[] = {\n", table.concat(rows), "  {NULL, NULL, 0}};\n"))
