-- Products, and the ops that are made of them.
local Call = require("runtimes.cpu.call")
local loops = require("cpu.loops")
local mlas = require("cpu.mlas")

local rules = require("opcost.rules").new {}

local FLOAT32_BYTES = 4
local SCORE_PASSES = 4 -- the scores are written, read and written by the softmax, and read again

rules:param("blas_share", 1, {
  min = 0.05,
  max = 4,
  description = "with optimize=0: the speed of PyTorch's BLAS library, over that of its convolutions",
})

---@param call cpu.Call
---@param gemm cpu.Gemm
---@return cpu.Kernel
local function library_gemm(call, gemm)
  local kernel = mlas.gemm(call.cores, gemm)
  if call.params.optimize == 0 then kernel.cycles = kernel.cycles / call.params.blas_share end
  return kernel
end

---A record does not say what is a weight. A single matrix is taken for one.
---@param call cpu.Call
---@return boolean
local function has_packed_weights(call)
  local weights = call.operands.weights
  if not weights or call.params.optimize == 0 then return false end
  return weights.rank == 2 and (call.op.is_record or Call.is_constant(weights))
end

rules:family("product", Call.rule(function(call)
  local geometry = call.geometry
  local gemm = { batch = geometry.batch, m = geometry.m, n = geometry.n, k = geometry.k }
  gemm.packed = has_packed_weights(call)
  return library_gemm(call, gemm)
end))

-- For each head: the scores, their softmax, and their product with the values. A mask saves nothing.
rules:family("attention", Call.rule(function(call)
  local cores, geometry = call.cores, call.geometry
  local heads = 1.0 * geometry.batch * geometry.heads
  local queries, keys = geometry.q_length, geometry.kv_length
  local scores = library_gemm(call, { batch = heads, m = queries, n = keys, k = geometry.head_size })
  local softmax = loops.rows(cores, "softmax", heads * queries, keys, call.params.softmax_cycles)
  local values = library_gemm(call, { batch = heads, m = queries, n = geometry.value_size, k = keys })
  local projection_cycles = (geometry.projection_macs or 0) / cores.macs_per_cycle
  local cycles = scores.cycles + softmax.cycles + values.cycles + projection_cycles

  local score_bytes = heads * queries * keys * FLOAT32_BYTES
  local shared_heads = heads - 1.0 * geometry.batch * geometry.kv_heads -- these read their keys and values again
  local reread_bytes = shared_heads * keys * (geometry.head_size + geometry.value_size) * FLOAT32_BYTES
  call:scratch(score_bytes)
  return { name = "attention", cycles = cycles + cores:traffic_cycles(SCORE_PASSES * score_bytes + reread_bytes) }
end))

-- One product for all the inputs. Each step then reads the hidden weights again.
rules:family("recurrent", Call.rule(function(call)
  local cores, geometry = call.cores, call.geometry
  local gates = 1.0 * geometry.gates * geometry.hidden_size
  local rows = 1.0 * geometry.steps * geometry.batch
  local inputs = mlas.gemm(cores, { batch = 1, m = rows, n = gates, k = geometry.input_size, packed = true })
  local step = mlas.gemm(cores, { batch = 1, m = geometry.batch, n = gates, k = geometry.hidden_size, packed = true })
  local weight_bytes = gates * geometry.hidden_size * FLOAT32_BYTES
  local step_cycles = math.max(step.cycles, cores:traffic_cycles(weight_bytes))
  local products = geometry.directions * (inputs.cycles + geometry.steps * step_cycles)
  return { name = "recurrent", cycles = products + loops.vectorized(cores, call.work.ops).cycles }
end))

return rules
