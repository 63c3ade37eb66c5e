-- cuDNN's algorithms for a convolution that is not depthwise. Each gives a plan: its main kernel, the passes around it
-- and their scratch memory.
local gemm = require("cuda.gemm")
local hardware = require("cuda.hardware")
local launch = require("runtimes.gpu.launch")
local rows = require("cuda.rows")
local tiles = require("cuda.tiles")
local ceil, max = math.ceil, math.max
local LINE, WIDE_LOAD = hardware.LINE, hardware.WIDE_LOAD

local TRANSPOSE_TILE = 32 -- channels by positions

---@type gpu.Library
local IMPLICIT = {
  name = "implicit", sharpness = 7, step_bytes = LINE, persistent = true,
  tiles = { { 64, 64 }, { 128, 64 }, { 128, 128 }, { 192, 64 }, { 256, 32 }, { 256, 64 }, { 256, 96 }, { 256, 128 } },
}

-- Channels that do not fill a wide load have one kernel only.
local THIN = setmetatable({ tiles = { { 256, 64 } } }, { __index = IMPLICIT })

---@type gpu.Library
local DIRECT = { name = "direct", sharpness = 7, step_bytes = 32, tiles = table.move(gemm.square_tiles, 1, 6, 1, {}) }

---@class gpu.Convolution
---@field batch number
---@field groups integer
---@field from integer channels read, in one group
---@field to integer channels written, in one group
---@field sources number positions read
---@field positions number positions written
---@field taps number weights between two channels that go into one result
---@field dtype string
---@field bytes number of an element
---@field channels_last boolean

---@class gpu.Plan
---@field kernel gpu.Kernel
---@field passes gpu.Pass[]

local cudnn = {}

---@param n number
---@param multiple number
---@return integer
local function round_up(n, multiple)
  return ceil(ceil(n / multiple) * multiple)
end

---A 1x1 convolution is a plain product: one in all when channels come last, else one for each image.
---@param gpu gpu.Card
---@param c gpu.Convolution
---@return gpu.Plan
function cudnn.pointwise(gpu, c)
  local whole, reads = c.channels_last or c.positions == 1, gemm.alignment(c.from, c.bytes)
  local writes = gemm.alignment(whole and c.to or c.positions, c.bytes)
  local kernel = gemm.kernel(gpu, {
    batch = whole and 1 or c.batch, m = whole and c.batch * c.positions or c.positions, n = c.to, k = c.from,
    dtype = c.dtype, bytes = c.bytes, reads = whole and reads or math.min(reads, writes), writes = writes,
    strided_k = not whole,
  })
  return { kernel = kernel, passes = {} }
end

---On the vector units, in any layout and with no padding.
---@param gpu gpu.Card
---@param c gpu.Convolution
---@return gpu.Plan
function cudnn.direct(gpu, c)
  local _, dtype, peak = gpu:units(c.bytes > 4 and "float64" or "float32")
  local kernel = tiles(gpu, DIRECT, {
    batch = c.groups, m = c.batch * c.positions, n = c.to, k = c.from * c.taps, bytes = 4, peak = peak,
  })
  if c.bytes < 4 then
    local share = gpu.params.direct_half_share
    kernel.busy_ns, kernel.stall_ns = kernel.busy_ns / share, kernel.stall_ns / share
  end
  kernel.dtype = dtype
  return { kernel = kernel, passes = {} }
end

---The pass that moves a tensor's channels last, or back.
---@param gpu gpu.Card
---@param c gpu.Convolution
---@param count number images or filters
---@param channels number
---@param positions number
---@return gpu.Pass
local function conversion(gpu, c, count, channels, positions)
  local bytes = 1.0 * count * channels * positions * c.bytes
  local slots = 1.0 * count * round_up(channels, TRANSPOSE_TILE) * round_up(positions, TRANSPOSE_TILE)
  local busy = slots / (gpu.multiprocessors * gpu.params.conversion_elements) / gpu.ghz
  return launch.pass({ busy_ns = busy, stall_ns = 0 }, bytes, bytes)
end

---Channels fill whole wide loads. Those of a small group fill a power of two, so that groups can share a tile.
---@param c gpu.Convolution
---@param channels integer
---@return integer
local function padded(c, channels)
  if c.groups > 1 and channels * c.bytes < LINE then return ceil(rows.power_above(channels)) end
  return round_up(channels, WIDE_LOAD / c.bytes)
end

---@param gpu gpu.Card
---@param c gpu.Convolution
---@param from integer padded
---@param to integer padded
---@return gpu.Pass[]
local function conversions(gpu, c, from, to)
  local p, passes = gpu.params, {}
  local pads_input, pads_output, planar = from ~= c.from, to ~= c.to, not c.channels_last
  if planar or pads_input then
    passes[1] = conversion(gpu, c, c.batch, c.groups * from, c.sources)
    passes[1].fixed_ns = pads_input and p.pad_input_cycles / gpu.ghz or 0
  end
  if planar and c.taps > 1 or pads_input or pads_output then
    passes[#passes + 1] = conversion(gpu, c, c.groups * to, from, c.taps)
    passes[#passes].fixed_ns = pads_output and p.pad_filters_cycles / gpu.ghz or 0
  end
  if planar or pads_output then passes[#passes + 1] = conversion(gpu, c, c.batch, c.groups * to, c.positions) end
  return passes
end

---A product of positions by filters on the matrix units, which needs padded channels that come last.
---@param gpu gpu.Card
---@param c gpu.Convolution
---@return gpu.Plan
function cudnn.implicit(gpu, c)
  local p, from, to = gpu.params, padded(c, c.from), padded(c, c.to)
  local _, dtype, peak = gpu:units(c.dtype)
  local merged = c.groups > 2 and max(1, math.floor(LINE / c.bytes / max(from, to, 1))) or 1
  local thin = c.groups * c.from * c.bytes < WIDE_LOAD
  local kernel = tiles(gpu, thin and THIN or IMPLICIT, {
    batch = ceil(c.groups / merged), m = c.batch * c.positions, n = to * merged,
    k = c.taps * round_up(from * merged, LINE / 2 / c.bytes), bytes = c.bytes,
    peak = peak * (dtype == "tf32" and p.implicit_tf32_share or 1),
    feed = (gemm.alignment(from * merged, c.bytes) / LINE) ^ p.read_alignment_exponent
      * (c.groups > 1 and p.grouped_feed or 1) * (c.taps > 9 and not thin and p.large_filter_feed or 1),
    store = (LINE / gemm.alignment(to * merged, c.bytes)) ^ p.write_alignment_exponent,
  })
  kernel.dtype = dtype
  return { kernel = kernel, passes = conversions(gpu, c, from, to) }
end

---In TF32 an older, slower kernel writes planar results itself, and so saves the last conversion.
---@param gpu gpu.Card
---@param plan gpu.Plan of `cudnn.implicit`, for planar operands
---@return gpu.Plan
function cudnn.writing_planar(gpu, plan)
  local busy = plan.kernel.busy_ns / gpu.params.planar_output_share
  local kernel = setmetatable({ busy_ns = busy }, { __index = plan.kernel })
  return { kernel = kernel, passes = table.move(plan.passes, 1, #plan.passes - 1, 1, {}) }
end

return cudnn
