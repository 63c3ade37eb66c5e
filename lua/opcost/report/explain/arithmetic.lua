-- The timing formulas with one node's numbers in them. Every result is the core's own.
local exact = require("opcost.report.units").exact

local FLOPS_PER_MAC = 2

---@param quotient string
---@param efficiency number
---@return string
local function at_efficiency(quotient, efficiency)
  if efficiency == 1 then return quotient end
  return ("%s / %s efficiency"):format(quotient, exact(efficiency))
end

---@param node opcost.Node
---@param timing opcost.Timing
---@return string
local function own_compute(node, timing)
  if timing.gives_compute_ns then return "given by the rule" end
  local terms = {}
  local other_flops = node.ops - FLOPS_PER_MAC * node.macs
  if node.macs ~= 0 then
    table.insert(terms, ("2 × %s MACs / %s FLOP/ns"):format(exact(node.macs), exact(timing.mac_gigaops)))
  end
  if other_flops ~= 0 then
    table.insert(terms, ("%s FLOPs / %s FLOP/ns"):format(exact(other_flops), exact(timing.gigaops)))
  end
  if #terms == 0 then return "no FLOPs" end
  local sum = table.concat(terms, " + ")
  if #terms > 1 and timing.compute_efficiency ~= 1 then sum = "(" .. sum .. ")" end
  return at_efficiency(sum, timing.compute_efficiency)
end

---@param node opcost.Node
---@param timing opcost.Timing
---@return string
local function compute(node, timing)
  local sum = own_compute(node, timing)
  if timing.fused_compute_ns == 0 then return sum end
  return ("%s + %s for the ops fused into it"):format(sum, exact(math.ceil(timing.fused_compute_ns)))
end

---@param kernel opcost.TimedKernel|opcost.Node
---@param timing opcost.Timing
---@return string
local function memory(kernel, timing)
  local bytes = ("%s B read + %s B written"):format(exact(kernel.read_bytes), exact(kernel.written_bytes))
  local cached = math.floor(kernel.read_bytes + kernel.written_bytes - timing.main_bytes + 0.5)
  if cached ~= 0 then bytes = ("%s - %s B in the cache"):format(bytes, exact(cached)) end
  local quotient = ("(%s) / %s B/ns"):format(bytes, exact(timing.gb_per_sec))
  return at_efficiency(quotient, timing.memory_efficiency)
end

---@param terms string[]
---@param timing opcost.Timing
---@return string
local function combined(terms, timing)
  if #terms == 1 or not timing.overlap then return table.concat(terms, " + ") end
  local name = "max"
  if timing.overlap_exponent then name = exact(timing.overlap_exponent) .. "-norm" end
  return ("%s(%s)"):format(name, table.concat(terms, ", "))
end

---@param kernel opcost.TimedKernel|opcost.Node
---@param timing opcost.Timing
---@return string? # nil if the cache's bandwidth has no limit
local function intermediate(kernel, timing)
  local terms = {}
  local function add(bytes, bandwidth, verb)
    if bandwidth then table.insert(terms, ("%s B / %s B/ns to %s"):format(exact(bytes), exact(bandwidth), verb)) end
  end
  add(kernel.read_bytes, timing.intermediate_read_gb_per_sec, "read")
  add(kernel.written_bytes, timing.intermediate_write_gb_per_sec, "write")
  if #terms == 0 then return nil end
  return combined(terms, timing)
end

---@param kernel opcost.TimedKernel|opcost.Node
---@param timing opcost.Timing
---@return string
local function kernel_time(kernel, timing)
  local terms = { exact(kernel.compute_ns), exact(kernel.memory_ns) }
  local stall = math.ceil(timing.missed * timing.stall_ns)
  if stall > 0 then terms[1] = ("%s + %s stalled"):format(terms[1], exact(stall)) end
  if intermediate(kernel, timing) then terms[3] = exact(kernel.intermediate_ns) end
  local sum = combined(terms, timing)
  if timing.launches * timing.launch_ns ~= 0 then
    sum = ("%s + %s × %s for launches"):format(sum, exact(timing.launches), exact(timing.launch_ns))
  end
  if timing.overhead_ns ~= 0 then sum = ("%s + %s overhead"):format(sum, exact(timing.overhead_ns)) end
  return sum
end

---@param node opcost.Node
---@param main opcost.TimedKernel|opcost.Node
---@param timing opcost.Timing
---@return string
local function time(node, main, timing)
  if node.measured then return "measured" end
  if timing.gives_time_ns then return "given by the rule" end
  local sum = kernel_time(main, timing)
  local others_ns = node.time_ns - main.time_ns
  if others_ns ~= 0 then sum = ("%s + %s for the other kernels"):format(sum, exact(others_ns)) end
  if timing.floor_ns > 0 then sum = ("%s, and at least %s"):format(sum, exact(timing.floor_ns)) end
  if timing.link_ns > 0 then sum = ("%s, and at least %s on the links"):format(sum, exact(timing.link_ns)) end
  return sum
end

---@param node opcost.Node
---@param kernels opcost.TimedKernel[]
---@return opcost.TimedKernel|opcost.Node # the node itself, if it starts no kernel
local function main_kernel(node, kernels)
  for _, kernel in ipairs(kernels) do
    if kernel.main then return kernel end
  end
  return node
end

---The terms are those of the node's main kernel, and the time is the whole node's.
---@param node opcost.Node
---@param explanation opcost.Explanation
---@return { term: string, sum: string, ns: integer }[]
return function(node, explanation)
  local timing = explanation.timing
  local main = main_kernel(node, explanation.kernels)
  local steps = {
    { term = "compute", sum = compute(node, timing), ns = main.compute_ns },
    { term = "memory", sum = memory(main, timing), ns = main.memory_ns },
  }
  local cache_sum = intermediate(main, timing)
  if cache_sum then table.insert(steps, { term = "intermediate", sum = cache_sum, ns = main.intermediate_ns }) end
  table.insert(steps, { term = "time", sum = time(node, main, timing), ns = node.time_ns })
  return steps
end
