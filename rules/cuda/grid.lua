-- A kernel of ordinary threads. It is as slow as the instructions that the busiest multiprocessor must issue, or as the
-- path of one thread through its loads, once for each wave of blocks.
local hardware = require("cuda.hardware")
local ceil, max, min, sqrt = math.ceil, math.max, math.min, math.sqrt
local WARP = hardware.WARP

-- Of one multiprocessor, from NVIDIA's CUDA programming guide.
local ISSUE_LANES = 4 * WARP
local RESIDENT_BLOCKS = 32

---@class gpu.Kernel
---@field busy_ns number the processors' time when the operands are in L2; it overlaps with memory traffic
---@field stall_ns number what is added to it when they are not
---@field fixed_ns number? time before and after that overlaps with nothing
---@field dtype string? of its products; float32 on the vector units by default

---@class gpu.Grid
---@field blocks number
---@field threads number in a block
---@field instructions number of one thread
---@field loads number that one thread waits for, one after another
---@field misses number? how many of those go to main memory when the operands are cold; all by default
---@field chains number? independent chains of instructions in a thread; 1 by default
---@field lean boolean? its threads go straight to their loads, with no sizes or strides to fetch
---@field occupancy number? the share of a multiprocessor's threads that the kernel's registers allow

---@param gpu gpu.Card
---@param grid gpu.Grid
---@return gpu.Kernel
return function(gpu, grid)
  local p, threads = gpu.params, max(grid.threads, WARP)
  local blocks = ceil(grid.blocks / gpu.multiprocessors)
  local resident = gpu.resident_threads * (grid.occupancy or 1) // threads
  local waves = max(1, blocks / max(1, min(resident, RESIDENT_BLOCKS)))
  local issue = blocks * max(threads * grid.instructions / ISSUE_LANES, p.block_cycles) / gpu.ghz
  local load = p.load_cycles + (gpu.in_model and p.far_load_cycles or 0)
  local path = grid.loads * load + grid.instructions * p.dependent_cycles / (grid.chains or 1)
  local warm = waves * path / gpu.ghz
  local cold = warm + waves * (grid.misses or grid.loads) * p.load_miss_ns
  local busy = sqrt(issue ^ 2 + warm ^ 2)
  local setup = grid.lean and 0 or p.setup_cycles / gpu.ghz
  return { busy_ns = busy, stall_ns = sqrt(issue ^ 2 + cold ^ 2) - busy, fixed_ns = setup }
end
