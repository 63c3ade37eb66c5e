-- A matrix product cut into tiles, one to a block. A tile walks along k in steps, each as slow as its multiplications,
-- the loading of its operands or its own latency, and then writes its results. Libraries choose among tile sizes by
-- heuristics, so the time is a mean that leans towards the best.
local hardware = require("cuda.hardware")
local ceil, max, min = math.ceil, math.max, math.min
local FLOPS_PER_MAC = hardware.FLOPS_PER_MAC

local PARTIAL_SUM_BYTES = hardware.FLOAT32

-- Chosen to match the measured products.
local RESIDENT_RESULTS <const> = 128 * 128 -- accumulators that one multiprocessor keeps busy, in one tile or in several
local LEAST_SPLIT_STEPS <const> = 5 -- for each part of a product that is split along k
local STEP_OVERLAP <const> = 6 -- the norm in which a step's multiplications, loads and latency combine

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
---@field dtype string as the units see it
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
---@field resident_results number of the tiles that share a multiprocessor; 0 where a block has it to itself
---@field multiprocessors number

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
  local costs = {
    multiply = step_flops * card.multiprocessors * card.ghz / (product.peak * params[names.share]),
    load = library.step_bytes / feed_bytes,
    store = product.element_bytes * (product.store_factor or 1) / params[names.store_bytes],
    step_latency = figure(card, names.step_cycles, 0),
    tile_latency = figure(card, names.tile_cycles, 0),
    counter = 0,
    crowding = 0,
    resident_results = RESIDENT_RESULTS,
    multiprocessors = card.multiprocessors,
  }
  if library.persistent then
    costs.counter = params.tile_counter_cycles
    costs.crowding = params.crowding_exponent
    costs.resident_results = 0
    if card.in_model then costs.multiply = costs.multiply / params.sustained_share end
  end
  return costs
end

