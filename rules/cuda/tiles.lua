-- A matrix product cut into tiles, one to a block. A tile walks along k in steps, each as slow as its multiplications,
-- the loading of its operands or its own latency, and then writes its results. Libraries choose among tile sizes by
-- heuristics, so the time is a mean that leans towards the best.
local hardware = require("cuda.hardware")
local ceil, max, min = math.ceil, math.max, math.min
local FLOPS_PER_MAC = hardware.FLOPS_PER_MAC

local PARTIAL_SUM_BYTES = hardware.FLOAT32

-- Chosen to match the measured products.
local RESIDENT_RESULTS = 128 * 128 -- accumulators that one multiprocessor keeps busy, in one tile or in several
local LEAST_SPLIT_STEPS = 5 -- for each part of a product that is split along k
local STEP_OVERLAP = 6 -- the norm in which a step's multiplications, loads and latency combine

local FIGURES = { "share", "feed_bytes", "store_bytes", "step_cycles", "tile_cycles", "start_cycles", "stall_ns" }

local tiles = {}

---The parameter that gives each figure of a library: `<prefix>_share`, `<prefix>_feed_bytes` and so on.
---@param prefix string
---@param exceptions table<string, string|false>? another parameter, or false for a cost that no measurement shows
---@return table<string, string|false>
function tiles.parameters(prefix, exceptions)
  local names = exceptions or {}
  for _, figure in ipairs(FIGURES) do
    if names[figure] == nil then names[figure] = prefix .. "_" .. figure end
  end
  return names
end

---A library's kernels of one kind.
---@class cuda.Library
---@field name string of its kernels, in reports
---@field params table<string, string|false> of `tiles.parameters`
---@field tiles integer[][] rows and columns
---@field sharpness number the power of its speed by which a tile size is weighted
---@field step_bytes number of one row that a step loads
---@field persistent boolean? one block stays on each multiprocessor and fetches tiles from a counter
---@field fill number? split along k until there are this many blocks for each multiprocessor

---@class cuda.TiledProduct
---@field batch number
---@field m number
---@field n number
---@field k number
---@field element_bytes number
---@field peak number FLOPs a nanosecond
---@field load_share number? of the library's load rate that the operands' alignment allows; 1 by default
---@field store_factor number? how many times as long its results take to write; 1 by default
---@field most_parts number? that it may be split into along k; 1 by default

---What a library's tiles cost on one product, in cycles.
---@class cuda.TileCosts
---@field multiply number a step, for each result
---@field load number a step, for each row of an operand
---@field store number each result
---@field step_latency number
---@field tile_latency number
---@field counter number clearing the counter of persistent blocks
---@field crowding number an exponent: loads slow down by this power of the multiprocessors at work
---@field persistent boolean?
---@field multiprocessors number
---@field steps number along k, if it is not split
---@field wanted_blocks number with fewer, k may be split
---@field most_parts number that it may be split into

---@param card cuda.Card
---@param name string|false of a parameter
---@param free number the value at which the figure costs nothing
---@return number
local function figure(card, name, free)
  if not name then return free end
  return card.params[name]
end

---@param card cuda.Card
---@param library cuda.Library
---@param product cuda.TiledProduct
---@return cuda.TileCosts
local function tile_costs(card, library, product)
  local params, names = card.params, library.params
  local feed_bytes = figure(card, names.feed_bytes, math.huge) * (product.load_share or 1)
  local step_flops = FLOPS_PER_MAC * library.step_bytes / product.element_bytes
  local steps = max(1, ceil(product.k * product.element_bytes / library.step_bytes))
  local costs = {
    multiply = step_flops * card.multiprocessors * card.ghz / (product.peak * params[names.share]),
    load = library.step_bytes / feed_bytes,
    store = product.element_bytes * (product.store_factor or 1) / params[names.store_bytes],
    step_latency = figure(card, names.step_cycles, 0),
    tile_latency = figure(card, names.tile_cycles, 0),
    counter = 0,
    crowding = 0,
    persistent = library.persistent,
    multiprocessors = card.multiprocessors,
    steps = steps,
    wanted_blocks = (library.fill or 0) * card.multiprocessors,
    most_parts = min(steps / LEAST_SPLIT_STEPS, product.most_parts or 1),
  }
  if library.persistent then
    costs.counter = params.tile_counter_cycles
    costs.crowding = params.crowding_exponent
    if card.in_model then costs.multiply = costs.multiply / params.sustained_share end
  end
  return costs
