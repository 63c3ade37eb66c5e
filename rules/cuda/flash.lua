-- The fused attention kernels. A block takes a tile of queries and steps through the keys; a causal mask lets it skip
-- the steps past its own diagonal.
local hardware = require("cuda.hardware")
local sizes = require("cuda.sizes")
local ceil, max, min = math.ceil, math.max, math.min
local FLOPS_PER_MAC = hardware.FLOPS_PER_MAC

local PRODUCTS = 2 -- queries by keys, and scores by values
local TF32_PER_FLOAT32 = 3 -- products on the matrix units that together have float32's precision

-- Elements, read from the names of the measured kernels. First cuDNN's.
local TILE = 128 -- queries, and keys
local LEAST_HEAD = 64 -- smaller heads are padded to this
-- FlashAttention 2's, from its flash_fwd_launch_template.h: heads above NARROW_HEAD step through fewer keys.
local NARROW_HEAD = 64
local WIDE_HEAD_KEYS = 64
-- The memory-efficient kernel has one variant for each range of head sizes.
local SMALL_HEADS = { most = 64, queries = 64, keys = 64 }
local MEDIUM_HEADS = { most = 128, queries = 64, keys = 128 }
local LARGE_HEADS = { queries = 32, keys = 128 } -- their results do not fit the registers
local HEAD_STEP = 32 -- both walk along a head in multiples of this

-- The most that Ampere's matrix instructions reach on any later card, for one multiprocessor: 62% of Hopper's peak.
local AMPERE_INSTRUCTION_FLOPS_PER_CYCLE = 2560

-- Chosen to match the measured times.
local LEAST_DECODE_STEPS = 4 -- for one block, before the keys are split among several
local SKIPPED_PADDING = 1 / 3 -- the share of a last, partial step's padding that takes no time
local DIAGONAL_STEPS = 0.4 -- what the partly masked step adds to a causal tile

local flash = { MASK_ALIGNMENT = 8 } -- elements of a mask's row; PyTorch's attention.cpp

---@class cuda.Attention
---@field batch number
---@field heads number
---@field kv_heads number
---@field q_length number
---@field kv_length number
---@field head_size number
---@field value_size number
---@field causal boolean
---@field window number? under a sliding window, every query has `kv_length` keys
---@field mask boolean

---@param attention cuda.Attention
---@return number
local function padded_head(attention)
  return max(LEAST_HEAD, sizes.power_above(max(attention.head_size, attention.value_size)))
end

---@param card cuda.Card
---@param attention cuda.Attention
---@param queries integer in a tile
---@return number tiles of the busiest multiprocessor
local function tiles_each(card, attention, queries)
  local tiles = 1.0 * attention.batch * attention.heads * ceil(attention.q_length / queries)
  return ceil(tiles / card.multiprocessors)
end

---@param card cuda.Card
---@param attention cuda.Attention
---@return number factor by which a mask slows the 16-bit softmax
local function mask_factor(card, attention)
  if not attention.mask then return 1 end
  if attention.kv_length % flash.MASK_ALIGNMENT == 0 then return card.params.flash_mask end
  return card.params.flash_ragged_mask
end

---The time of the multiprocessor with the most tiles, or of the tile with the most steps.
---@param card cuda.Card
---@param attention cuda.Attention
---@param keys integer in a step, by TILE queries
---@param step_ns number
---@param tile_overhead_ns number
---@return number ns
local function tiles_ns(card, attention, keys, step_ns, tile_overhead_ns)
  local steps = ceil(attention.kv_length / keys)
  local mean_steps = steps
  if attention.causal and not attention.window then
    local triangle = (steps + TILE / keys) / 2
    local trapezoid = steps - attention.q_length / keys / 2 -- where there are more keys than queries
    mean_steps = min(steps, max(triangle, trapezoid))
  end
  local busiest_ns = tiles_each(card, attention, TILE) * (mean_steps * step_ns + tile_overhead_ns)
  local longest_tile_ns = steps * step_ns + tile_overhead_ns
  return max(busiest_ns, longest_tile_ns)
end

---cuDNN's kernel for 16-bit operands.
---@param card cuda.Card
---@param attention cuda.Attention
---@param dtype string
---@return cuda.Kernel
function flash.half(card, attention, dtype)
  local params = card.params
  local head = padded_head(attention)
  local peak = card:units(dtype).peak
  local products_ns = PRODUCTS * FLOPS_PER_MAC * TILE * TILE * head * card.multiprocessors / peak
  local softmax_ns = mask_factor(card, attention) * params.flash_step_cycles / card.ghz
  local step_ns = products_ns + softmax_ns
  local tile_overhead_ns = (params.flash_tile_cycles + head * params.flash_head_cycles) / card.ghz
  return {
    name = "flash attention",
    compute_ns = tiles_ns(card, attention, TILE, step_ns, tile_overhead_ns),
    stall_ns = params.flash_stall_ns,
    overhead_ns = params.flash_start_cycles / card.ghz,
    dtype = dtype,
  }
end