-- What follows runs for every tile size of every product, and a call of math.min, max or ceil would take most of its
-- time. So it compares, and rounds x up as -(-x // 1).

---@param costs cuda.TileCosts
---@param results number of a tile
---@param loaded_rows number of both operands, for a tile
---@param blocks number
---@param steps number of each block
---@return number cycles, number serial_steps how many steps follow each other
local function time_blocks(costs, results, loaded_rows, blocks, steps)
  local blocks_each = blocks / costs.multiprocessors
  local waves = -(-blocks_each // 1)
  local concurrent = costs.resident_results / results
  if concurrent > waves then concurrent = waves end
  if concurrent < 1 then concurrent = 1 end

  local multiplying = results * costs.multiply
  local loading = loaded_rows * costs.load
  if blocks_each < 1 then loading = loading * blocks_each ^ costs.crowding end -- fewer share L2
  local waiting = costs.step_latency / concurrent
  local step = (multiplying ^ STEP_OVERLAP + loading ^ STEP_OVERLAP + waiting ^ STEP_OVERLAP) ^ (1 / STEP_OVERLAP)

  local cycles = waves * (steps * step + results * costs.store + costs.tile_latency / concurrent)
  if blocks_each >= 2 then
    cycles = cycles + costs.counter
  elseif blocks_each > 1 then -- a single wave needs no counter
    cycles = cycles + costs.counter * (blocks_each - 1)
  end
  return cycles, waves / concurrent * steps
end

---The result of a search over tile sizes, with all that it depends on.
---@class cuda.TileSearch
---@field library cuda.Library
---@field product cuda.TiledProduct
---@field costs cuda.TileCosts
---@field split_cycles number? the two parameters, if a split was tried
---@field split_bytes number?
---@field cycles number
---@field serial_steps number

---The mean over the library's tile sizes. With each, the product is split along k if that is faster.
---Its result is kept, so a new parameter must come in through `tile_costs`.
---@param card cuda.Card
---@param library cuda.Library
---@param product cuda.TiledProduct
---@param costs cuda.TileCosts
---@return cuda.TileSearch
local function search_tile_sizes(card, library, product, costs)
  local params, sizes = card.params, library.tiles
  local batch, m, n = product.batch, product.m, product.n
  local steps = max(1, ceil(product.k * product.element_bytes / library.step_bytes))
  local wanted_blocks = (library.fill or 0) * costs.multiprocessors
  local most_parts = min(steps / LEAST_SPLIT_STEPS, product.most_parts or 1)

  local split_cycles, split_bytes -- parameters, which are read only if they matter
  local first_cycles -- the weights are relative to it, which keeps their powers in range
  local total_weight, total_cycles, total_steps = 0, 0, 0
  for i = 1, #sizes do
    local rows, columns = sizes[i][1], sizes[i][2]
    local results = rows * columns
    local loaded_rows = (rows < m and rows or m) + (columns < n and columns or n)
    local tiles_down, tiles_across = -(-m / rows // 1), -(-n / columns // 1)
    local blocks = batch * tiles_down * tiles_across
    if blocks < 1 then blocks = 1 end
    local cycles, serial_steps = time_blocks(costs, results, loaded_rows, blocks, steps)

    local parts = wanted_blocks / blocks
    if parts > most_parts then parts = most_parts end
    if parts > 1 then
      if not split_cycles then split_cycles, split_bytes = params.split_cycles, params.split_bytes end
      local parts_cycles, parts_steps = time_blocks(costs, results, loaded_rows, blocks * parts, steps / parts)
      local summing_cycles = parts * batch * m * n * PARTIAL_SUM_BYTES / (costs.multiprocessors * split_bytes)
      local both_cycles = parts_cycles + split_cycles + summing_cycles
      if both_cycles < cycles then cycles, serial_steps = both_cycles, parts_steps end
    end

    first_cycles = first_cycles or cycles
    local weight = (first_cycles / cycles) ^ library.sharpness
    total_weight = total_weight + weight
    total_cycles = total_cycles + weight * cycles
    total_steps = total_steps + weight * serial_steps
  end
  return {
    library = library,
    product = product,
    costs = costs,
    split_cycles = split_cycles,
    split_bytes = split_bytes,
    cycles = total_cycles / total_weight,
    serial_steps = total_steps / total_weight,
  }
end

---@param a table
---@param b table
---@return boolean
local function are_equal(a, b)
  for field, value in next, a do
    if b[field] ~= value then return false end
  end
  for field in next, b do
    if a[field] == nil then return false end
  end
  return true
end

-- A fusion rule times a linear layer's product twice more, so a search is kept until it is collected as garbage.
---@type table<number, cuda.TileSearch> by a hash of the sizes
local recent = setmetatable({}, { __mode = "v" })
local HASH_BASE <const> = 65599 -- any prime above the usual sizes

---A kept search holds only if all its figures do. So the parameters are still read, and the engine sees that.
---@param card cuda.Card
---@param library cuda.Library
---@param product cuda.TiledProduct
---@return cuda.TileSearch
local function find_search(card, library, product)
  local params, costs = card.params, tile_costs(card, library, product)
  local hash = (product.m * HASH_BASE + product.n) * HASH_BASE + product.k
  local kept = recent[hash]
  if kept and kept.library == library and are_equal(product, kept.product) and are_equal(costs, kept.costs) then
    if not kept.split_cycles then return kept end
    if kept.split_cycles == params.split_cycles and kept.split_bytes == params.split_bytes then return kept end
  end
  local search = search_tile_sizes(card, library, product, costs)
  recent[hash] = search
  return search
end

---@param card cuda.Card
---@param library cuda.Library
---@param product cuda.TiledProduct
---@return cuda.Kernel
function tiles.kernel(card, library, product)
  local search = find_search(card, library, product)
  return {
    name = library.name,
    compute_ns = search.cycles / card.ghz,
    stall_ns = search.serial_steps * figure(card, library.params.stall_ns, 0),
    overhead_ns = card:start_ns(card.params[library.params.start_cycles]),
    dtype = product.dtype,
  }
end

return tiles
