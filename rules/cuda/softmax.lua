-- Softmax. Short rows stay in registers; others are read three times: for the maximum, the sum and the result.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local sizes = require("cuda.sizes")
local ceil, max, min = math.ceil, math.max, math.min
local WARP = hardware.WARP

local PASSES = 3

-- From PyTorch's SoftMax.cu and PersistentSoftmax.cuh.
local MOST_THREADS = 1024 -- in a block
local LONGEST_WARP_ROW = 2048 -- elements that a warp keeps in its registers
local WARP_KERNEL_THREADS = 128 -- in a block
local LONGEST_PAIRED_ROW = 128 -- elements: up to this, a warp takes two rows
local MOST_SHARED_INNER = 64 -- along an outer axis, threads share a row only if there are at most so many positions
local LEAST_SHARED_ROW = 64 -- and the row has at least so many elements

-- Chosen to match the measured times.
local WARP_KERNEL_CHAINS = 2 -- independent chains of instructions in a thread
local OUTER_AXIS_OCCUPANCY = 0.5
local OUTER_AXIS_LOADS = 1.5 -- waited for, for each element

---@param rows cuda.Rows
---@return number
local function row_bytes(rows)
  return 1.0 * rows.reduced * rows.inner * rows.element_bytes
end

---How often the input comes from main memory: once, and again in each later pass as far as it has left L2.
---@param card cuda.Card
---@param running_bytes number of the rows that are worked on at once
---@return number
local function cold_passes(card, running_bytes)
  local read_and_written = 2 * running_bytes
  return 1 + (PASSES - 1) * card:evicted(read_and_written)
end

---A warp to one or two rows, padded to a power of two.
---@param card cuda.Card
---@param rows cuda.Rows
---@return cuda.Kernel, number
local function short_rows(card, rows)
  local params = card.params
  local padded = sizes.power_above(rows.reduced)
  local rows_per_warp = padded <= LONGEST_PAIRED_ROW and 2 or 1
  local per_thread = rows_per_warp * max(1, padded / WARP)
  local slot_instructions = params.softmax_slot_instructions + params.softmax_instructions * rows.reduced / padded
  local loads = 1
  if rows.element_bytes < hardware.FLOAT32 then loads = loads + per_thread * params.softmax_half_loads end
  local kernel = grid(card, {
    name = "warp softmax",
    blocks = rows.outer * padded / per_thread / WARP_KERNEL_THREADS,
    threads = WARP_KERNEL_THREADS,
    instructions = params.softmax_thread_instructions + per_thread * slot_instructions,
    loads = loads,
    chains = WARP_KERNEL_CHAINS,
  })
  return kernel, 1
end

---A block to each row.
---@param card cuda.Card
---@param rows cuda.Rows
---@return cuda.Kernel, number
local function long_rows(card, rows)
  local params = card.params
  local pass_loads = ceil(row_bytes(rows) / (MOST_THREADS * hardware.WIDE_LOAD))
  local running = min(rows.outer, card:resident_blocks(MOST_THREADS))
  local kernel = grid(card, {
    name = "block softmax",
    blocks = rows.outer,
    threads = MOST_THREADS,
    instructions = params.block_sum_instructions + rows.reduced / MOST_THREADS * params.softmax_long_instructions,
    loads = PASSES * pass_loads,
    misses = pass_loads,
  })
  return kernel, cold_passes(card, running * row_bytes(rows))
end

---A thread to each of the `inner` positions, or several where those are few.
---@param card cuda.Card
---@param rows cuda.Rows
---@return cuda.Kernel, number
local function outer_axis(card, rows)
  local params = card.params
  local width = min(rows.inner, MOST_THREADS)
  local height = 1
  if rows.inner <= MOST_SHARED_INNER and rows.reduced >= LEAST_SHARED_ROW then
    height = sizes.power_below(min(MOST_THREADS / width, rows.reduced))
  end
  local per_thread = ceil(rows.reduced / height)
  local combining_loads = height > 1 and params.softmax_across_combine_loads or 0
  local passes = cold_passes(card, rows.outer * row_bytes(rows))
  local kernel = grid(card, {
    name = "spatial softmax",
    blocks = rows.outer * ceil(rows.inner / width),
    threads = width * height,
    instructions = per_thread * params.softmax_across_instructions,
    loads = OUTER_AXIS_LOADS * per_thread + combining_loads,
    misses = per_thread * passes,
    occupancy = OUTER_AXIS_OCCUPANCY,
  })
  return kernel, passes
end

---@param card cuda.Card
---@param rows cuda.Rows
---@return cuda.Kernel kernel, number passes how often the input comes from main memory
return function(card, rows)
  if rows.inner > 1 then return outer_axis(card, rows) end
  if rows.reduced <= LONGEST_WARP_ROW then return short_rows(card, rows) end
  return long_rows(card, rows)
end
