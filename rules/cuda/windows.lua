-- Pools and resizes: a thread to each result, which spends most of its time on working out its window.
local grid = require("cuda.grid")

-- From PyTorch's DilatedMaxPool2d.cu and UpSampleBilinear2d.cu.
local THREADS = 256 -- in a block
local PLANE_THREADS = 1024 -- in a block that interpolates planar images

local AVERAGE_TAP_INSTRUCTIONS = 3 -- a load, a conversion and an add

local RESIZE_PER_THREAD = 4 -- channels; chosen to match the measured times

local windows = {}

---@param card cuda.Card
---@param pool { results: number, taps: number, maximum: boolean }
---@return cuda.Kernel
function windows.pool(card, pool)
  local params = card.params
  local instructions
  if pool.maximum then
    instructions = params.max_pool_instructions + pool.taps * params.max_tap_instructions
  else
    instructions = params.average_pool_instructions + pool.taps * AVERAGE_TAP_INSTRUCTIONS
  end
  local window_rows = math.sqrt(pool.taps)
  return grid(card, {
    name = pool.maximum and "max pool" or "average pool",
    blocks = pool.results / THREADS,
    threads = THREADS,
    instructions = instructions,
    loads = params.pool_row_loads * window_rows,
    misses = 1,
  })
end

---A thread takes one position through every plane, so that small images leave most of the device idle.
---@param card cuda.Card
---@param resize { results: number, planes: number, taps: number }
---@return cuda.Kernel
function windows.interpolate_planes(card, resize)
  local positions = resize.results / math.max(resize.planes, 1)
  return grid(card, {
    name = "interpolate planes",
    blocks = positions / PLANE_THREADS,
    threads = math.min(positions, PLANE_THREADS),
    instructions = resize.planes * resize.taps * card.params.interpolate_instructions,
    loads = resize.planes,
  })
end

---Nearest neighbours in any layout, or interpolation where channels come last.
---@param card cuda.Card
---@param resize { results: number, sources: number, taps: number }
---@return cuda.Kernel
function windows.resize(card, resize)
  local params = card.params
  local result_instructions = params.nearest_instructions + (resize.taps - 1) * params.interpolate_instructions
  local new_share = math.min(1, resize.sources / math.max(resize.results, 1)) -- enlarging reads an input again
  return grid(card, {
    name = "resize",
    blocks = resize.results / (THREADS * RESIZE_PER_THREAD),
    threads = THREADS,
    instructions = RESIZE_PER_THREAD * result_instructions,
    loads = RESIZE_PER_THREAD,
    misses = RESIZE_PER_THREAD * math.sqrt(new_share),
  })
end

return windows
