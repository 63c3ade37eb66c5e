-- Copies of the tables of work that rules return.
local tables = require("opcost.runtime.tables")

local next, type, setmetatable = next, type, setmetatable

local works = {}

local WITH_DEFAULTS = { __index = { macs = 0, ops = 0, compute_efficiency = 1, memory_efficiency = 1 } }

---A rule may return the same table every time, so the layer above gets a copy. The geometry is shared.
---@param work opcost.Work
---@return opcost.Work
function works.fresh(work)
  local copy = {}
  for field, value in next, work do
    if field == "geometry" or type(value) ~= "table" then
      copy[field] = value
    elseif field == "kernels" then
      copy[field] = tables.copy(value)
    else
      copy[field] = tables.merge({}, value)
    end
  end
  return setmetatable(copy, WITH_DEFAULTS)
end

---@param value any
---@return any
local function as_plain_data(value)
  if type(value) == "userdata" or type(value) == "function" then return tostring(value) end
  return value
end

---Adds a rule's result to a trace, as a copy that outlives the call: tensors become their descriptions.
---@param trace table[]
---@param where string the rule's
---@param work table
function works.add_to_trace(trace, where, work)
  trace[#trace + 1] = { rule = where, work = tables.copy(work, as_plain_data) }
end

return works
