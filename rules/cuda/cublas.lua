-- cuBLAS: which of its kinds of kernel takes a matrix product, and how long that runs.
local hardware = require("cuda.hardware")
local sizes = require("cuda.sizes")
local tiles = require("cuda.tiles")
local max, min = math.max, math.min
local FLOAT32, LINE, WIDE_LOAD = hardware.FLOAT32, hardware.LINE, hardware.WIDE_LOAD

local BIAS_WORKSPACE = 1 << 20 -- bytes that PyTorch lends cuBLASLt, which takes the products that have a bias

-- Read from the names of the measured kernels, as are the tile sizes and the bytes of a step.
local SKINNY_ROWS = 16 -- the most that cuBLAS gives to its gemmSN kernels

-- cuBLASLt splits a float32 linear layer along k only where its workspace has room for this many parts. Its source is
-- closed, but with fewer parts allowed, BERT, ConvNeXt and Swin all come out 7 to 10% too fast.
local LEAST_LINEAR_PARTS = 8

-- Chosen to match the measured times, as is each library's `fill`. cuBLAS nearly always picks its best tile size.
local SHARPNESS = 30

local SQUARE_TILES = { { 32, 32 }, { 64, 32 }, { 64, 64 }, { 128, 32 }, { 128, 64 }, { 128, 128 }, { 256, 128 } }

---@type cuda.Library
local MATRIX = {
  name = "gemm",
  params = tiles.parameters("matrix"),
  sharpness = SHARPNESS,
  step_bytes = 128,
  persistent = true,
  fill = 0.5,
  tiles = {
    { 64, 8 }, { 64, 16 }, { 64, 32 }, { 64, 64 }, { 128, 16 }, { 128, 32 }, { 128, 64 }, { 128, 96 }, { 128, 128 },
    { 192, 128 }, { 192, 192 }, { 256, 32 }, { 256, 64 }, { 256, 128 }, { 512, 16 },
  },
}

---@type cuda.Library
local TF32 = {
  name = "tf32 gemm",
  params = tiles.parameters("tf32", { feed_bytes = false, stall_ns = "matrix_stall_ns" }),
  sharpness = SHARPNESS,
  step_bytes = 128,
  persistent = true,
  fill = 1,
  tiles = { { 64, 64 }, { 128, 32 }, { 128, 64 }, { 128, 128 }, { 256, 128 } },
}

---@type cuda.Library
local UNALIGNED = {
  name = "unaligned gemm",
  params = tiles.parameters("unaligned", { share = "matrix_share", tile_cycles = false, stall_ns = "matrix_stall_ns" }),
  sharpness = SHARPNESS,
  step_bytes = 64,
  fill = 1.5,
  tiles = SQUARE_TILES,
}

---@type cuda.Library
local VECTOR = {
  name = "vector-unit gemm",
  params = tiles.parameters("vector", { tile_cycles = false }),
  sharpness = SHARPNESS,
  step_bytes = 32,
  fill = 2,
  tiles = SQUARE_TILES,
}

---`batch` products of an m by k matrix and a k by n one.
---@class cuda.Gemm
---@field batch number
---@field m number
---@field n integer
---@field k integer
---@field dtype string as the units see it, so "tf32" where that is allowed
---@field element_bytes number
---@field read_alignment integer? bytes, of the operands' rows; that of k elements by default
---@field write_alignment integer? bytes, of the result's rows; that of n elements by default
---@field bias boolean?
---@field k_adjacent boolean? both operands' neighbours along k are adjacent, as in a linear layer
---@field strided_k boolean? an operand's neighbours along k are not adjacent

local cublas = {}

---@param gemm cuda.Gemm
---@return integer read, integer write
local function alignments(gemm)
  local read = gemm.read_alignment or sizes.alignment(gemm.k, gemm.element_bytes)
  local write = gemm.write_alignment or sizes.alignment(gemm.n, gemm.element_bytes)
  return read, write
end

---Whether every row of the operands and the result starts a wide load.
---@param gemm cuda.Gemm
---@return boolean
function cublas.is_aligned(gemm)
  return min(alignments(gemm)) >= WIDE_LOAD
end

---With so few rows or columns, threads stream the large operand, each along the whole of k.
---@param card cuda.Card
---@param gemm cuda.Gemm
---@return number elements of that operand, for each multiprocessor
local function streamed_elements(card, gemm)
  return 1.0 * gemm.batch * max(gemm.m, gemm.n) * gemm.k / card.multiprocessors
end

---A matrix by a vector.
---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.Kernel
local function gemv(card, gemm)
  local params = card.params
  return {
    name = "gemv",
    compute_ns = streamed_elements(card, gemm) / params.gemv_elements / card.ghz,
    stall_ns = params.streamed_stall_ns,
    overhead_ns = params.gemv_start_cycles / card.ghz,
    dtype = card:units(gemm.dtype).dtype,
  }
