-- A matrix product cut into tiles, one to a block. A tile walks along k in steps, each as slow as its multiplications,
-- the loading of its operands or its own latency, and then writes its results. Libraries choose among tile sizes by
-- heuristics, so the time is a mean that leans towards the best.
local ceil, max, min = math.ceil, math.max, math.min

local RESIDENT_RESULTS = 128 * 128 -- accumulators that one multiprocessor keeps busy, in one tile or in several
local LEAST_SPLIT_STEPS = 5 -- for each part of a split product
local PARTIAL_BYTES = 4 -- a split product's partial sums are float32

---A library's kernels of one kind. Its parameters are named `<name>_share`, `<name>_feed_bytes` and so on.
---@class gpu.Library
---@field name string
---@field tiles integer[][] rows and columns
---@field sharpness number the power of its speed by which a tile size is weighted
---@field step_bytes number of one row that a step loads
---@field persistent boolean? one block stays on each multiprocessor and fetches tiles from a counter
---@field fill number? split along k until there are this many blocks for each multiprocessor

---@class gpu.Product
---@field batch number
---@field m number
---@field n number
---@field k number
---@field bytes number of an element
---@field peak number operations a nanosecond
---@field feed number? the share of the library's load rate that the operands' alignment allows
---@field store number? how many times as long its results take to write
---@field parts number? the most that it may be split into along k; 1 by default

---@param gpu gpu.Card
---@param library gpu.Library
---@param g gpu.Product
---@return fun(rows: integer, columns: integer, blocks: number, steps: number): number, number
local function tile_timer(gpu, library, g)
  local p, name, multiprocessors = gpu.params, library.name, gpu.multiprocessors
  local multiply = 2 * library.step_bytes / g.bytes * multiprocessors * gpu.ghz / (g.peak * p[name .. "_share"])
  if gpu.in_model and library.persistent then multiply = multiply / p.sustained_share end
  local load = library.step_bytes / (p[name .. "_feed_bytes"] * (g.feed or 1))
  local store = g.bytes * (g.store or 1) / p[name .. "_store_bytes"]
  local step_latency, tile_latency = p[name .. "_step_cycles"], p[name .. "_tile_cycles"]
  local counter = library.persistent and p.tile_counter_cycles or 0
  local m, n, crowding = g.m, g.n, library.persistent and p.crowding_exponent or 0
  -- The cycles in all, and how many steps follow each other.
  return function(rows, columns, blocks, steps)
    local waves, results = ceil(blocks / multiprocessors), rows * columns
    local together = library.persistent and 1 or min(waves, max(1, RESIDENT_RESULTS / results))
    local a, b, c = results * multiply, (min(rows, m) + min(columns, n)) * load, step_latency / together
    if blocks < multiprocessors then b = b * (blocks / multiprocessors) ^ crowding end -- fewer share L2
    local step = (a * a * a + b * b * b + c * c * c) ^ (1 / 3)
    local cycles = waves * (steps * step + results * store + tile_latency / together)
    return cycles + counter * max(0, min(1, blocks / multiprocessors - 1)), waves / together * steps
  end
end

---@param gpu gpu.Card
---@param library gpu.Library
---@param g gpu.Product
---@return gpu.Kernel
return function(gpu, library, g)
  local p, timer = gpu.params, tile_timer(gpu, library, g)
  local steps = max(1, ceil(g.k * g.bytes / library.step_bytes))
  local room = (library.fill or 0) * gpu.multiprocessors
  local first, weights, total, total_depth = nil, 0, 0, 0
  for _, tile in ipairs(library.tiles) do
    local rows, columns = tile[1], tile[2]
    local blocks = max(1, 1.0 * g.batch * ceil(g.m / rows) * ceil(g.n / columns))
    local cycles, depth = timer(rows, columns, blocks, steps)
    local parts = min(room / blocks, steps / LEAST_SPLIT_STEPS, g.parts or 1)
    if parts > 1 then
      local split, split_depth = timer(rows, columns, blocks * parts, steps / parts)
      local partial_bytes = parts * g.batch * g.m * g.n * PARTIAL_BYTES
      split = split + p.split_cycles + partial_bytes / (gpu.multiprocessors * p.split_bytes)
      if split < cycles then cycles, depth = split, split_depth end
    end
    first = first or cycles
    local weight = (first / cycles) ^ library.sharpness
    weights, total, total_depth = weights + weight, total + weight * cycles, total_depth + weight * depth
  end
  return {
    busy_ns = total / weights / gpu.ghz,
    stall_ns = total_depth / weights * p[library.name .. "_stall_ns"],
    fixed_ns = gpu:start_ns(p[library.name .. "_start_cycles"]),
  }
end
