-- The fused attention kernels. A block takes a tile of queries and steps through the keys; a causal mask lets it skip
-- the steps past its own diagonal. Tile sizes are those in the kernels' names.
local rows = require("cuda.rows")
local ceil, max, min = math.ceil, math.max, math.min

local TILE = 128 -- queries and keys, in cuDNN's kernels
local LEAST_DECODE_STEPS = 4 -- for one block, before the keys are split among several

local flash = { MASK_ALIGNMENT = 8 } -- elements

---@param g table
---@return number
local function padded_head(g)
  return max(64, rows.power_above(max(g.head_size, g.value_size)))
end

---@param gpu gpu.Card
---@param g table
---@param queries integer in a tile
---@return number tiles of the busiest multiprocessor
local function tiles_each(gpu, g, queries)
  return ceil(1.0 * g.batch * g.heads * ceil(g.q_length / queries) / gpu.multiprocessors)
end

---cuDNN's kernel for 16-bit operands.
---@param gpu gpu.Card
---@param g table
---@param dtype string
---@return gpu.Kernel
function flash.half(gpu, g, dtype)
  local p, head, steps = gpu.params, padded_head(g), ceil(g.kv_length / TILE)
  local _, _, peak = gpu:units(dtype)
  local mask = not g.mask and 1 or g.kv_length % flash.MASK_ALIGNMENT == 0 and p.flash_mask or p.flash_ragged_mask
  local step = 4 * TILE * TILE * head * gpu.multiprocessors / peak + mask * p.flash_step_cycles / gpu.ghz
  local ends = (p.flash_tile_cycles + head * p.flash_head_cycles) / gpu.ghz
  local usual = g.causal and max((steps + 1) / 2, steps - (g.q_length / TILE) / 2) or steps
  return {
    busy_ns = max(tiles_each(gpu, g, TILE) * (min(usual, steps) * step + ends), steps * step + ends),
    stall_ns = p.flash_stall_ns,
    fixed_ns = p.flash_start_cycles / gpu.ghz,
    dtype = dtype,
  }
end

---cuDNN's kernel for one query: a block streams the keys and values of one head, or a part of them.
---@param gpu gpu.Card
---@param g table
---@param dtype string
---@return gpu.Kernel
function flash.decode(gpu, g, dtype)
  local p, heads, steps = gpu.params, max(1, g.batch * g.kv_heads), g.kv_length / TILE
  local parts = max(1, min(gpu.multiprocessors // heads, steps / LEAST_DECODE_STEPS))
  local cycles = ceil(heads * parts / gpu.multiprocessors) * steps / parts * padded_head(g) * p.decode_step_cycles
  return {
    busy_ns = cycles / gpu.ghz, stall_ns = p.flash_stall_ns, fixed_ns = gpu:start_ns(p.decode_start_cycles),
    dtype = dtype,
  }
end

---The memory-efficient kernel, which makes a float32 product of three TF32 ones where there are units for them.
---@param gpu gpu.Card
---@param g table
---@return gpu.Kernel
function flash.float32(gpu, g)
  local p, head = gpu.params, max(g.head_size, g.value_size)
  local unit, dtype, peak = gpu:units("tf32")
  local queries, keys = head > 128 and 32 or 64, head > 64 and 128 or 64
  local depth = 32 * ceil(g.head_size / 32) + keys * ceil(g.value_size / keys)
  local rate = (unit == "matrix" and peak / 3 * p.efficient_share or peak * p.vector_share) / gpu.multiprocessors
  local score = 2 * depth / rate + p.efficient_score_cycles * (g.mask and p.efficient_mask or 1) / gpu.ghz
  local step, ends = queries * keys * score * (head > 128 and p.efficient_spill or 1), p.efficient_tile_cycles / gpu.ghz
  local steps = (2 * ceil(g.kv_length / keys) + g.kv_length / keys) / 3 -- a last, partial step skips some of its work
  local usual = g.causal and min(steps, (g.kv_length + queries) / 2 / keys + 0.4) or steps
  local alone = (steps * step + ends) * (head > 64 and 1 or p.efficient_alone)
  return {
    busy_ns = max(tiles_each(gpu, g, queries) * (usual * step + ends), alone),
    stall_ns = steps * p.efficient_stall_ns,
    dtype = dtype,
  }
end

return flash
