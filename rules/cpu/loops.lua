-- Kernels that loop over elements. Moving their operands is charged apart, so these count only instructions.
local loops = {}

local HAS_ERF = { erf = true, erfc = true, gelu = true, geglu = true }

---@param cores cpu.Cores
---@param operations number as the roofline counts them
---@return cpu.Kernel
function loops.vectorized(cores, operations)
  return { name = "vectorised loop", cycles = operations * cores.params.operation_cycles }
end

---A vectorised loop over a function. MLAS's error function evaluates two polynomials, on narrower vectors.
---@param cores cpu.Cores
---@param elements number
---@param computes string? the function's canonical name
---@param weight number operations for each element
---@return cpu.Kernel
function loops.over_function(cores, elements, computes, weight)
  local kernel = loops.vectorized(cores, 1.0 * elements * weight)
  if HAS_ERF[computes] then kernel.cycles = kernel.cycles + elements * cores.params.erf_cycles end
  return kernel
end

---@param cores cpu.Cores
---@param steps number each about one load, a few instructions and one store
---@return cpu.Kernel
function loops.scalar(cores, steps)
  return { name = "scalar loop", cycles = steps * cores.params.scalar_cycles }
end

---Copies runs of adjacent elements, on one thread.
---@param cores cpu.Cores
---@param runs number
---@return cpu.Kernel
function loops.runs(cores, runs)
  return { name = "copy", cycles = runs * cores.params.run_cycles, tasks = 1 }
end

---Copies runs whose places need no counter for each dim.
---@param cores cpu.Cores
---@param runs number
---@return cpu.Kernel
function loops.regular_runs(cores, runs)
  return { name = "copy", cycles = runs * cores.params.concat_run_cycles }
end

---Transposes matrices by small tiles, on one thread.
---@param cores cpu.Cores
---@param elements number
---@return cpu.Kernel
function loops.transpose(cores, elements)
  return { name = "transpose", cycles = elements * cores.params.transpose_cycles, tasks = 1 }
end

---Works through rows, each on one thread.
---@param cores cpu.Cores
---@param name string
---@param rows number
---@param length number
---@param element_cycles number
---@return cpu.Kernel
function loops.rows(cores, name, rows, length, element_cycles)
  return { name = name, cycles = rows * (length * element_cycles + cores.params.run_cycles), tasks = rows }
end

return loops
