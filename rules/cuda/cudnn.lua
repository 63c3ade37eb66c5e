-- cuDNN's algorithms for a convolution that is not depthwise. Each is a main kernel and the layout conversions around
-- it. heuristics.lua says which one cuDNN picks.
local cublas = require("cuda.cublas")
local hardware = require("cuda.hardware")
local kernels = require("cuda.kernels")
local sizes = require("cuda.sizes")
local tiles = require("cuda.tiles")
local ceil, max, min = math.ceil, math.max, math.min
local round_up = sizes.round_up
local FLOAT32, LINE, WIDE_LOAD = hardware.FLOAT32, hardware.LINE, hardware.WIDE_LOAD

local cudnn = { SMALL_FILTER_TAPS = 3 * 3 } -- larger filters get older kernels

-- Read from the names of the measured kernels, as are the tile sizes and the bytes of a step.
local CONVERSION_TILE = 32 -- channels, and positions, that a block of a layout conversion transposes
local CHANNEL_STEP_BYTES = LINE / 2 -- an implicit product walks through a tap's channels in multiples of this
local LEAST_MERGED_GROUPS = 3 -- fewer groups do not share a tile

-- Chosen to match the measured times: cuDNN misses its best tile size more often than cuBLAS does.
local SHARPNESS = 7

---@type cuda.Library
local IMPLICIT = {
  name = "implicit gemm",
  params = tiles.parameters("implicit", {
    share = "matrix_share", step_cycles = false, tile_cycles = false, stall_ns = false,
  }),
  sharpness = SHARPNESS,
  step_bytes = LINE,
  persistent = true,
  tiles = { { 64, 64 }, { 128, 64 }, { 128, 128 }, { 192, 64 }, { 256, 32 }, { 256, 64 }, { 256, 96 }, { 256, 128 } },
}

local FILTER_GRADIENT = setmetatable({ name = "filter gradient", fill = 1 }, { __index = IMPLICIT })

---@type cuda.Library
local DIRECT = {
  name = "direct convolution",
  params = tiles.parameters("direct", { tile_cycles = false }),
  sharpness = SHARPNESS,
  step_bytes = 32,
  tiles = { { 32, 32 }, { 64, 32 }, { 64, 64 }, { 128, 32 }, { 128, 64 }, { 128, 128 } },
}

---@class cuda.Convolution
---@field batch number
---@field groups integer
---@field in_channels integer read, in one group
---@field out_channels integer written, in one group
---@field in_positions integer read, in one image
---@field out_positions integer written, in one image
---@field taps number weights between two channels that go into one result
---@field stride number the product of the strides
---@field dtype string as the units see it
---@field element_bytes number
---@field channels_last boolean

---@class cuda.Algorithm
---@field main cuda.Kernel
---@field before cuda.Kernel[] conversions into scratch memory, and the padding of it
---@field after cuda.Kernel[] conversions, each out of scratch memory

local NONE = {} ---@type cuda.Kernel[]

---Gives a main kernel the images' traffic, by which algorithms are compared. The core has that of the op itself.
---@param kernel cuda.Kernel changed in place
---@param conv cuda.Convolution
---@return cuda.Kernel
local function with_traffic(kernel, conv)
  local channel_bytes = 1.0 * conv.batch * conv.groups * conv.element_bytes
  kernel.read = channel_bytes * conv.in_channels * conv.in_positions
  kernel.written = channel_bytes * conv.out_channels * conv.out_positions
  return kernel
end

---A 1x1 convolution is a plain product: one in all when channels come last, else one for each image.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
function cudnn.pointwise(card, conv)
  local bytes = conv.element_bytes
  ---@type cuda.Gemm
  local gemm = {
    batch = 1,
    m = conv.batch * conv.out_positions,
    n = conv.out_channels,
    k = conv.in_channels,
    dtype = conv.dtype,
    element_bytes = bytes,
    read_alignment = sizes.alignment(conv.in_channels, bytes),
    write_alignment = sizes.alignment(conv.out_channels, bytes),
    strided_k = not conv.channels_last and conv.out_positions ~= 1,
  }
  if gemm.strided_k then
    local plane_alignment = sizes.alignment(conv.out_positions, bytes)
    gemm.batch = conv.batch
    gemm.m = conv.out_positions
    gemm.read_alignment = min(gemm.read_alignment, plane_alignment)
    gemm.write_alignment = plane_alignment
  end
  local kernel = cublas.gemm(card, gemm)
  if cublas.is_aligned(gemm) then kernel.compute_ns = kernel.compute_ns / card.params.pointwise_share end
  return { main = with_traffic(kernel, conv), before = NONE, after = NONE }
