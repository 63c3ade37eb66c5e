-- Kernels that combine the values along an axis: reductions, running totals and sorts.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local loops = require("cuda.loops")
local power_below = require("cuda.sizes").power_below
local ceil, max, min = math.ceil, math.max, math.min
local WARP = hardware.WARP

-- From PyTorch's Reduce.cuh and ScanUtils.cuh.
local THREADS = 512 -- in a block, at most
local LOADS_IN_FLIGHT = 4 -- of one thread
local FEW_VALUES = 16 -- for one thread: with fewer, sharing a result among more threads does not pay
local MANY_VALUES = 256 -- for one thread: with more, a result is always shared
local LEAST_VECTORIZED_ROW = 128 -- values
local MOST_RESULTS = 4 -- adjacent ones that one thread works on
local ROW_END_LOADS = 2 -- the unaligned head and tail of a vectorized row

local SEVERAL_RESULTS_OCCUPANCY = 0.5 -- chosen to match the measured times

---A tensor seen as three dims, of which the middle one is worked along.
---@class cuda.Rows
---@field outer number
---@field reduced number
---@field inner number
---@field element_bytes number

---@class cuda.Reduction: cuda.Rows
---@field weight number operations for each value
---@field scattered boolean? the values of one result lie in several runs

local reduce = {}

---@param inner number
---@return integer results that one thread works on: the most adjacent ones that divide a row of them
local function results_per_thread(inner)
  local results = MOST_RESULTS
  while inner % results ~= 0 do results = results // 2 end
  return results
end

---A block's width runs along adjacent elements, be they values of one result or of neighbouring results.
---@param along_width number threads that there is work for
---@param along_height number
---@param most number threads in the block
---@return number width, number height
local function block_shape(along_width, along_height, most)
  local widest = power_below(min(most, along_width))
  local height = min(power_below(along_height), most / min(widest, WARP))
  return min(widest, most / height), height
end

---How a reduction's threads are laid out. A block's height, and then further blocks, share a result only if it has many
---values.
---@param card cuda.Card
---@param rows cuda.Rows
---@param vector number values of one result that a thread loads at once
---@return { blocks: number, threads: number, sharing: number, parts: number, results: number }
local function arrange_threads(card, rows, vector)
  local results = results_per_thread(rows.inner)
  local outputs = rows.outer * rows.inner / results
  local width, height, sharing -- `sharing` threads of a block work on the same result
  if rows.inner == 1 then
    width, height = block_shape(rows.reduced / vector, outputs, THREADS)
    sharing = width
  else
    width, height = block_shape(outputs, rows.reduced, THREADS / results)
    sharing = 1
  end
  local height_shares = rows.reduced / sharing >= min(height * FEW_VALUES, MANY_VALUES)
  if height_shares then sharing = sharing * height end

  local threads = width * height
  local blocks = max(1, ceil(outputs * sharing / threads))
  local values = ceil(rows.reduced / sharing)
  local resident = card:resident_blocks(threads)
  local parts = 1 -- blocks that work on the same result
  if height_shares and values >= MANY_VALUES and blocks <= resident then
    local to_fill_device = min(ceil(resident / blocks), ceil(values / FEW_VALUES))
    parts = max(to_fill_device, ceil(values / MANY_VALUES))
  end
  return { blocks = blocks * parts, threads = threads, sharing = sharing, parts = parts, results = results }
end

---@param card cuda.Card
---@param reduction cuda.Reduction
---@return cuda.Kernel kernel
---@return boolean needs_counter blocks combine their results through a counter, which must be cleared first
function reduce.reduction(card, reduction)
  local params = card.params
  local vectorized = reduction.inner == 1 and reduction.reduced >= LEAST_VECTORIZED_ROW and not reduction.scattered
  local vector = vectorized and hardware.WIDE_LOAD / reduction.element_bytes or 1
  local threads = arrange_threads(card, reduction, vector)
  local needs_counter = threads.parts > 1

  local values = ceil(reduction.reduced / threads.sharing / threads.parts)
  local value_loads = ceil(values / max(LOADS_IN_FLIGHT, vector))
  if vector > 1 then value_loads = value_loads + ROW_END_LOADS end
  local combining_loads = needs_counter and params.reduce_combine_loads or 0
  local value_instructions = params.reduce_instructions * reduction.weight
  if reduction.scattered then value_instructions = value_instructions + params.reduce_index_instructions end

  local kernel = grid(card, {
    name = "reduction",
    blocks = threads.blocks,
    threads = threads.threads,
    instructions = params.reduce_thread_instructions + values * threads.results * value_instructions,
    loads = value_loads + combining_loads,
    misses = value_loads,
    occupancy = threads.results > 1 and SEVERAL_RESULTS_OCCUPANCY or 1,
  })
  return kernel, needs_counter
end

---A running total. A block walks along each row; along any other axis, one thread does.
---@param card cuda.Card
---@param scan { outer: number, length: number, inner: number }
---@return cuda.Kernel
function reduce.scan(card, scan)
  local steps, step_instructions
  if scan.inner == 1 then
    steps = ceil(scan.length / THREADS)
    step_instructions = card.params.block_sum_instructions
  else
    steps = scan.length
    step_instructions = card.params.moments_instructions
  end
  return grid(card, {
    name = "scan",
    blocks = scan.outer * ceil(scan.inner / THREADS),
    threads = THREADS,
    instructions = steps * step_instructions,
    loads = steps,
  })
end

---One pass of a radix selection or sort over its keys.
---@param card cuda.Card
---@param sort { elements: number, element_bytes: number, k: number } the first `k` of each row are ordered
---@return cuda.Kernel
function reduce.sort_pass(card, sort)
  local comparisons = math.log(max(sort.k, 2), 2)
  local kernel = loops.strided(card, {
    elements = sort.elements,
    element_bytes = sort.element_bytes,
    weight = comparisons,
  })
  kernel.name = "sort"
  return kernel
end

return reduce
