-- Whole files, for specs.
local disk = {}

function disk.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

function disk.write(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
end

-- What a shell command prints. It must succeed.
function disk.output_of(command)
  local pipe = assert(io.popen(command))
  local bytes = pipe:read("a")
  assert(pipe:close(), "this failed: " .. command)
  return bytes
end

-- What a shell command prints when it reads these bytes.
function disk.filtered(bytes, command)
  local path = os.tmpname()
  disk.write(path, bytes)
  local ok, result = pcall(disk.output_of, ("%s <%s"):format(command, path))
  os.remove(path)
  if not ok then error(result, 0) end
  return result
end

return disk
