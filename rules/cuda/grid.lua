-- A kernel of ordinary threads. It is as slow as the instructions that the busiest multiprocessor must issue, or as the
-- path of one thread through its loads, once for each wave of blocks.
local WARP = require("cuda.hardware").WARP
local ceil, max, min, sqrt = math.ceil, math.max, math.min, math.sqrt

-- Of one multiprocessor, from the CUDA programming guide.
local ISSUE_LANES = 4 * WARP -- instructions a cycle: four schedulers, each issuing for one warp
local RESIDENT_BLOCKS = 32

---@class cuda.Grid
---@field name string
---@field blocks number
---@field threads number in a block
---@field instructions number of one thread
---@field loads number that one thread waits for, one after another
---@field misses number? how many of those go to main memory when the operands are cold; all by default
---@field chains number? independent chains of instructions in a thread; 1 by default
---@field no_setup boolean? its threads go straight to their loads, with no sizes or strides to fetch
---@field occupancy number? the share of a multiprocessor's threads that the kernel's registers allow; 1 by default

---@param card cuda.Card
---@param grid cuda.Grid
---@return number cycles of one thread, when every load hits L2
local function thread_cycles(card, grid)
  local params = card.params
  return grid.loads * params.load_cycles + grid.instructions * params.dependent_cycles / (grid.chains or 1)
end

---@param card cuda.Card
---@param grid cuda.Grid
---@return cuda.Kernel
return function(card, grid)
  local params = card.params
  local threads = max(grid.threads, WARP)
  local blocks = ceil(grid.blocks / card.multiprocessors) -- of the busiest one
  local resident = card.resident_threads * (grid.occupancy or 1) // threads
  local waves = max(1, blocks / max(1, min(resident, RESIDENT_BLOCKS)))

  local block_cycles = max(threads * grid.instructions / ISSUE_LANES, params.block_cycles)
  local issue_ns = blocks * block_cycles / card.ghz
  local warm_path_ns = waves * thread_cycles(card, grid) / card.ghz
  local cold_path_ns = warm_path_ns + waves * (grid.misses or grid.loads) * params.load_miss_ns

  local warm_ns = sqrt(issue_ns ^ 2 + warm_path_ns ^ 2)
  local cold_ns = sqrt(issue_ns ^ 2 + cold_path_ns ^ 2)
  local setup_ns = grid.no_setup and 0 or params.setup_cycles / card.ghz
  return { name = grid.name, compute_ns = warm_ns, stall_ns = cold_ns - warm_ns, overhead_ns = setup_ns }
end
