-- A file of measurements. A plain file is read again for each use. What came through a pipe, or was gzipped, is kept.
local gzip = require("opcost.gzip")

local MAX_BYTES = 64 << 20 -- unpacked: some 150,000 timed op records
local START_BYTES = 4096
local GZIP_START = "\x1F\x8B"

---@class opcost.fit.Input
---@field path string
---@field folder string in which the models that it names are sought
---@field start string enough of its bytes to tell its form
---@field kept? string all its bytes, unpacked
local Input = {}
Input.__index = Input

---@param path string
---@param limit integer
---@return string # at most that many bytes
local function read(path, limit)
  local file <close>, why_not = io.open(path, "rb")
  if not file then error(why_not, 0) end
  local bytes, problem = file:read(limit)
  if problem then error(("%s: %s"):format(path, problem), 0) end
  return bytes or ""
end

---@param path string
---@param bytes string gzipped or not
---@return string
local function unpacked(path, bytes)
  local ok, result = pcall(gzip.unpack, bytes)
  if not ok then error(("%s: %s"):format(path, result), 0) end
  return result
end

---@param path string
---@param piped? string its bytes, if they cannot be read again
---@return opcost.fit.Input
function Input.new(path, piped)
  local input = setmetatable({ path = path, folder = "." }, Input)
  if piped then
    input.kept = unpacked(path, piped)
  else
    input.folder = path:match("^(.*)/") or "."
    if read(path, #GZIP_START) == GZIP_START then input.kept = unpacked(path, input:bytes()) end
  end
  input.start = input.kept and input.kept:sub(1, START_BYTES) or read(path, START_BYTES)
  return input
end

---@return string
function Input:bytes()
  local bytes = self.kept or read(self.path, MAX_BYTES + 1)
  if #bytes <= MAX_BYTES then return bytes end
  error(("%s: it holds more than the limit of %d MiB"):format(self.path, MAX_BYTES >> 20), 0)
end

---A profile is an array of trace events, each of which has a category.
---@return boolean
function Input:is_profile()
  return self.start:find("^[^{]*%[%s*{") ~= nil and self.start:find('"cat"%s*:') ~= nil
end

---@param engine opcost.Engine
---@return opcost.Model
function Input:as_model(engine)
  if self.kept then return engine:read(self.kept, { name = self.path }) end
  return engine:open(self.path)
end

---@param model opcost.Model
function Input:give_to(model)
  if self.kept then
    model:read_measurements(self.kept, self.path)
  else
    model:measure(self.path)
  end
end

return Input