end

---A matrix by a few rows, on the vector units.
---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.Kernel
local function skinny(card, gemm)
  local params = card.params
  local issue_cycles = streamed_elements(card, gemm) / params.skinny_elements
  local path_cycles = min(gemm.k, params.streamed_split_length) * params.skinny_depth_cycles
  return {
    name = "skinny gemm",
    compute_ns = (issue_cycles + path_cycles) / card.ghz,
    stall_ns = params.streamed_stall_ns,
    overhead_ns = params.skinny_start_cycles / card.ghz,
    dtype = card:units(gemm.dtype).dtype,
  }
end

---The long side of a tile goes along the longer side of the result.
---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.TiledProduct
local function to_tile(card, gemm)
  local units = card:units(gemm.dtype)
  return {
    batch = gemm.batch,
    m = max(gemm.m, gemm.n),
    n = min(gemm.m, gemm.n),
    k = gemm.k,
    element_bytes = gemm.element_bytes,
    dtype = units.dtype,
    peak = units.peak,
    load_share = 1,
    store_factor = 1,
    most_parts = math.huge,
  }
end

---How many parts a product on the vector units may be split into.
---@param gemm cuda.Gemm
---@return number
local function most_vector_parts(gemm)
  if gemm.batch > 1 then return 1 end
  if not gemm.bias then return math.huge end
  local parts = BIAS_WORKSPACE // (1.0 * FLOAT32 * gemm.m * gemm.n)
  if gemm.k_adjacent and parts < LEAST_LINEAR_PARTS then return 1 end
  return parts
end

---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.Kernel
local function on_vector_units(card, gemm)
  local rows = min(gemm.m, gemm.n)
  if rows == 1 then return gemv(card, gemm) end
  if rows <= SKINNY_ROWS and gemm.batch == 1 then return skinny(card, gemm) end
  local product = to_tile(card, gemm)
  product.most_parts = most_vector_parts(gemm)
  if gemm.k_adjacent then product.load_share = card.params.vector_transposed_feed end
  return tiles.kernel(card, VECTOR, product)
end

---@param card cuda.Card
---@param gemm cuda.Gemm
---@param read_alignment integer
---@param write_alignment integer
---@return cuda.Kernel
local function unaligned(card, gemm, read_alignment, write_alignment)
  local params, product = card.params, to_tile(card, gemm)
  local access_bytes = min(WIDE_LOAD, read_alignment, write_alignment) -- the most that a thread loads at once
  product.load_share = (access_bytes / WIDE_LOAD) ^ params.narrow_load_exponent
  if gemm.dtype == "tf32" then product.load_share = product.load_share * params.unaligned_tf32_feed end
  product.store_factor = (WIDE_LOAD / min(write_alignment, WIDE_LOAD)) ^ params.narrow_store_exponent
  return tiles.kernel(card, UNALIGNED, product)
end

---@param card cuda.Card
---@param gemm cuda.Gemm
---@param read_alignment integer
---@param write_alignment integer
---@return cuda.Kernel
local function aligned(card, gemm, read_alignment, write_alignment)
  local params, product = card.params, to_tile(card, gemm)
  product.load_share = (read_alignment / LINE) ^ params.read_alignment_exponent
  product.store_factor = (LINE / write_alignment) ^ params.write_alignment_exponent
  if gemm.bias then product.store_factor = product.store_factor * params.bias_store end
  return tiles.kernel(card, gemm.dtype == "tf32" and TF32 or MATRIX, product)
end

---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.Kernel
local function on_matrix_units(card, gemm)
  local read_alignment, write_alignment = alignments(gemm)
  local tf32 = gemm.dtype == "tf32"
  local narrow = read_alignment < WIDE_LOAD or write_alignment < WIDE_LOAD
  if (tf32 or narrow) and min(gemm.m, gemm.n) == 1 then return gemv(card, gemm) end
  if narrow or (tf32 and gemm.strided_k) then return unaligned(card, gemm, read_alignment, write_alignment) end
  return aligned(card, gemm, read_alignment, write_alignment)
end

---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.Kernel
function cublas.gemm(card, gemm)
  if card:units(gemm.dtype).unit == "matrix" then return on_matrix_units(card, gemm) end
  return on_vector_units(card, gemm)
end

---A product of which only the number of multiply-accumulates is known.
---@param card cuda.Card
---@param macs number
---@param dtype string
---@return cuda.Kernel
function cublas.of_macs(card, macs, dtype)
  local peak = card:units(dtype).peak
  local compute_ns = hardware.FLOPS_PER_MAC * macs / (peak * card.params.vector_share)
  return { name = "gemm", compute_ns = compute_ns, stall_ns = 0, overhead_ns = 0 }
end

return cublas
