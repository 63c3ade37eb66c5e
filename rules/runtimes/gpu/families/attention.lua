-- Scaled dot-product attention, by the back end that PyTorch would choose.
local card = require("cuda.card")
local flash = require("cuda.flash")
local gemm = require("cuda.gemm")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local rows = require("cuda.rows")
local strides = require("runtimes.gpu.strides")

local rules = require("opcost.rules").new {}

local FLOAT = 4 -- bytes

---@param op opcost.Op
---@param g table
---@return opcost.Tensor?
local function mask_of(op, g)
  return g.mask and op.domain == "" and op:input(4) or nil
end

---The fused kernels need the mask's rows adjacent, and only the 16-bit ones take grouped heads.
---@param g table
---@param bytes number
---@param mask opcost.Tensor?
---@return boolean
local function runs_fused(g, bytes, mask)
  if bytes > FLOAT or bytes == FLOAT and g.kv_heads ~= g.heads then return false end
  if not (mask and mask.layout) then return true end
  local list = strides.of(mask)
  return list[#list] == 1
end

---A boolean mask becomes an additive one, and the float32 kernel has its rows padded.
---@param work opcost.Work
---@param gpu gpu.Card
---@param mask opcost.Tensor
---@param bytes number
local function prepare_mask(work, gpu, mask, bytes)
  local size = mask.elements * bytes
  local pass = launch.pass(loops.strided(gpu, { elements = mask.elements, bytes = bytes }), mask.bytes, size)
  if mask.dtype == "bool" then
    launch.small(work, gpu, 2)
    launch.also(work, gpu, pass)
  end
  if bytes == FLOAT and work.geometry.kv_length % flash.MASK_ALIGNMENT ~= 0 then
    launch.also(work, gpu, launch.pass(loops.vectorized(gpu, mask.elements, 0), 0, size))
    launch.also(work, gpu, pass)
  end
end

---Before the unfused products, the operands become float32, are scaled, and are repeated or copied where need be.
---@param op opcost.Op
---@param work opcost.Work
---@param gpu gpu.Card
---@param bytes number
local function prepare_operands(op, work, gpu, bytes)
  local g = work.geometry
  for i = 1, 3 do
    local elements = 1.0 * g.batch * g.heads * (i == 1 and g.q_length or g.kv_length) * g.head_size
    local size, tensor = elements * FLOAT, op:input(i)
    local copy = loops.strided(gpu, { elements = elements, bytes = FLOAT })
    if bytes < FLOAT then launch.also(work, gpu, launch.pass(copy, elements * bytes, size)) end
    if i > 1 and g.kv_heads ~= g.heads then
      launch.also(work, gpu, launch.pass(copy, size * g.kv_heads / math.max(g.heads, 1), size))
    elseif g.batch > 1 and tensor and tensor.layout then
      launch.also(work, gpu, launch.pass(copy, size, size))
    end
    if i < 3 then launch.also(work, gpu, launch.pass(loops.vectorized(gpu, elements, 1), size, size)) end
    launch.scratch(work, size)
  end
end

---Between the unfused products, the scores are masked and go through a softmax that guards against empty rows.
---@param work opcost.Work
---@param gpu gpu.Card
---@param mask opcost.Tensor?
---@param bytes number
local function pass_over_scores(work, gpu, mask, bytes)
  local g = work.geometry
  local lines = { outer = 1.0 * g.batch * g.heads * g.q_length, reduced = g.kv_length, inner = 1, bytes = FLOAT }
  local scores = lines.outer * g.kv_length
  local size, loop = scores * FLOAT, { elements = scores, bytes = FLOAT, operands = 2 }
  if g.causal then launch.small(work, gpu, 5) end -- they build its triangle
  if g.causal or g.mask then
    local add = loops.strided(gpu, loop)
    if mask and mask.layout then
      local view = loops.view(mask)
      view.repeats = scores / math.max(mask.elements, 1)
      loops.across(add, gpu, view)
    end
    launch.also(work, gpu, launch.pass(add, size, size))
  end
  launch.also(work, gpu, launch.pass(rows.softmax(gpu, lines), size, size))
  launch.also(work, gpu, launch.pass(loops.vectorized(gpu, scores, 1), size, scores))
  lines.weight = 1
  launch.also(work, gpu, launch.pass(rows.reduce(gpu, lines), scores, 0))
  launch.small(work, gpu, 1)
  launch.also(work, gpu, launch.pass(loops.strided(gpu, loop), size, size))
  if bytes < FLOAT then
    launch.also(work, gpu, launch.pass(loops.vectorized(gpu, scores, 1), size, scores * bytes))
    launch.small(work, gpu, 1)
  end
  launch.scratch(work, 2 * size + scores)
end

---The two products of the unfused back end, as one kernel's time.
---@param work opcost.Work
---@param gpu gpu.Card
---@param bytes number
---@return gpu.Kernel
local function unfused_products(work, gpu, bytes)
  local g, total, kernel = work.geometry, 0, nil
  local batch, size = 1.0 * g.batch * g.heads, math.max(bytes, FLOAT)
  for _, sides in ipairs { { g.kv_length, g.head_size }, { g.value_size, g.kv_length } } do
    local m, n, k = g.q_length, sides[1], sides[2]
    kernel = gemm.kernel(gpu, {
      batch = batch, m = m, n = n, k = k, dtype = size > FLOAT and "float64" or "float32", bytes = size,
      reads = gemm.alignment(k, size), writes = gemm.alignment(n, size),
    })
    total = total + launch.time(gpu, launch.pass(kernel, batch * (m + n) * k * size, batch * m * n * size))
  end
  work.launches = (work.launches or 1) + 1
  kernel.busy_ns, kernel.stall_ns, kernel.fixed_ns = total, 0, 0
  return kernel
end

---The fused kernels write a token's heads side by side, which is what the next layer reads.
---@param result opcost.Tensor
---@return string?
local function heads_adjacent(result)
  if result.rank ~= 4 then return nil end
  local dims = result:dims()
  return strides.layout(dims, strides.dense(dims, { 1, 3, 2, 4 }))
end

rules:family("attention", function(op, work, ctx)
  local gpu, g, bytes = card.of(op, ctx), work.geometry, card.element_bytes(op)
  local mask = mask_of(op, g)
  local kernel
  if runs_fused(g, bytes, mask) then
    if mask then prepare_mask(work, gpu, mask, bytes) end
    kernel = (bytes == FLOAT and flash.float32 or g.q_length == 1 and flash.decode or flash.half)(gpu, g, work.dtype)
    work.layout = op.domain == "" and { heads_adjacent(op.outputs[1]) } or nil
  else
    prepare_operands(op, work, gpu, bytes)
    pass_over_scores(work, gpu, mask, bytes)
    kernel = unfused_products(work, gpu, bytes)
  end
  if g.projection_macs > 0 then
    work.launches = (work.launches or 1) + 1
    local _, _, peak = gpu:units(work.dtype)
    kernel.busy_ns = kernel.busy_ns + 2 * g.projection_macs / (peak * gpu.params.vector_share)
  end
  return launch.main(work, gpu, kernel)
end)

return rules