end

---On the vector units, in any layout and with no padding.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
function cudnn.direct(card, conv)
  local units = card:units(conv.element_bytes > FLOAT32 and "float64" or "float32")
  local kernel = tiles.kernel(card, DIRECT, {
    batch = conv.groups,
    m = conv.batch * conv.out_positions,
    n = conv.out_channels,
    k = conv.in_channels * conv.taps,
    element_bytes = FLOAT32,
    dtype = units.dtype,
    peak = units.peak,
  })
  if conv.element_bytes < FLOAT32 then
    kernel.compute_ns = kernel.compute_ns / card.params.direct_half_share
    kernel.stall_ns = kernel.stall_ns / card.params.direct_half_share
  end
  return { main = with_traffic(kernel, conv), before = NONE, after = NONE }
end

---The kernel that moves the channels of images or filters last, or back.
---@param card cuda.Card
---@param conv cuda.Convolution
---@param name string
---@param count number of images or filters
---@param channels number
---@param positions number
---@return cuda.Kernel
local function conversion(card, conv, name, count, channels, positions)
  local bytes = 1.0 * count * channels * positions * conv.element_bytes
  local slots = 1.0 * count * round_up(channels, CONVERSION_TILE) * round_up(positions, CONVERSION_TILE)
  local cycles = slots / (card.multiprocessors * card.params.conversion_elements)
  return { name = name, compute_ns = cycles / card.ghz, stall_ns = 0, overhead_ns = 0, read = bytes, written = bytes }
end

---The kernel that clears memory for a padded tensor.
---@param card cuda.Card
---@param name string
---@param cycles number its whole time, with a cold launch
---@return cuda.Kernel
local function padding(card, name, cycles)
  local launch_ns = card.params.launch_ns + card.params.miss_ns
  local compute_ns = max(0, cycles / card.ghz - launch_ns)
  return { name = name, compute_ns = compute_ns, stall_ns = 0, overhead_ns = 0, read = 0, written = 0 }
end

---Channels fill whole wide loads. Those of a small group fill a power of two, so that groups can share a tile.
---@param conv cuda.Convolution
---@param channels integer
---@return integer
local function padded(conv, channels)
  if conv.groups > 1 and channels * conv.element_bytes < LINE then return ceil(sizes.power_above(channels)) end
  return round_up(channels, WIDE_LOAD / conv.element_bytes)
end

---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Kernel[] before, cuda.Kernel[] after
local function conversions(card, conv)
  local in_channels = padded(conv, conv.in_channels)
  local out_channels = padded(conv, conv.out_channels)
  local pads_input = in_channels ~= conv.in_channels
  local pads_output = out_channels ~= conv.out_channels
  local planar = not conv.channels_last

  local before, after = {}, {}
  if planar or pads_input then
    local input = conversion(card, conv, "convert input", conv.batch, conv.groups * in_channels, conv.in_positions)
    if pads_input then table.insert(before, padding(card, "pad channels", card.params.pad_input_cycles)) end
    table.insert(before, input)
  end
  if (planar and conv.taps > 1) or pads_input or pads_output then
    local filters = conversion(card, conv, "convert filters", conv.groups * out_channels, in_channels, conv.taps)
    if pads_output then table.insert(before, padding(card, "pad filters", card.params.pad_filters_cycles)) end
    table.insert(before, filters)
  end
  if planar or pads_output then
    after[1] = conversion(card, conv, "convert result", conv.batch, conv.groups * out_channels, conv.out_positions)
  end
  return before, after
end

---How many small groups share a tile. They fill the narrowest one, which is twice as wide on Hopper.
---@param card cuda.Card
---@param conv cuda.Convolution
---@param channels integer the wider side of a group, padded
---@return integer
local function merged_groups(card, conv, channels)
  if conv.groups < LEAST_MERGED_GROUPS then return 1 end
  local merged_bytes = card.capability // 1 == hardware.HOPPER and LINE or CHANNEL_STEP_BYTES
  return max(1, math.floor(merged_bytes / conv.element_bytes / max(channels, 1)))