end

-- The next two functions run for every tile size of every product, and a call of math.min, max or ceil would take most
-- of their time. So they compare, and round x up as -(-x // 1).

---@param costs cuda.TileCosts
---@param product cuda.TiledProduct
---@param tile integer[]
---@param blocks number
---@param steps number of each block
---@return number cycles, number serial_steps how many steps follow each other
local function time_blocks(costs, product, tile, blocks, steps)
  local rows, columns = tile[1], tile[2]
  local results = rows * columns
  local blocks_each = blocks / costs.multiprocessors
  local waves = -(-blocks_each // 1)
  local concurrent = 1
  if not costs.persistent then
    if results < RESIDENT_RESULTS then concurrent = RESIDENT_RESULTS / results end
    if concurrent > waves then concurrent = waves end
  end

  local multiplying = results * costs.multiply
  if rows > product.m then rows = product.m end
  if columns > product.n then columns = product.n end
  local loading = (rows + columns) * costs.load
  if blocks_each < 1 then loading = loading * blocks_each ^ costs.crowding end -- fewer share L2
  local waiting = costs.step_latency / concurrent
  local step = (multiplying ^ STEP_OVERLAP + loading ^ STEP_OVERLAP + waiting ^ STEP_OVERLAP) ^ (1 / STEP_OVERLAP)

  local tile_cycles = steps * step + results * costs.store + costs.tile_latency / concurrent
  local counter_cycles = 0 -- a single wave needs no counter
  if blocks_each > 1 then counter_cycles = costs.counter * (blocks_each < 2 and blocks_each - 1 or 1) end
  return waves * tile_cycles + counter_cycles, waves / concurrent * steps
end

---The product in tiles of one size, split along k if that is faster.
---@param card cuda.Card
---@param costs cuda.TileCosts
---@param product cuda.TiledProduct
---@param tile integer[]
---@return number cycles, number serial_steps
local function time_tile_size(card, costs, product, tile)
  local steps = costs.steps
  local tiles_down = -(-product.m / tile[1] // 1)
  local tiles_across = -(-product.n / tile[2] // 1)
  local blocks = product.batch * tiles_down * tiles_across
  if blocks < 1 then blocks = 1 end
  local cycles, serial_steps = time_blocks(costs, product, tile, blocks, steps)

  local parts = costs.wanted_blocks / blocks
  if parts > costs.most_parts then parts = costs.most_parts end
  if parts <= 1 then return cycles, serial_steps end

  local params = card.params
  local parts_cycles, parts_steps = time_blocks(costs, product, tile, blocks * parts, steps / parts)
  local partial_bytes = parts * product.batch * product.m * product.n * PARTIAL_SUM_BYTES
  local split_cycles = parts_cycles + params.split_cycles + partial_bytes / (card.multiprocessors * params.split_bytes)
  if split_cycles < cycles then return split_cycles, parts_steps end
  return cycles, serial_steps
end

---@param card cuda.Card
---@param library cuda.Library
---@param product cuda.TiledProduct
---@return cuda.Kernel
function tiles.kernel(card, library, product)
  local costs = tile_costs(card, library, product)
  local first_cycles -- the weights are relative to it, which keeps their powers in range
  local total_weight, total_cycles, total_steps = 0, 0, 0
  for _, tile in ipairs(library.tiles) do
    local cycles, serial_steps = time_tile_size(card, costs, product, tile)
    first_cycles = first_cycles or cycles
    local weight = (first_cycles / cycles) ^ library.sharpness
    total_weight = total_weight + weight
    total_cycles = total_cycles + weight * cycles
    total_steps = total_steps + weight * serial_steps
  end
  return {
    name = library.name,
    compute_ns = total_cycles / total_weight / card.ghz,
    stall_ns = total_steps / total_weight * figure(card, library.params.stall_ns, 0),
    overhead_ns = card:start_ns(card.params[library.params.start_cycles]),
  }
end

return tiles
