-- lua compile_rules.lua SOURCE_FOLDER ARCHIVE FILE...: writes those files of rules/ into an archive, each with its text
-- and its compiled chunk. src/script/rule_archive.c reads it.
local source_folder, archive_path = arg[1], arg[2]
package.path = source_folder .. "/lua/?.lua"
local compile = require("opcost.runtime.compile")
local dump = dofile(source_folder .. "/packaging/cmake/dump.lua")

local HEADER, ENTRY = "I4I4I4", "I4I4I4I4"

---A file with a mistake gets no chunk. The run that needs it then reports the mistake.
---@param name string
---@return string text, string chunk
local function text_and_chunk(name)
  local file <close> = assert(io.open(("%s/rules/%s"):format(source_folder, name), "rb"))
  local text = file:read("a")
  local is_valid, chunk = pcall(compile, text, name)
  return text, is_valid and dump(chunk) or ""
end

local names = table.move(arg, 3, #arg, 1, {})
table.sort(names)

local all_names = table.concat(names, "\0") .. "\0"
local name_offset = 0
local offset = HEADER:packsize() + #names * ENTRY:packsize() + #all_names
local entries, contents = {}, {}
for i, name in ipairs(names) do
  local text, chunk = text_and_chunk(name)
  entries[i] = ENTRY:pack(name_offset, offset, #text, #chunk)
  contents[i] = text .. chunk
  name_offset = name_offset + #name + 1
  offset = offset + #contents[i]
end

-- A running program may have the old archive open, so that is replaced and not written over.
local new_path = archive_path .. ".new"
local output = assert(io.open(new_path, "wb"))
assert(output:write(HEADER:pack(offset, #names, #all_names), table.concat(entries), all_names, table.concat(contents)))
assert(output:close())
assert(os.rename(new_path, archive_path))
