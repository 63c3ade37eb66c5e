-- PyTorch's kernels that work along rows: reductions and softmax. The block sizes are those of its Reduce.cuh and
-- SoftMax.cu.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local ceil, log, max, min = math.ceil, math.log, math.max, math.min
local WARP, WIDE_LOAD = hardware.WARP, hardware.WIDE_LOAD

local REDUCE_THREADS, SOFTMAX_THREADS = 512, 1024
local LOADS_IN_FLIGHT = 4
local FEW_VALUES, MANY_VALUES = 16, 256 -- for one thread of a reduction
local WARP_ROW = 2048 -- the longest row of a softmax that a warp keeps in its registers

local rows = {}

---@param n number
---@return number power the largest power of two up to n
local function power_below(n)
  return 2 ^ math.floor(log(max(n, 1), 2))
end

---@param n number
---@return number power the least power of two from n
function rows.power_above(n)
  return 2 ^ ceil(log(max(n, 1), 2))
end

---How a reduction's threads are laid out. A block's width runs along adjacent elements, be they values of one result
---or of neighbouring results; its height, and then further blocks, share a result only if it has many values.
---@param gpu gpu.Card
---@param g table
---@param vector number values of one result that a thread loads at once
---@return { blocks: number, threads: number, sharing: number, parts: number, results: number }
local function plan(gpu, g, vector)
  local along = g.inner == 1
  local results = along and 1 or g.inner % 4 == 0 and 4 or g.inner % 2 == 0 and 2 or 1
  local most, outputs = REDUCE_THREADS / results, g.outer * g.inner / results
  local wide = power_below(min(most, along and g.reduced / vector or outputs))
  local height = min(power_below(along and outputs or g.reduced), most / min(wide, WARP))
  local width = min(wide, most / height)
  local sharing, parts = along and width or 1, 1
  local tall = g.reduced / sharing >= min(height * FEW_VALUES, MANY_VALUES)
  if tall then sharing = sharing * height end
  local blocks, values = max(1, ceil(outputs * sharing / (width * height))), ceil(g.reduced / sharing)
  local room = gpu.multiprocessors * gpu.resident_threads / (width * height)
  if tall and values >= MANY_VALUES and blocks <= room then
    parts = max(min(ceil(room / blocks), ceil(values / FEW_VALUES)), ceil(values / MANY_VALUES))
  end
  return { blocks = blocks * parts, threads = width * height, sharing = sharing, parts = parts, results = results }
end

---@param gpu gpu.Card
---@param g { outer: number, reduced: number, inner: number, bytes: number, weight: number, scattered: boolean? }
---@return gpu.Kernel kernel, boolean split blocks combine their results, through a counter that is cleared first
function rows.reduce(gpu, g)
  local p = gpu.params
  local vector = g.inner == 1 and g.reduced >= 4 * WARP and not g.scattered and WIDE_LOAD / g.bytes or 1
  local layout = plan(gpu, g, vector)
  local values = ceil(g.reduced / layout.sharing / layout.parts)
  local loads = ceil(values / max(LOADS_IN_FLIGHT, vector)) + (vector > 1 and 2 or 0) -- a row's ragged head and tail
  local each = p.reduce_instructions * g.weight + (g.scattered and p.reduce_index_instructions or 0)
  return grid(gpu, {
    blocks = layout.blocks,
    threads = layout.threads,
    instructions = p.reduce_thread_instructions + values * layout.results * each,
    loads = loads + (layout.parts > 1 and p.reduce_combine_loads or 0),
    misses = loads,
    occupancy = layout.results > 1 and 0.5 or 1,
  }), layout.parts > 1
end

---A warp to one or two rows, padded to a power of two.
---@param gpu gpu.Card
---@param g table
---@return gpu.Kernel
local function softmax_in_warps(gpu, g)
  local p, padded = gpu.params, rows.power_above(g.reduced)
  local each = (padded <= 4 * WARP and 2 or 1) * max(1, padded / WARP)
  local instructions = p.softmax_slot_instructions + p.softmax_instructions * g.reduced / padded
  return grid(gpu, {
    blocks = g.outer * padded / each / (4 * WARP), threads = 4 * WARP, chains = 2,
    instructions = p.softmax_thread_instructions + each * instructions,
    loads = 1 + (g.bytes < 4 and each * p.softmax_half_loads or 0),
  })
end

---A thread to each of the `inner` positions, or several where those are few.
---@param gpu gpu.Card
---@param g table
---@return gpu.Kernel
local function softmax_across(gpu, g)
  local p, width = gpu.params, min(g.inner, SOFTMAX_THREADS)
  local height = g.inner <= 64 and g.reduced >= 64 and power_below(min(SOFTMAX_THREADS / width, g.reduced)) or 1
  local each = ceil(g.reduced / height)
  return grid(gpu, {
    blocks = g.outer * ceil(g.inner / width), threads = width * height, occupancy = 0.5,
    instructions = each * p.softmax_across_instructions,
    loads = 1.5 * each + (height > 1 and p.softmax_across_combine_loads or 0),
    misses = each * (1 + 2 * gpu:evicted(2.0 * g.outer * g.reduced * g.inner * g.bytes)),
  })
end

---Rows too long for registers are read three times: for the maximum, for the sum and for the result.
---@param gpu gpu.Card
---@param g { outer: number, reduced: number, inner: number, bytes: number }
---@return gpu.Kernel kernel, number passes how often the input comes from main memory
function rows.softmax(gpu, g)
  local row_bytes = 1.0 * g.reduced * g.inner * g.bytes
  if g.inner > 1 then return softmax_across(gpu, g), 1 + 2 * gpu:evicted(2 * g.outer * row_bytes) end
  if g.reduced <= WARP_ROW then return softmax_in_warps(gpu, g), 1 end
  local p, loads = gpu.params, ceil(row_bytes / (SOFTMAX_THREADS * WIDE_LOAD))
  local running = min(g.outer, gpu.multiprocessors * gpu.resident_threads / SOFTMAX_THREADS)
  return grid(gpu, {
    blocks = g.outer, threads = SOFTMAX_THREADS, loads = 3 * loads, misses = loads,
    instructions = p.block_sum_instructions + g.reduced / SOFTMAX_THREADS * p.softmax_long_instructions,
  }), 1 + 2 * gpu:evicted(2 * running * row_bytes)
end

return rows