---@param card cuda.Card
---@param dtype string of 16 bits
---@return number rate FLOPs a nanosecond on one multiprocessor, for a kernel that was written for Ampere
local function ampere_rate(card, dtype)
  local peak = card:units(dtype).peak
  return min(peak / card.multiprocessors, AMPERE_INSTRUCTION_FLOPS_PER_CYCLE * card.ghz)
end

---FlashAttention 2, which takes 16-bit operands and no mask.
---@param card cuda.Card
---@param attention cuda.Attention
---@param dtype string
---@return cuda.Kernel
function flash.second(card, attention, dtype)
  local params = card.params
  local head = sizes.round_up(attention.head_size, HEAD_STEP)
  local keys = head <= NARROW_HEAD and TILE or WIDE_HEAD_KEYS
  local products_ns = PRODUCTS * FLOPS_PER_MAC * head / (ampere_rate(card, dtype) * params.flash2_share)
  local step_ns = TILE * keys * (products_ns + params.flash2_score_cycles / card.ghz)
  return {
    name = "FlashAttention 2",
    compute_ns = tiles_ns(card, attention, keys, step_ns, params.flash2_tile_cycles / card.ghz),
    stall_ns = params.flash_stall_ns,
    overhead_ns = card:start_ns(params.small_kernel_cycles),
    dtype = dtype,
  }
end

---The kernel for one query: a block streams the keys and values of one head, or a part of them.
---@param card cuda.Card
---@param attention cuda.Attention
---@param dtype string
---@return cuda.Kernel
function flash.decode(card, attention, dtype)
  local params = card.params
  local heads = max(1, attention.batch * attention.kv_heads)
  local steps = attention.kv_length / TILE
  local parts = max(1, min(card.multiprocessors // heads, steps / LEAST_DECODE_STEPS))
  local waves = ceil(heads * parts / card.multiprocessors)
  local cycles = waves * steps / parts * padded_head(attention) * params.decode_step_cycles
  return {
    name = "decoding attention",
    compute_ns = cycles / card.ghz,
    stall_ns = params.flash_stall_ns,
    overhead_ns = card:start_ns(params.decode_start_cycles),
    dtype = dtype,
  }
end

---@param attention cuda.Attention
---@return { queries: integer, keys: integer }
local function efficient_variant(attention)
  local head = max(attention.head_size, attention.value_size)
  if head <= SMALL_HEADS.most then return SMALL_HEADS end
  if head <= MEDIUM_HEADS.most then return MEDIUM_HEADS end
  return LARGE_HEADS
end

---@param card cuda.Card
---@param dtype string of the operands
---@return number rate the memory-efficient kernel's FLOPs a nanosecond, on one multiprocessor
---@return number softmax_cycles for one score
---@return string dtype of its products
local function efficient_rates(card, dtype)
  local params = card.params
  if dtype ~= "float32" then return ampere_rate(card, dtype), params.efficient_half_score_cycles, dtype end
  local units = card:units("tf32")
  local rate = units.peak / TF32_PER_FLOAT32 * params.efficient_share
  if units.unit == "vector" then rate = units.peak * params.vector_share end
  return rate / card.multiprocessors, params.efficient_score_cycles, units.dtype
end

---The memory-efficient kernel, which takes float32 operands too.
---@param card cuda.Card
---@param attention cuda.Attention
---@param operand_dtype string
---@return cuda.Kernel
function flash.efficient(card, attention, operand_dtype)
  local params = card.params
  local variant = efficient_variant(attention)
  local queries, keys = variant.queries, variant.keys
  local rate, softmax_cycles, dtype = efficient_rates(card, operand_dtype)

  local score_macs = sizes.round_up(attention.head_size, HEAD_STEP) + sizes.round_up(attention.value_size, keys)
  if attention.mask then softmax_cycles = softmax_cycles * params.efficient_mask end
  local step_ns = queries * keys * (FLOPS_PER_MAC * score_macs / rate + softmax_cycles / card.ghz)
  if variant == LARGE_HEADS then step_ns = step_ns * params.efficient_spill end
  local tile_overhead_ns = params.efficient_tile_cycles / card.ghz

  local exact_steps = attention.kv_length / keys
  local steps = ceil(exact_steps) - SKIPPED_PADDING * (ceil(exact_steps) - exact_steps)
  local mean_steps = steps
  if attention.causal and not attention.window then
    mean_steps = min(steps, (attention.kv_length + queries) / 2 / keys + DIAGONAL_STEPS)
  end

  local busiest_ns = tiles_each(card, attention, queries) * (mean_steps * step_ns + tile_overhead_ns)
  local longest_tile_ns = steps * step_ns + tile_overhead_ns
  if variant == SMALL_HEADS then longest_tile_ns = longest_tile_ns * params.efficient_alone end
  return {
    name = "memory-efficient attention",
    compute_ns = max(busiest_ns, longest_tile_ns),
    stall_ns = steps * params.flash_stall_ns,
    overhead_ns = 0,
    dtype = dtype,
  }
end

return flash
