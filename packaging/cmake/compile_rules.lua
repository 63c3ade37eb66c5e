-- lua compile_rules.lua SOURCE_FOLDER OUTPUT_FOLDER FILE...: compiles those files of rules/ into the output folder.
local source_folder, output_folder = arg[1], arg[2]
local compile = dofile(source_folder .. "/lua/opcost/runtime/compile.lua")

for i = 3, #arg do
  local source <close> = assert(io.open(("%s/rules/%s"):format(source_folder, arg[i]), "rb"))
  local text = source:read("a")
  -- A file with a mistake gets no chunk. The run that needs it then reports the mistake.
  local is_valid, stored = pcall(compile.to_stored, text, arg[i])
  local output <close> = assert(io.open(("%s/%sc"):format(output_folder, arg[i]), "wb"))
  assert(output:write(is_valid and stored or text))
end
