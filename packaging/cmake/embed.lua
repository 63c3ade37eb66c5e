-- lua embed.lua OUTPUT.c TABLE NAME=FILE...: writes files as a C table of `oc_embedded`. Lua is compiled first.
local output_path, table_name = arg[1], arg[2]
local dump = dofile((arg[0]:gsub("embed%.lua$", "dump.lua")))

---@param name string
---@param path string
---@return string
local function bytes_of(name, path)
  local file <close> = assert(io.open(path, "rb"))
  local bytes = file:read("a")
  if not path:find("%.lua$") then return bytes end
  return dump(assert(load(bytes, "=" .. name)))
end

local arrays, rows = {}, {}
for i = 3, #arg do
  local name, path = arg[i]:match("^(.-)=(.*)$")
  local numbers = bytes_of(name, path):gsub(".", function(byte) return byte:byte() .. "," end)
  table.insert(arrays, ("static const unsigned char file%d[] = {%s};\n"):format(i, numbers))
  table.insert(rows, ('  {"%s", file%d, sizeof file%d},\n'):format(name, i, i))
end
local output = assert(io.open(output_path, "w"))
assert(output:write('#include "script/embedded.h"\n', table.concat(arrays)))
assert(output:write("const oc_embedded ", table_name, "[] = {\n", table.concat(rows), "  {NULL, NULL, 0}};\n"))
assert(output:close())
