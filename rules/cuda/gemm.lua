-- cuBLAS: which of its kinds of kernel takes a matrix product.
local hardware = require("cuda.hardware")
local tiles = require("cuda.tiles")
local max, min = math.max, math.min
local LINE, WIDE_LOAD = hardware.LINE, hardware.WIDE_LOAD

local SKINNY_ROWS = 16 -- the most that cuBLAS gives to its gemmSN kernels
local BIAS_WORKSPACE = 1 << 20 -- bytes that PyTorch lends cuBLASLt, which takes the products that have a bias
local LEAST_TRANSPOSED_PARTS = 8 -- with fewer, the measured linear layers were not split

local SQUARE = { { 32, 32 }, { 64, 32 }, { 64, 64 }, { 128, 32 }, { 128, 64 }, { 128, 128 }, { 256, 128 } }

---@type table<string, gpu.Library>
local LIBRARIES = {
  matrix = {
    name = "matrix", sharpness = 30, step_bytes = 128, persistent = true, fill = 0.5,
    tiles = {
      { 64, 8 }, { 64, 16 }, { 64, 32 }, { 64, 64 }, { 128, 16 }, { 128, 32 }, { 128, 64 }, { 128, 96 }, { 128, 128 },
      { 192, 128 }, { 192, 192 }, { 256, 32 }, { 256, 64 }, { 256, 128 }, { 512, 16 },
    },
  },
  tf32 = {
    name = "tf32", sharpness = 30, step_bytes = 128, persistent = true, fill = 1,
    tiles = table.move(SQUARE, 3, #SQUARE, 1, {}),
  },
  unaligned = { name = "unaligned", sharpness = 30, step_bytes = 64, fill = 1.5, tiles = SQUARE },
  vector = { name = "vector", sharpness = 30, step_bytes = 32, fill = 2, tiles = SQUARE },
}

local gemm = { square_tiles = SQUARE }

---The largest power of two, up to a cache line, that divides the bytes of a row.
---@param elements integer
---@param bytes number of an element
---@return integer
function gemm.alignment(elements, bytes)
  local pitch = math.ceil(elements % (8 * LINE) * bytes) | LINE
  return pitch & -pitch
end

---A product with so few rows or columns that threads stream the large operand, each along the whole of k.
---@param gpu gpu.Card
---@param g table
---@param name string "gemv" or "skinny"
---@return gpu.Kernel
local function streamed(gpu, g, name)
  local p = gpu.params
  local issue = 1.0 * g.batch * max(g.m, g.n) * g.k / gpu.multiprocessors / p[name .. "_elements"]
  local path = min(g.k, p.streamed_split_length) * p[name .. "_depth_cycles"]
  return {
    busy_ns = (issue + path) / gpu.ghz, stall_ns = p.streamed_stall_ns, fixed_ns = p[name .. "_start_cycles"] / gpu.ghz,
  }
end

---@class gpu.Gemm
---@field batch number
---@field m number
---@field n number
---@field k number
---@field dtype string as the units see it, so "tf32" where that is allowed
---@field bytes number of an element
---@field reads integer the alignment of the operands' rows
---@field writes integer the alignment of the result's rows
---@field bias boolean?
---@field k_adjacent boolean? both operands' neighbours along k are adjacent, as in a linear layer
---@field strided_k boolean? an operand's neighbours along k are not adjacent

---How many parts a product on the vector units may be split into.
---@param g gpu.Gemm
---@return number
local function vector_parts(g)
  if g.batch > 1 then return 1 end
  if not g.bias then return math.huge end
  local parts = BIAS_WORKSPACE // (4.0 * g.m * g.n)
  return g.k_adjacent and parts < LEAST_TRANSPOSED_PARTS and 1 or parts
end

---@param gpu gpu.Card
---@param g gpu.Gemm
---@return gpu.Kernel
function gemm.kernel(gpu, g)
  local p, alignment, rows = gpu.params, min(g.reads, g.writes, WIDE_LOAD), min(g.m, g.n)
  local unit, dtype, peak = gpu:units(g.dtype)
  local product = {
    batch = g.batch, m = max(g.m, g.n), n = rows, k = g.k, bytes = g.bytes, peak = peak, parts = math.huge,
  }
  local kernel
  if rows == 1 and (unit == "vector" or dtype == "tf32" or alignment < WIDE_LOAD) then
    kernel = streamed(gpu, g, "gemv")
  elseif unit == "vector" and rows <= SKINNY_ROWS and g.batch == 1 then
    kernel = streamed(gpu, g, "skinny")
  elseif unit == "vector" then
    product.parts = vector_parts(g)
    product.feed = g.k_adjacent and p.vector_transposed_feed or 1
    kernel = tiles(gpu, LIBRARIES.vector, product)
  elseif alignment < WIDE_LOAD or dtype == "tf32" and g.strided_k then
    product.feed = (alignment / WIDE_LOAD) ^ p.narrow_load_exponent * (dtype == "tf32" and p.unaligned_tf32_feed or 1)
    product.store = (WIDE_LOAD / min(g.writes, WIDE_LOAD)) ^ p.narrow_store_exponent
    kernel = tiles(gpu, LIBRARIES.unaligned, product)
  else
    product.feed = (g.reads / LINE) ^ p.read_alignment_exponent
    product.store = (LINE / g.writes) ^ p.write_alignment_exponent * (g.bias and p.bias_store or 1)
    kernel = tiles(gpu, dtype == "tf32" and LIBRARIES.tf32 or LIBRARIES.matrix, product)
  end
  kernel.dtype = dtype
  return kernel
end

return gemm
