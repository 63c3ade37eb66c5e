-- Ops that work along an axis: normalisations, softmax, reductions, scans and sorts.
local Call = require("runtimes.cpu.call")
local loops = require("cpu.loops")

local rules = require("opcost.rules").new {}

local ACROSS_STEPS = 5 -- of a scalar loop, for an element that is transposed into a row and back

local VECTORIZED_REDUCTIONS = { sum = true, mean = true, max = true }

---@param call cpu.Call
---@return cpu.Kernel
local function batch_norm(call)
  local geometry, source = call.geometry, call.operands.source
  local kernel = loops.vectorized(call.cores, call.work.ops)
  if source and Call.is_blocked(source) then
    call:in_blocks(source)
  else
    local planes = 1.0 * geometry.outer * geometry.reduced
    kernel.cycles = kernel.cycles + loops.regular_runs(call.cores, planes).cycles
  end
  return kernel
end

---The parameter for one element. A layer normalisation with further operations is one fused with a residual sum.
---@param geometry table
---@return string
local function parameter_of(geometry)
  if geometry.kind == "group" then return "group_norm_cycles" end
  if geometry.kind == "layer" and geometry.extra > 0 then return "skip_norm_cycles" end
  return "norm_cycles"
end

rules:family("normalization", Call.rule(function(call)
  local geometry = call.geometry
  if geometry.kind == "batch" then return batch_norm(call) end
  if geometry.kind == "local_response" then return loops.scalar(call.cores, 1.0 * ACROSS_STEPS * geometry.elements) end
  local rows = 1.0 * geometry.outer * geometry.inner
  return loops.rows(call.cores, "normalisation", rows, geometry.reduced, call.params[parameter_of(geometry)])
end))

rules:family("softmax", Call.rule(function(call)
  local geometry = call.geometry
  if geometry.inner > 1 then return loops.scalar(call.cores, 1.0 * ACROSS_STEPS * geometry.elements) end
  return loops.rows(call.cores, "softmax", 1.0 * geometry.outer, geometry.reduced, call.params.softmax_cycles)
end))

-- A reduction across rows is vectorised only where each thread has an outer slice of its own, and there are two.
rules:family("reduction", Call.rule(function(call)
  local cores, geometry = call.cores, call.geometry
  local elements = 1.0 * geometry.outer * geometry.reduced * geometry.inner
  local has_slices = geometry.outer >= math.max(cores.threads, 2)
  if VECTORIZED_REDUCTIONS[geometry.kind] and (geometry.inner == 1 or has_slices) then
    local length = elements / math.max(geometry.outer, 1)
    return loops.rows(cores, "reduction", 1.0 * geometry.outer, length, call.params.operation_cycles)
  end
  return loops.scalar(cores, elements)
end))

rules:family({ "scan", "sort" }, Call.rule(function(call)
  return loops.scalar(call.cores, 1.0 * call.work.ops)
end))

return rules
