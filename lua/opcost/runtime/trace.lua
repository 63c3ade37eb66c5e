-- The record of the rules that took part in an op's work, for `opcost explain`.
local tables = require("opcost.runtime.tables")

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
return function(trace, where, work) trace[#trace + 1] = { rule = where, work = tables.copy(work, as_plain_data) } end
