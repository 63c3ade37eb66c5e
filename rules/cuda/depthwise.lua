-- Depthwise convolutions: each result sums one window of one channel, so the matrix units are of no use.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")

local depthwise = { MOST_UNROLLED_TAPS = 5 * 5 } -- loops over larger filters are not unrolled

local NATIVE_THREADS = 512 -- in a block, each with one result; PyTorch's DepthwiseConv2d.cu
local GRADIENT_THREADS = 1024 -- in a block, at most; a warp takes an image

-- cuDNN's source is closed, so these are chosen to match the measured times.
local CHANNELS_LAST_THREADS = 128 -- in a block
local CHANNELS_LAST_BYTES = 2 * hardware.WIDE_LOAD -- of results, for one thread
local TILED_THREADS = 256 -- in a block
local TILED_RESULTS = 4 -- for one thread
local TILED_LOADS = 2 -- waited for: the filter, and the tile of the input
local CHAINS = 2 -- independent chains of instructions in a thread of either kernel

---@param conv cuda.Convolution
---@return number
local function results_of(conv)
  return 1.0 * conv.batch * conv.groups * conv.out_channels * conv.out_positions
end

---The taps of a result, scaled up where their loop is not unrolled.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return number
local function effective_taps(card, conv)
  if conv.taps > depthwise.MOST_UNROLLED_TAPS then return conv.taps * card.params.depthwise_large end
  return conv.taps
end

---cuDNN's kernel for channels that come last.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Kernel
function depthwise.channels_last(card, conv)
  local params = card.params
  local per_thread = CHANNELS_LAST_BYTES / conv.element_bytes
  local half = conv.element_bytes < hardware.FLOAT32
  local tap_instructions = half and params.depthwise_half_instructions or params.depthwise_last_instructions
  local stride_factor = conv.stride ^ params.depthwise_stride_exponent -- neighbouring results share fewer inputs
  return grid(card, {
    name = "channels-last depthwise",
    blocks = results_of(conv) / per_thread / CHANNELS_LAST_THREADS,
    threads = CHANNELS_LAST_THREADS,
    instructions = per_thread * effective_taps(card, conv) * tap_instructions * stride_factor,
    loads = 1,
    chains = CHAINS,
  })
end

---cuDNN's kernel for planar float16 images.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Kernel
function depthwise.tiled(card, conv)
  return grid(card, {
    name = "tiled depthwise",
    blocks = results_of(conv) / (TILED_THREADS * TILED_RESULTS),
    threads = TILED_THREADS,
    instructions = TILED_RESULTS * conv.taps * card.params.depthwise_tiled_instructions,
    loads = TILED_LOADS,
    misses = 1,
    chains = CHAINS,
  })
end

---PyTorch's own kernel for planar images. It also adds the bias.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Kernel
function depthwise.native(card, conv)
  local params = card.params
  return grid(card, {
    name = "depthwise",
    blocks = results_of(conv) / NATIVE_THREADS,
    threads = NATIVE_THREADS,
    instructions = params.depthwise_thread_instructions + effective_taps(card, conv) * params.depthwise_instructions,
    loads = params.depthwise_loads,
    misses = 1,
  })
end

---PyTorch's own kernel for a filter's gradient: a block to each weight, which walks through all images.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Kernel
function depthwise.native_filter_gradient(card, conv)
  local params = card.params
  local threads = math.min(conv.batch * hardware.WARP, GRADIENT_THREADS)
  local per_thread = math.ceil(conv.batch * conv.out_positions / math.max(threads, 1))
  return grid(card, {
    name = "depthwise filter gradient",
    blocks = conv.groups * conv.out_channels * conv.taps,
    threads = threads,
    instructions = params.block_sum_instructions + per_thread * params.depthwise_gradient_instructions,
    loads = per_thread,
    misses = per_thread / conv.taps, -- a channel's blocks run together, and read the same data
  })
end

return depthwise
