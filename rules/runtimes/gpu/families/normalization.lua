-- Normalisations: one kernel where the statistics are stored or the rows suit the fused kernel, and otherwise one that
-- finds the moments and one that applies them.
local Call = require("runtimes.gpu.call")
local images = require("runtimes.gpu.images")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local normalization = require("cuda.normalization")
local views = require("runtimes.gpu.views")
local FLOAT32 = require("cuda.hardware").FLOAT32

local rules = require("opcost.rules").new {}

local HAS_FUSED_KERNEL = { layer = true, rms = true }

---PyTorch's own kernel takes a batch normalisation whose weights have 16 bits, and first prepares its statistics in
---float32. cuDNN takes any other, as under autocast.
---@param call gpu.Call
local function with_stored_statistics(call)
  local card, geometry, element_bytes = call.card, call.geometry, call:element_bytes()
  local channels = geometry.reduced
  local weights = call.operands.weights
  local mixed = element_bytes < FLOAT32 and weights ~= nil and weights.dtype == "float32"
  if element_bytes < FLOAT32 and not mixed then
    call:before(kernels.moving(loops.cast(card, channels), "widen mean", 0, 0))
    call:before(kernels.moving(loops.vectorized(card, channels, 1), "invert deviation", 0, 0))
  end
  local format = images.format(call)
  images.keep_format(call, format)
  if geometry.inner == 1 or format.channels_last then
    call:main(normalization.batch_channels_last(card, geometry.elements))
    return
  end
  call:main(normalization.batch_planar(card, {
    images = geometry.outer,
    channels = channels,
    positions = geometry.inner,
    element_bytes = element_bytes,
    mixed = mixed,
  }))
end

---The runs of elements that each have statistics of their own.
---@param call gpu.Call
---@return { count: number, length: number, element_bytes: number }
local function rows_of(call)
  local geometry = call.geometry
  return { count = geometry.outer * geometry.inner, length = geometry.reduced, element_bytes = call:element_bytes() }
end

---A gradient reads the forward source as well as the result's gradient.
---@param call gpu.Call
---@return integer
local function full_operands(call)
  return call.geometry.kind == "gradient" and 2 or 1
end

---@param call gpu.Call
---@param passes number further ones over the operands, from main memory
local function read_again(call, passes)
  local source = call.operands.source
  call:read(source, (1 + passes * full_operands(call)) * source.bytes)
end

---@param call gpu.Call
local function in_one_kernel(call)
  local kernel, passes = normalization.fused(call.card, rows_of(call))
  call:main(kernel)
  read_again(call, passes - 1)
end

---@param call gpu.Call
---@param kind string
local function in_two_kernels(call, kind)
  local card, rows = call.card, rows_of(call)
  local apply
  if kind == "layer" then
    call:main(normalization.layer_moments(card, rows))
    apply = normalization.layer_apply(card, rows)
  else
    call:main(normalization.group_moments(card, rows))
    call:after(kernels.small(card, "fold scale and shift"))
    apply = loops.strided(card, { elements = call.geometry.elements, element_bytes = rows.element_bytes, operands = 2 })
  end
  local bytes = call.operands.source.bytes
  call:after(kernels.moving(apply, "normalize", full_operands(call) * bytes, bytes))
  call.work.written = 0 -- by the main kernel
end

---@param call gpu.Call
local function with_batch_statistics(call)
  local geometry, source = call.geometry, call.operands.source
  local format = images.format(call)
  images.make_dense(call, format, source)
  local kernel, passes = normalization.batch_training(call.card, {
    channels = geometry.reduced,
    elements = geometry.elements,
    element_bytes = call:element_bytes(),
    operands = full_operands(call),
    channels_last = geometry.inner == 1 or format.channels_last,
  })
  call:main(kernel)
  read_again(call, passes - 1)
  images.keep_format(call, format)
end

rules:family("normalization", Call.rule(function(call)
  local geometry = call.geometry
  local kind = geometry.of or geometry.kind -- a gradient's kernels are arranged like the forward ones
  if kind == "batch" then return with_stored_statistics(call) end
  if kind == "batch_training" then return with_batch_statistics(call) end
  views.make_contiguous(call, call.operands.source)
  if HAS_FUSED_KERNEL[kind] and geometry.reduced % normalization.FUSED_VECTOR == 0 then
    in_one_kernel(call)
  else
    in_two_kernels(call, kind)
  end
end))

return rules
