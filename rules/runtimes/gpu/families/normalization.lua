-- Normalisations. The block sizes are those of PyTorch's Normalization.cuh, layer_norm_kernel.cu and
-- group_norm_kernel.cu.
local card = require("cuda.card")
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local rows = require("cuda.rows")
local strides = require("runtimes.gpu.strides")
local ceil, max, min = math.ceil, math.max, math.min
local WARP = hardware.WARP

local rules = require("opcost.rules").new {}

local MOST_THREADS = 512
local ROW_THREADS, ROW_VECTOR = 128, 4

---Stored statistics: a block to each channel of each image. 16-bit ones first prepare the statistics in float32.
---@param op opcost.Op
---@param work opcost.Work
---@param gpu gpu.Card
---@param bytes number
---@return gpu.Kernel
local function batch(op, work, gpu, bytes)
  local p, g = gpu.params, work.geometry
  if bytes < 4 then
    launch.also(work, gpu, launch.pass(loops.cast(gpu, g.reduced), 0, 0))
    launch.also(work, gpu, launch.pass(loops.vectorized(gpu, g.reduced, 1), 0, 0))
  end
  work.layout = strides.follow_channels(op)
  if g.inner == 1 or strides.channels_last(op, g) then
    local each = min(16, ceil(g.elements / MOST_THREADS))
    return grid(gpu, {
      blocks = g.elements / (MOST_THREADS * max(each, 1)), threads = MOST_THREADS,
      instructions = each * p.batch_norm_instructions, loads = 0.75 * each,
    })
  end
  local width = min(MOST_THREADS, max(WARP, rows.power_above(g.inner // 4), min(2 * WARP, rows.power_above(g.inner))))
  local images, each = bytes < 4 and max(1, 2 * WARP / width) or 1, ceil(g.inner / width)
  return grid(gpu, {
    blocks = g.reduced * ceil(g.outer / images), threads = width * images, loads = each + 1,
    instructions = (bytes < 4 and p.batch_norm_half_instructions or p.batch_norm_instructions) * (each + 1),
  })
end

---One block finds a row's mean and variance, and then reads the row again to write it.
---@param op opcost.Op
---@param work opcost.Work
---@param gpu gpu.Card
---@param bytes number
---@return gpu.Kernel
local function in_one_kernel(op, work, gpu, bytes)
  local p, g = gpu.params, work.geometry
  local count, filled = g.outer * g.inner, g.reduced / (ROW_THREADS * ROW_VECTOR)
  local each, room = ceil(filled), gpu.multiprocessors * gpu.resident_threads / ROW_THREADS
  work.read = { op.inputs[1].bytes * (1 + gpu:evicted(2 * min(count, room) * g.reduced * bytes)) }
  return grid(gpu, {
    blocks = count, threads = ROW_THREADS, occupancy = bytes < 4 and 1 or 0.75,
    instructions = p.layer_norm_thread_instructions * (1 + min(filled, 1)) + each * p.layer_norm_instructions,
    loads = 2 * each + p.layer_norm_sum_loads,
    misses = count < room and 2 * each or each, -- the first wave also fetches the scale and the shift
  })
end

---One kernel finds the moments of each row, and a strided loop applies them.
---@param op opcost.Op
---@param work opcost.Work
---@param gpu gpu.Card
---@param bytes number
---@return gpu.Kernel
local function in_two_kernels(op, work, gpu, bytes)
  local p, g, size = gpu.params, work.geometry, op.inputs[1].bytes
  local count, length = g.outer * g.inner, g.reduced
  if g.kind == "batch_training" then count, length = length, count end
  local apply = loops.strided(gpu, { elements = g.elements, bytes = bytes, operands = 2 })
  local threads = MOST_THREADS
  if g.kind == "layer" then
    local each = ceil(length / 256)
    apply = grid(gpu, { blocks = count, threads = 256, instructions = each * p.moments_instructions, loads = each })
  else
    threads = length < MOST_THREADS and WARP or threads
    launch.small(work, gpu, 1) -- folds the moments into the scale and the shift
  end
  launch.also(work, gpu, launch.pass(apply, size, size))
  work.written = 0
  local each = ceil(length / threads)
  return grid(gpu, {
    blocks = count, threads = threads, loads = each,
    misses = g.kind == "layer" and count < gpu.multiprocessors and 2 * each or each, -- with the scale and the shift
    instructions = p.block_sum_instructions + each * p.moments_instructions,
  })
end

local ALONG_ROWS = { layer = true, rms = true }

rules:family("normalization", function(op, work, ctx)
  local gpu, g, bytes = card.of(op, ctx), work.geometry, card.element_bytes(op)
  if g.kind == "batch" then return launch.main(work, gpu, batch(op, work, gpu, bytes)) end
  loops.make_contiguous(work, gpu, op:input(1))
  local kernels = ALONG_ROWS[g.kind] and g.reduced % ROW_VECTOR == 0 and in_one_kernel or in_two_kernels
  return launch.main(work, gpu, kernels(op, work, gpu, bytes))
end)

-- A group normalisation before it had an op: an instance normalisation of the groups, then a scale and a shift.
rules:fuse({ "InstanceNormalization", "Reshape", "Mul", "Add" }, function(ops)
  return ops[3].inputs[2].weight and ops[4].inputs[2].weight
end)

return rules
