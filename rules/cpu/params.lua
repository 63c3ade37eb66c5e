-- The parameters of a CPU's kernels, and the figures by which the core times them. The defaults are rounded from a fit
-- to one thread of an AMD EPYC (Zen 5). They are in cycles of one core wherever they can be.
local Cores = require("cpu.cores")

local rules = require("opcost.rules").new {}

-- A kernel stalls on its loads, so the times of its work and its traffic add.
rules:options { overlap = false, residency = true, repeated = true }
rules:device(Cores.figures)

local RANGE = 16 -- a fit may move a parameter this many times either way, unless it has bounds of its own

---@param name string
---@param default number
---@param description string
---@param min number?
---@param max number?
local function param(name, default, description, min, max)
  local about = { min = min or default / RANGE, max = max or default * RANGE, description = description }
  return rules:param(name, default, about) -- a tail call, so that the parameter is listed with its own line
end

rules:param("threads", 0, { min = 0, switch = true, description = "threads for one op; 0 is one for each core" })

-- The cores.
param("clock_ratio", 1, "the clock that the cores really run at, over the device's clock_mhz", 0.2, 4)
param("launch_ns", 650, "starting a kernel", 100, 100000)
param("record_launch_ns", 1800, "what timing an op by itself adds to each of its kernels", -500, 100000)
param("record_miss_ns", 16000, "what an op that is timed by itself loses to its own code being cold")
param("fork_ns", 2000, "handing a kernel to several threads and waiting for them")
param("thread_exponent", 0.9, "a kernel's speed grows by this power of its threads", 0.2, 1)

-- Caches and memory.
param("l2_bytes", 40, "bytes that a core moves to or from its own cache in a cycle")
param("l3_bytes", 28, "bytes that a core moves to or from the shared cache in a cycle")
param("l3_reach", 0.7, "all data has left the shared cache after this many times its size in traffic", 0.05, 4)
param("bandwidth_ratio", 1, "main memory's bandwidth for these kernels, over the device's gb_per_sec", 0.2, 4)
param("core_gb_per_sec", 40, "the most of main memory's bandwidth that one core can use")

-- Products and convolutions.
param("pack_cycles", 0.4, "product: packing an element of a matrix that is not a weight")
param("matrix_cycles", 500, "product: starting on one matrix of a batch")
param("edge_cycles", 24, "blocked convolution: a window at the end of a row, for each of its taps")
param("tap_cycles", 0.9, "depthwise convolution or pool: one element of a window, for a vector")
param("unfold_cycles", 0.3, "planar convolution: copying an element into the matrix of windows")

-- Loops.
param("operation_cycles", 0.03, "a vectorised loop: each operation that the roofline counts")
param("erf_cycles", 0.5, "what an error function adds to that")
param("scalar_cycles", 3.8, "an element of a loop that is not vectorised")
param("run_cycles", 22, "finding the next run of adjacent elements")
param("concat_run_cycles", 5, "the same in a concatenation, a split or a gather")
param("transpose_cycles", 0.4, "an element of a matrix that is transposed")
param("softmax_cycles", 0.4, "softmax: an element")
param("norm_cycles", 1, "layer normalisation: an element")
param("skip_norm_cycles", 15, "layer normalisation fused with a residual sum: an element")
param("group_norm_cycles", 4, "group normalisation: an element")

return rules
