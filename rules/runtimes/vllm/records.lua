-- vLLM's kernels are measured in a loop, so an op record finds its operands in L2 as far as the loop's data fits.
local records = {}

local LEAST_MISSED = 1e-3 -- keeps the efficiency finite

---Changes the main kernel.
---@param call gpu.Call of an op record
---@param loop_bytes number all that the loop reads and writes
function records.keep_in_cache(call, loop_bytes)
  local work = call.work
  local missed = math.max(call.card:evicted(loop_bytes), LEAST_MISSED)
  work.memory_efficiency = (work.memory_efficiency or 1) / missed
  work.stall_ns = work.stall_ns * missed
end

return records
