-- lua embed.lua OUTPUT.c TABLE NAME=FILE...: compiles Lua modules into a C table of `oc_embedded`.
local arrays, rows = {}, {}
for i = 3, #arg do
  local name, path = arg[i]:match("^(.-)=(.*)$")
  local file = assert(io.open(path, "rb"))
  local is_ours = name:find("^opcost") ~= nil -- only ours keep their line numbers, which take time to load
  local chunk = string.dump(assert(load(file:read("a"), "=" .. name)), not is_ours)
  file:close()
  local bytes = chunk:gsub(".", function(byte) return byte:byte() .. "," end)
  arrays[#arrays + 1] = ("static const unsigned char chunk%d[] = {%s};\n"):format(i, bytes)
  rows[#rows + 1] = ('  {"%s", chunk%d, sizeof chunk%d},\n'):format(name, i, i)
end
local output = assert(io.open(arg[1], "w"))
assert(output:write('#include "script/embedded.h"\n', table.concat(arrays)))
assert(output:write("const oc_embedded ", arg[2], "[] = {\n", table.concat(rows), "  {NULL, NULL, 0}};\n"))
assert(output:close())
