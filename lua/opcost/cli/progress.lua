-- Runs many jobs on every core, and shows on a terminal how far they are.
local json = require("opcost.json")
local lists = require("opcost.lists")
local system = require("opcost.system")
local units = require("opcost.report.units")

local progress = {}

local UPDATE_SECONDS = 0.5
local ERASE_LINE = "\r\27[K" -- ECMA-48

---@param done integer
---@param count integer
---@param seconds number spent so far
---@return string
local function line_of(done, count, seconds)
  local left = math.ceil(seconds * (count - done) / done)
  return ("%s of %s estimated, about %s s left"):format(units.exact(done), units.exact(count), units.exact(left))
end

---The jobs run in batches, which grow until one takes as long as the time between two updates.
---@param count integer
---@param job fun(index: integer): string
---@param quiet? boolean
---@return string[] results
local function run_jobs(count, job, quiet)
  if quiet or not system.is_terminal(io.stderr) then return system.parallel(count, job) end
  local results, batch_size = {}, system.cores()
  local start = system.now()
  while #results < count do
    local done, batch_start = #results, system.now()
    local batch = system.parallel(math.min(batch_size, count - done), function(index) return job(done + index) end)
    lists.append(results, batch)
    local now = system.now()
    if now - batch_start < UPDATE_SECONDS / 2 then batch_size = 2 * batch_size end
    if now - start >= UPDATE_SECONDS then io.stderr:write(ERASE_LINE, line_of(#results, count, now - start)) end
  end
  if system.now() - start >= UPDATE_SECONDS then io.stderr:write(ERASE_LINE) end
  return results
end

---@generic T: table
---@param count integer
---@param job fun(index: integer): T it runs in a worker process, so its result travels as JSON
---@param quiet? boolean
---@return T[] results
function progress.run(count, job, quiet)
  local texts = run_jobs(count, function(index) return json.encode(job(index)) end, quiet)
  return lists.map(texts, json.decode)
end

return progress
