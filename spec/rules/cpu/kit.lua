-- A CPU with round figures, on which a kernel's nanoseconds are its cycles.
local graph_of = require("spec.rules.gpu.kit").graph
local spec = require("opcost.spec")

local kit = {}

-- Four cores of 16 lanes: each does 32 multiply-adds a cycle, and has 1 MiB to itself.
local CPU = { gigaops = 256, gb_per_sec = 20, intermediate_bytes = 1 << 25, multiprocessors = 4, clock_mhz = 1000 }

local ROUND = {
  threads = 1, clock_ratio = 1, launch_ns = 100, fork_ns = 1000, thread_exponent = 1,
  l2_bytes = 64, l3_bytes = 32, l3_reach = 1, bandwidth_ratio = 1, core_gb_per_sec = 10,
  pack_cycles = 1, matrix_cycles = 100, edge_cycles = 10, tap_cycles = 1, unfold_cycles = 1,
  erf_cycles = 1, operation_cycles = 0.125, scalar_cycles = 5, run_cycles = 20, concat_run_cycles = 10,
  transpose_cycles = 0.5, softmax_cycles = 1, norm_cycles = 2, skip_norm_cycles = 16, group_norm_cycles = 4,
}

local function merged(base, changes)
  local fields = {}
  for name, value in pairs(base) do fields[name] = value end
  for name, value in pairs(changes or {}) do fields[name] = value end
  return fields
end

function kit.rules(params, device, dialect)
  return spec.rules("cpu", {
    device = merged(CPU, device), params = merged(ROUND, params), overlap = "auto", dialect = dialect,
  })
end

kit.cpu = kit.rules()

---The time of an op with these cycles and bytes, if all its operands fit a core's own cache.
function kit.ns(cycles, bytes) return math.ceil(cycles + bytes / ROUND.l2_bytes) + ROUND.launch_ns end

function kit.time(...) return kit.cpu:op(...).time_ns end

function kit.graph(inputs, weights, nodes, rules) return graph_of(rules or kit.cpu, inputs, weights, nodes) end

local SLOW_LAUNCH_NS = 100000

---How many kernels each node of a small graph starts.
function kit.kernels_by_node(inputs, weights, nodes, params, device)
  local rules = kit.rules(merged({ launch_ns = SLOW_LAUNCH_NS }, params), device)
  local counts = {}
  for i, node in ipairs(kit.graph(inputs, weights, nodes, rules).nodes) do
    counts[i] = node.time_ns // SLOW_LAUNCH_NS
  end
  return counts
end

return kit
