-- The products and convolutions of MLAS, onnxruntime's library of CPU kernels.
local product = require("opcost.rules").product

-- A blocked convolution computes up to four blocks of filters at six positions together. One block alone has only six
-- sums in flight, where two multiply-add units of four cycles need eight.
local FILTER_SET = 4
local LONE_BLOCK_LOSS = 8 / 6 - 1

local mlas = {}

---@param size number
---@param block number
---@return number # how many blocks hold it
local function blocks(size, block)
  return math.ceil(size / block) + 0.0 -- a float, so that products of these cannot wrap
end

---@class cpu.Gemm
---@field batch number
---@field m number
---@field n number
---@field k number
---@field packed boolean? the second matrix was packed before the run, as weights are

---The columns are rounded up to whole vectors. A product with a vector streams the matrix as it lies.
---@param cores cpu.Cores
---@param gemm cpu.Gemm
---@return cpu.Kernel
function mlas.gemm(cores, gemm)
  local params = cores.params
  local has_vector = gemm.m == 1 or gemm.n == 1
  local columns = has_vector and gemm.n or blocks(gemm.n, cores.lanes) * cores.lanes
  local cycles = 1.0 * gemm.m * columns * gemm.k / cores.macs_per_cycle
  if not (gemm.packed or has_vector) then cycles = cycles + params.pack_cycles * gemm.k * gemm.n end
  return { name = "GEMM", cycles = gemm.batch * (cycles + params.matrix_cycles) }
end

---How many rows of results a convolution or a pool has in one channel, and how many results.
---@param geometry table
---@return number rows, number positions
local function rows_and_positions(geometry)
  local positions = 1.0 * product(geometry.batch, geometry.output)
  local width = geometry.output[#geometry.output] or 1
  return positions / math.max(width, 1), positions
end

---A convolution on blocks of channels, a vector wide. Windows at the ends of a row are computed one at a time.
---@param cores cpu.Cores
---@param geometry table of the convolution family
---@return cpu.Kernel
function mlas.blocked_convolution(cores, geometry)
  local params = cores.params
  local rows, positions = rows_and_positions(geometry)
  local taps = product(geometry.kernel)
  local in_channels = geometry.in_channels / geometry.groups
  if in_channels > cores.lanes then in_channels = blocks(in_channels, cores.lanes) * cores.lanes end
  local out_blocks = blocks(geometry.out_channels / geometry.groups, cores.lanes)
  local filter_sets = blocks(out_blocks, FILTER_SET)
  if out_blocks % FILTER_SET == 1 then out_blocks = out_blocks + LONE_BLOCK_LOSS end

  local cycles = positions * taps * in_channels * out_blocks * cores.lanes / cores.macs_per_cycle
  if taps > 1 then cycles = cycles + rows * taps * filter_sets * in_channels / cores.lanes * params.edge_cycles end
  local tasks = geometry.groups * filter_sets * rows
  return { name = "blocked convolution", cycles = geometry.groups * cycles, tasks = tasks }
end

---A depthwise convolution or a pool, on blocks of channels.
---@param cores cpu.Cores
---@param geometry table of the convolution or the pool family
---@param channels number
---@return cpu.Kernel
function mlas.blocked_window(cores, geometry, channels)
  local params = cores.params
  local rows, positions = rows_and_positions(geometry)
  local taps = product(geometry.kernel)
  local channel_blocks = blocks(channels, cores.lanes)
  local cycles = positions * taps * params.tap_cycles + rows * params.run_cycles
  return { name = "blocked window", cycles = channel_blocks * cycles, tasks = channel_blocks * rows }
end

---A convolution on planes: for each image and group, the windows are copied into a matrix, which the filters multiply.
---@param cores cpu.Cores
---@param geometry table of the convolution family
---@return cpu.Kernel
function mlas.planar_convolution(cores, geometry)
  local taps = product(geometry.kernel)
  ---@type cpu.Gemm
  local gemm = {
    batch = 1.0 * geometry.batch * geometry.groups,
    m = geometry.out_channels / geometry.groups,
    n = 1.0 * product(geometry.output),
    k = taps * geometry.in_channels / geometry.groups,
  }
  local kernel = mlas.gemm(cores, gemm)
  if taps == 1 and product(geometry.strides) == 1 then return kernel end
  local unfolding = gemm.batch * gemm.k * gemm.n * cores.params.unfold_cycles
  return { name = "unfold and GEMM", cycles = kernel.cycles + unfolding }
end

return mlas
