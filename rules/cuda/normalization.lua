-- The kernels of batch, layer and group normalisation.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local power_above = require("cuda.sizes").power_above
local ceil, max, min = math.ceil, math.max, math.min
local FLOAT32, WARP = hardware.FLOAT32, hardware.WARP

-- From PyTorch's Normalization.cuh, layer_norm_kernel.cu and group_norm_kernel.cu.
local MOST_THREADS = 512 -- in a block
local CHANNELS_LAST_ELEMENTS = 16 -- for one thread, at most
local PLANAR_ELEMENTS = 4 -- for one thread, where a plane has enough
local LEAST_PLANAR_THREADS = 64 -- in a block, where there is work for them
local FUSED_THREADS = 128 -- in a block
local APPLY_THREADS = 256 -- in a block

local normalization = { FUSED_VECTOR = 4 } -- elements that a thread of the fused kernel loads at once

-- Chosen to match the measured times.
local CHANNELS_LAST_LOADS = 0.75 -- waited for, for each element
local WIDE_LOADS_IN_FLIGHT = 4 -- of one thread, in training
local FUSED_FLOAT32_OCCUPANCY = 0.75

---Stored statistics, applied where the channels come last.
---@param card cuda.Card
---@param elements number
---@return cuda.Kernel
function normalization.batch_channels_last(card, elements)
  local per_thread = min(CHANNELS_LAST_ELEMENTS, ceil(elements / MOST_THREADS))
  return grid(card, {
    name = "channels-last batch norm",
    blocks = elements / (MOST_THREADS * max(per_thread, 1)),
    threads = MOST_THREADS,
    instructions = per_thread * card.params.batch_norm_instructions,
    loads = CHANNELS_LAST_LOADS * per_thread,
  })
end

---Stored statistics, applied to planar images: a block to each channel of each image.
---@param card cuda.Card
---@param planes { images: number, channels: number, positions: number, element_bytes: number, mixed: boolean }
---@return cuda.Kernel
function normalization.batch_planar(card, planes)
  local wanted_width = power_above(planes.positions // PLANAR_ELEMENTS)
  local least_width = min(LEAST_PLANAR_THREADS, power_above(planes.positions))
  local width = min(MOST_THREADS, max(WARP, wanted_width, least_width))
  local images_per_block = 1
  local load_instructions = card.params.batch_norm_instructions
  if planes.element_bytes < FLOAT32 then
    images_per_block = max(1, LEAST_PLANAR_THREADS / width)
    load_instructions = card.params.batch_norm_half_instructions
  end
  if planes.mixed then load_instructions = card.params.batch_norm_mixed_instructions end
  local loads = ceil(planes.positions / width) + 1 -- its elements, and first the channel's statistics
  return grid(card, {
    name = "batch norm",
    blocks = planes.channels * ceil(planes.images / images_per_block),
    threads = width * images_per_block,
    instructions = load_instructions * loads,
    loads = loads,
  })
end

---cuDNN's kernel for a batch normalisation in training, forward or backward. It reads its operands to sum them, and
---again to write the result. A block takes each planar channel, so few channels leave most of the device idle.
---@param card cuda.Card
---@param batch { channels: number, elements: number, element_bytes: number, operands: integer, channels_last: boolean }
---@return cuda.Kernel kernel, number passes how often the operands come from main memory
function normalization.batch_training(card, batch)
  local params = card.params
  local resident = card:resident_blocks(MOST_THREADS)
  local blocks = batch.channels_last and resident or batch.channels
  local per_thread = ceil(batch.elements / max(blocks, 1) / MOST_THREADS)
  local element_loads = params.batch_training_loads
  if batch.channels_last then element_loads = batch.element_bytes / hardware.WIDE_LOAD / WIDE_LOADS_IN_FLIGHT end
  local kernel = grid(card, {
    name = "training batch norm",
    blocks = blocks,
    threads = MOST_THREADS,
    instructions = params.block_sum_instructions + per_thread * batch.operands * params.batch_training_instructions,
    loads = 2 * per_thread * element_loads,
    chains = WIDE_LOADS_IN_FLIGHT,
  })
  local running_bytes = min(1, resident / max(blocks, 1)) * batch.operands * batch.elements * batch.element_bytes
  return kernel, 1 + card:evicted(running_bytes)
end

---One block finds a row's mean and variance, and then reads the row again to write it.
---@param card cuda.Card
---@param rows { count: number, length: number, element_bytes: number }
---@return cuda.Kernel kernel, number passes how often the input comes from main memory
function normalization.fused(card, rows)
  local params = card.params
  local vectors = rows.length / (FUSED_THREADS * normalization.FUSED_VECTOR) -- for each thread
  local pass_loads = ceil(vectors)
  local busy_share = min(vectors, 1) -- of the block's threads
  local resident = card:resident_blocks(FUSED_THREADS)
  local misses = pass_loads
  if rows.count < resident then misses = misses + pass_loads end -- the first wave also fetches the scale and the shift
  local kernel = grid(card, {
    name = "layer norm",
    blocks = rows.count,
    threads = FUSED_THREADS,
    instructions = params.layer_norm_thread_instructions * (1 + busy_share)
      + pass_loads * params.layer_norm_instructions,
    loads = 2 * pass_loads + params.layer_norm_sum_loads,
    misses = misses,
    occupancy = rows.element_bytes < FLOAT32 and 1 or FUSED_FLOAT32_OCCUPANCY,
  })
  local read_and_written = 2 * min(rows.count, resident) * rows.length * rows.element_bytes
  return kernel, 1 + card:evicted(read_and_written)
end

---@param card cuda.Card
---@param rows { count: number, length: number }
---@param threads integer in the block that takes a row
---@param misses_per_load number
---@return cuda.Kernel
local function moments(card, rows, threads, misses_per_load)
  local per_thread = ceil(rows.length / threads)
  return grid(card, {
    name = "moments",
    blocks = rows.count,
    threads = threads,
    instructions = card.params.block_sum_instructions + per_thread * card.params.moments_instructions,
    loads = per_thread,
    misses = misses_per_load * per_thread,
  })
end

---The mean and variance of each row of a layer normalisation.
---@param card cuda.Card
---@param rows { count: number, length: number }
---@return cuda.Kernel
function normalization.layer_moments(card, rows)
  local few_rows = rows.count < card.multiprocessors -- then fetching the scale and the shift shows too
  return moments(card, rows, MOST_THREADS, few_rows and 2 or 1)
end

---The mean and variance of each group. A short one takes a single warp.
---@param card cuda.Card
---@param rows { count: number, length: number }
---@return cuda.Kernel
function normalization.group_moments(card, rows)
  return moments(card, rows, rows.length < MOST_THREADS and WARP or MOST_THREADS, 1)
end

---Applies the moments of a layer normalisation, with a block to each row.
---@param card cuda.Card
---@param rows { count: number, length: number }
---@return cuda.Kernel
function normalization.layer_apply(card, rows)
  local per_thread = ceil(rows.length / APPLY_THREADS)
  return grid(card, {
    name = "normalize",
    blocks = rows.count,
    threads = APPLY_THREADS,
    instructions = per_thread * card.params.moments_instructions,
    loads = per_thread,
  })
end

return normalization
