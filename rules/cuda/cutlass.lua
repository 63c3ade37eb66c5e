-- vLLM's products of 8-bit operands. Their CUTLASS kernels never split k, and take a tile size from a fixed table.
local hardware = require("cuda.hardware")
local sizes = require("cuda.sizes")
local tiles = require("cuda.tiles")

local STEP_BYTES = 128
local RESULT_BYTES = hardware.FLOAT16
local PARAMS = tiles.parameters("scaled", { tile_cycles = false })

---The first entry that a product fits gives the rows and columns of its tiles.
---@class cuda.TileChoice
---@field most_m integer?
---@field most_n integer?
---@field tile integer[]
---@field paired boolean? tiles run in clusters of two along m

-- From the files scaled_mm_sm*_fp8_dispatch.cuh of vLLM.
---@type table<string, cuda.TileChoice[]>
local CHOICES = {
  ampere = {
    { most_m = 16, tile = { 16, 64 } },
    { most_m = 32, tile = { 32, 64 } },
    { most_m = 64, tile = { 64, 64 } },
    { most_m = 128, most_n = 8192, tile = { 64, 128 } },
    { most_m = 256, most_n = 4096, tile = { 64, 128 } },
    { tile = { 128, 128 } },
  },
  hopper = {
    { most_m = 16, tile = { 16, 64 } },
    { most_m = 64, most_n = 1280, tile = { 16, 64 } },
    { most_m = 64, tile = { 64, 64 } },
    { most_m = 128, tile = { 64, 128 }, paired = true },
    { tile = { 128, 128 }, paired = true },
  },
  blackwell = {
    { most_m = 16, tile = { 32, 128 } },
    { most_m = 64, tile = { 64, 128 } },
    { tile = { 128, 128 }, paired = true },
  },
  small_blackwell = {
    { most_m = 16, tile = { 16, 64 } },
    { most_m = 32, tile = { 32, 64 } },
    { most_m = 256, tile = { 64, 64 } },
    { tile = { 128, 128 } },
  },
}

local cutlass = {}

---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.TileChoice
local function choose(card, gemm)
  local choices = CHOICES[card:generation()]
  for _, choice in ipairs(choices) do
    if gemm.m <= (choice.most_m or math.huge) and gemm.n <= (choice.most_n or math.huge) then return choice end
  end
  return choices[#choices]
end

---@param card cuda.Card
---@param gemm cuda.Gemm
---@return cuda.Kernel
function cutlass.gemm(card, gemm)
  local units = card:units(gemm.dtype)
  local choice = choose(card, gemm)
  local library = {
    name = "scaled gemm",
    params = PARAMS,
    tiles = { choice.tile },
    sharpness = 1,
    step_bytes = STEP_BYTES,
  }
  return tiles.kernel(card, library, {
    batch = gemm.batch,
    m = choice.paired and sizes.round_up(gemm.m, 2 * choice.tile[1]) or gemm.m,
    n = gemm.n,
    k = gemm.k,
    element_bytes = gemm.element_bytes,
    store_factor = RESULT_BYTES / gemm.element_bytes,
    dtype = units.dtype,
    peak = units.peak,
  })
end

---Quantises each row by its own largest value. A multiprocessor takes one row at a time.
---@param card cuda.Card
---@param rows number
---@param length number
---@return cuda.Kernel
function cutlass.quantize(card, rows, length)
  local params = card.params
  local row_cycles = params.quantize_row_cycles + length * params.quantize_element_cycles
  local cycles = math.ceil(rows / card.multiprocessors) * row_cycles
  return { name = "quantize", compute_ns = cycles / card.ghz, stall_ns = 0, overhead_ns = 0 }
end

return cutlass