end

---A product of positions by filters on the matrix units, which needs padded channels that come last.
---@param card cuda.Card
---@param conv cuda.Convolution
---@param step_bytes number a tap's channels are padded to a multiple of this
---@param load_share number
---@return cuda.Algorithm
local function on_matrix_units(card, conv, step_bytes, load_share)
  local params, bytes = card.params, conv.element_bytes
  local in_channels = padded(conv, conv.in_channels)
  local out_channels = padded(conv, conv.out_channels)
  local merged = merged_groups(card, conv, max(in_channels, out_channels))

  local units = card:units(conv.dtype)
  local peak = units.peak
  if units.dtype == "tf32" then peak = peak * params.implicit_tf32_share end
  load_share = load_share * (sizes.alignment(in_channels * merged, bytes) / LINE) ^ params.read_alignment_exponent
  if conv.groups > 1 then load_share = load_share * params.grouped_feed end

  local kernel = tiles.kernel(card, IMPLICIT, {
    batch = ceil(conv.groups / merged),
    m = conv.batch * conv.out_positions,
    n = out_channels * merged,
    k = conv.taps * round_up(in_channels * merged, step_bytes / bytes),
    element_bytes = bytes,
    dtype = units.dtype,
    peak = peak,
    load_share = load_share,
    store_factor = (LINE / sizes.alignment(out_channels * merged, bytes)) ^ params.write_alignment_exponent,
  })
  local before, after = conversions(card, conv)
  return { main = with_traffic(kernel, conv), before = before, after = after }
end

---The usual kernel, each of whose steps lies within one tap.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
function cudnn.implicit(card, conv)
  local load_share = conv.taps > cudnn.SMALL_FILTER_TAPS and card.params.large_filter_feed or 1
  return on_matrix_units(card, conv, CHANNEL_STEP_BYTES, load_share)
end

---For few channels: a step takes several taps, so it wastes less and finds each load's place by itself.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
function cudnn.packed(card, conv)
  local algorithm = on_matrix_units(card, conv, WIDE_LOAD, card.params.packed_feed)
  algorithm.main.name = "implicit gemm, packed taps"
  return algorithm
end

---A filter's gradient is a product of filters by taps and channels, along all positions of all images. That is so long
---that it is split. Both images are converted first.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
function cudnn.filter_gradient(card, conv)
  local in_channels = padded(conv, conv.in_channels)
  local out_channels = padded(conv, conv.out_channels)
  local merged = merged_groups(card, conv, max(in_channels, out_channels))
  local filters, inputs = out_channels * merged, in_channels * merged * conv.taps
  local units = card:units(conv.dtype)
  local kernel = tiles.kernel(card, FILTER_GRADIENT, {
    batch = ceil(conv.groups / merged),
    m = max(filters, inputs),
    n = min(filters, inputs),
    k = conv.batch * conv.out_positions,
    element_bytes = conv.element_bytes,
    dtype = units.dtype,
    peak = units.peak * card.params.filter_gradient_share,
    most_parts = math.huge,
  })
  if units.unit ~= "matrix" then return { main = kernel, before = NONE, after = NONE } end

  local before = {}
  local planar = not conv.channels_last
  if planar or in_channels ~= conv.in_channels then
    before[1] = conversion(card, conv, "convert input", conv.batch, conv.groups * in_channels, conv.in_positions)
  end
  if planar or out_channels ~= conv.out_channels then
    local channels = conv.groups * out_channels
    table.insert(before, conversion(card, conv, "convert gradient", conv.batch, channels, conv.out_positions))
  end
  local after = conversion(card, conv, "convert filters", conv.groups * out_channels, in_channels, conv.taps)
  return { main = kernel, before = before, after = { after } }
end

---In TF32 an older, slower kernel writes planar results itself, and so saves the last conversion.
---@param card cuda.Card
---@param implicit cuda.Algorithm of `cudnn.implicit`, for planar operands
---@return cuda.Algorithm
function cudnn.writing_planar(card, implicit)
  local usual = implicit.main
  local main = kernels.moving(usual, "implicit gemm, planar result", usual.read, usual.written)
  main.compute_ns = usual.compute_ns / card.params.planar_output_share
  return { main = main, before = implicit.before, after = NONE }
end

return cudnn
