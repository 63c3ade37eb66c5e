-- Attention on a paged cache, by the library that vLLM takes for a card: FlashAttention 3 on Hopper, FlashInfer's
-- TensorRT-LLM kernels on the B200, and FlashAttention 2 elsewhere. A block takes a tile of queries through the keys.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local ceil, max, min = math.ceil, math.max, math.min

local PRODUCTS = 2 -- queries by keys, and scores by values
local MOST_PARTS = 128 -- that the keys are split into; FlashAttention's flash_api.cpp
local APPEND_THREADS = 512 -- the most in a block of vLLM's reshape_and_cache_flash
local APPEND_ELEMENTS = 8 -- that one of them moves at once

---@class cuda.PagedLibrary
---@field name string
---@field tiles { most_head: integer?, queries: integer, keys: integer }[] the first that the head fits applies
---@field prefill_like_decode boolean? it groups heads and splits keys for any number of queries, not just for one
---@field regroups boolean? it copies the queries to group their heads, and splits keys only once it has

-- The tiles are from flash_fwd_launch_template.h, hopper/tile_size.h and the names of FlashInfer's kernels.
---@type cuda.PagedLibrary
local FLASH_2 = {
  name = "FlashAttention 2",
  regroups = true,
  tiles = {
    { most_head = 64, queries = 64, keys = 256 },
    { most_head = 128, queries = 64, keys = 128 },
    { queries = 64, keys = 64 },
  },
}
---@type cuda.PagedLibrary
local FLASH_3 = {
  name = "FlashAttention 3",
  prefill_like_decode = true,
  tiles = {
    { most_head = 64, queries = 192, keys = 128 },
    { most_head = 128, queries = 128, keys = 128 },
    { most_head = 192, queries = 128, keys = 96 },
    { queries = 128, keys = 80 },
  },
}
---@type cuda.PagedLibrary
local FLASH_INFER = {
  name = "FlashInfer",
  tiles = { { most_head = 128, queries = 256, keys = 128 }, { queries = 128, keys = 128 } },
}
local LIBRARIES = { hopper = FLASH_3, blackwell = FLASH_INFER }

---How one call is cut into blocks.
---@class cuda.PagedPlan
---@field library cuda.PagedLibrary
---@field decodes boolean there is one query for each sequence
---@field head number elements
---@field queries integer in a tile
---@field used_queries number of those
---@field keys integer in a step
---@field tiles number
---@field steps number of the longest tile
---@field mean_steps number
---@field parts number that a tile's keys are split into
---@field regroups boolean the queries and the results are copied

local paged = {}

---A causal tile stops at its own last query.
---@param attention cuda.Attention
---@param tokens number in a tile
---@param keys integer in a step
---@return number steps
local function mean_steps_of(attention, tokens, keys)
  local steps = ceil(attention.kv_length / keys)
  if not attention.causal or attention.window then return steps end
  local mean_keys = attention.kv_length - attention.q_length / 2 + max(tokens, keys) / 2
  return max(1, min(steps, mean_keys / keys))
end

---@param library cuda.PagedLibrary
---@param head number
---@return { queries: integer, keys: integer }
local function tile_of(library, head)
  for _, tile in ipairs(library.tiles) do
    if head <= (tile.most_head or math.huge) then return tile end
  end
  return library.tiles[#library.tiles]
end

---@param card cuda.Card
---@param attention cuda.Attention
---@return cuda.PagedPlan
function paged.plan(card, attention)
  local library = LIBRARIES[card:generation()] or FLASH_2
  local head = (attention.head_size + attention.value_size) / 2
  local tile = tile_of(library, head)
  local decodes = attention.q_length == 1
  local groups_heads = decodes or library.prefill_like_decode
  local group = groups_heads and max(1, attention.heads / max(attention.kv_heads, 1)) or 1 -- heads in one tile
  local rows = attention.q_length * group
  local tiles = max(1, attention.batch * (attention.heads / group) * ceil(rows / tile.queries))
  local steps = ceil(attention.kv_length / tile.keys)

  local parts = 1
  if groups_heads and (group > 1 or not library.regroups) then
    parts = max(1, min(steps, MOST_PARTS, card.params.paged_fill * card.multiprocessors / tiles))
  end
  local needs_copy_to_group = group > 1 and attention.batch > 1 and attention.kv_heads > 1
  return {
    library = library,
    decodes = decodes,
    head = head,
    queries = tile.queries,
    used_queries = min(rows, tile.queries),
    keys = tile.keys,
    tiles = tiles,
    steps = steps,
    mean_steps = mean_steps_of(attention, tile.queries / group, tile.keys),
    parts = parts,
    regroups = library.regroups == true and needs_copy_to_group,
  }
end

---With one query a step only waits for its keys and values.
---@param card cuda.Card
---@param plan cuda.PagedPlan
---@param peak number FLOPs a nanosecond
---@return number step_cycles, number tile_cycles
local function cycles_of(card, plan, peak)
  local params = card.params
  local query_cycles = plan.used_queries * plan.head * params.paged_query_cycles
  if plan.decodes then
    return plan.keys * plan.head * params.paged_key_cycles, params.paged_decode_cycles + query_cycles
  end
  local flops_per_cycle = peak * params.paged_share / (card.multiprocessors * card.ghz)
  local score_cycles = PRODUCTS * hardware.FLOPS_PER_MAC * plan.head / flops_per_cycle + params.paged_score_cycles
  return plan.queries * plan.keys * score_cycles, params.paged_prefill_cycles + query_cycles
end

---@param card cuda.Card
---@param plan cuda.PagedPlan
---@param dtype string of 16 bits
---@return cuda.Kernel
function paged.attend(card, plan, dtype)
  local peak = card:units(dtype).peak
  local step_cycles, tile_cycles = cycles_of(card, plan, peak)
  local waves = plan.tiles * plan.parts / card.multiprocessors
  local busiest = waves * (plan.mean_steps / plan.parts * step_cycles + tile_cycles)
  local longest = plan.steps / plan.parts * step_cycles + tile_cycles
  -- Causal tiles differ in length, so the multiprocessors do not finish together.
  local tail = card.params.paged_tail * (plan.steps - plan.mean_steps) * step_cycles * max(0, min(1, waves - 1))
  return {
    name = plan.library.name,
    compute_ns = (max(busiest, longest) + tail) / card.ghz,
    stall_ns = 0,
    overhead_ns = card:start_ns(0),
    dtype = dtype,
  }
end

---Joins the results of the parts.
---@param card cuda.Card
---@param plan cuda.PagedPlan
---@return cuda.Kernel
function paged.combine(card, plan)
  local params = card.params
  local cycles = params.paged_combine_cycles + plan.parts * plan.head * params.paged_part_cycles
  return { name = "combine parts", compute_ns = cycles / card.ghz, stall_ns = 0, overhead_ns = 0 }
end

---Writes the new tokens' keys and values into their pages, with a block for each token.
---@param card cuda.Card
---@param attention cuda.Attention
---@return cuda.Kernel
function paged.append(card, attention)
  local elements = 1.0 * attention.kv_heads * attention.head_size
  return grid(card, {
    name = "append to cache",
    blocks = 1.0 * attention.batch * attention.q_length,
    threads = min(elements, APPEND_THREADS),
    instructions = 0,
    loads = card.params.append_loads * ceil(elements / (APPEND_THREADS * APPEND_ELEMENTS)),
    misses = 1,
  })
end

return paged
