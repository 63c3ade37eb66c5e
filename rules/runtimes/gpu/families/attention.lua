-- Scaled dot-product attention, by the back end that PyTorch would choose.
local Call = require("runtimes.gpu.call")
local backend = require("runtimes.gpu.attention_backend")
local cublas = require("cuda.cublas")
local flash = require("cuda.flash")
local hardware = require("cuda.hardware")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")
local unfused = require("runtimes.gpu.unfused_attention")
local views = require("runtimes.gpu.views")

local rules = require("opcost.rules").new {}

rules:param("strided_masks", 0, {
  min = 0,
  max = 1,
  switch = true,
  description = "1 if attention's transposed masks and operands were not made contiguous, where the file does not say",
})

local ASSUMED_COPY = "attention's transposed mask or operand is assumed contiguous; if not, --set strided_masks=1"
local ROLES = { "query", "key", "value" }
local TOKENS_BEFORE_HEADS = { 1, 3, 2, 4 } -- an order of [batch, heads, tokens, size]
local MASK_CONSTANTS = 2 -- zero and minus infinity, each made by a kernel of its own

---How the elements of an operand's last dim lie in memory.
---@alias gpu.Rows
---| "adjacent"
---| "strided"
---| "copied" the graph leaves them strided, but the file records no strides, and is taken to have dropped a copy

---@param call gpu.Call
---@param tensor opcost.Tensor?
---@return gpu.Rows
local function rows_of(call, tensor)
  if not (tensor and strides.is_strided(tensor)) then return "adjacent" end
  local list, dims = strides.of(tensor)
  if dims[#dims] == 1 or list[#list] == 1 then return "adjacent" end
  if tensor.strides or call.ctx.params.strided_masks ~= 0 then return "strided" end
  return "copied"
end

---A boolean mask that is repeated along the keys tells no key from another. transformers makes one only while it is
---traced, and passes none when it runs.
---@param call gpu.Call
---@return boolean
local function is_masked(call)
  local mask = call.operands.mask
  if not (mask and mask.dtype == "bool" and strides.is_strided(mask)) then return call.geometry.mask end
  local list, dims = strides.of(mask)
  return list[#list] ~= 0 or dims[#dims] == 1
end

---The copy is made before the mask is repeated for the batch.
---@param call gpu.Call
local function copy_mask(call)
  local geometry, mask = call.geometry, call.operands.mask
  local elements = math.min(mask.elements, 1.0 * geometry.heads * geometry.q_length * geometry.kv_length)
  local loop = loops.strided(call.card, { elements = elements, element_bytes = mask.bits / 8 })
  local bytes = elements * mask.bits / 8
  call:before(kernels.moving(loop, "contiguous mask", bytes, bytes))
end

---Starts the copies that the file is taken to have dropped.
---@param call gpu.Call
---@param mask_rows gpu.Rows
---@return boolean adjacent whether no operand's last dim is left strided
local function make_rows_adjacent(call, mask_rows)
  local adjacent = mask_rows ~= "strided"
  if mask_rows == "copied" then
    copy_mask(call)
    call.work.uncalibrated = ASSUMED_COPY
  end
  for _, role in ipairs(ROLES) do
    local rows = rows_of(call, call.operands[role])
    if rows == "strided" then adjacent = false end
    if rows == "copied" then
      views.make_contiguous(call, call.operands[role])
      call.work.uncalibrated = ASSUMED_COPY
    end
  end
  return adjacent
end

---A boolean mask becomes an additive one, and the memory-efficient kernel has its rows padded.
---@param call gpu.Call
---@param mask opcost.Tensor
---@param needs_alignment boolean
local function prepare_mask(call, mask, needs_alignment)
  local card, bytes = call.card, call:element_bytes()
  local new_bytes = mask.elements * bytes
  local loop = loops.strided(card, { elements = mask.elements, element_bytes = bytes })
  if mask.dtype == "bool" then
    call:before(kernels.small(card, "mask constant"), MASK_CONSTANTS)
    call:before(kernels.moving(loop, "convert mask", mask.bytes, new_bytes))
  end
  if needs_alignment and call.geometry.kv_length % flash.MASK_ALIGNMENT ~= 0 then
    call:before(kernels.moving(loops.vectorized(card, mask.elements, 0), "fill padded mask", 0, new_bytes))
    call:before(kernels.moving(loop, "copy mask", mask.bytes, new_bytes))
  end
end

---FlashAttention takes a head of any size, once it is padded to whole wide loads.
---@param call gpu.Call
local function pad_heads(call)
  local card, geometry = call.card, call.geometry
  if geometry.head_size * hardware.FLOAT16 % hardware.WIDE_LOAD == 0 then return end
  for _, role in ipairs(ROLES) do
    local tensor = call.operands[role] or call.operands.query
    local copy = loops.strided(card, { elements = tensor.elements, element_bytes = hardware.FLOAT16 })
    call:before(kernels.moving(loops.vectorized(card, tensor.elements, 0), "fill padded " .. role, 0, tensor.bytes))
    call:before(kernels.moving(copy, "copy " .. role, tensor.bytes, tensor.bytes))
  end
end

---Around its main kernel, the gradient sums each query's result by its gradient and clears a float32 gradient of the
---queries, which all blocks add to. That is narrowed at the end.
---@param call gpu.Call
local function add_gradient_kernels(call)
  local geometry = call.geometry
  local elements = 1.0 * geometry.batch * geometry.heads * geometry.q_length * geometry.head_size
  local bytes, wide_bytes = elements * call:element_bytes(), elements * hardware.FLOAT32
  local loop = loops.vectorized(call.card, elements, 1)
  call:before(kernels.moving(loop, "prepare gradient", 2 * bytes, wide_bytes))
  call:after(kernels.moving(loop, "narrow gradient", wide_bytes, bytes))
  call:scratch(wide_bytes)
end

---@param call gpu.Call
---@param attention cuda.Attention
---@param name string of the back end
local function start_fused(call, attention, name)
  if call.geometry.gradient then add_gradient_kernels(call) end
  local mask = call.operands.mask
  if attention.mask and mask then prepare_mask(call, mask, name == "efficient") end
  if name == "flash" then pad_heads(call) end
  call:main(backend.kernel(call, attention, name))
  -- The kernels write a token's heads side by side, which is what the next layer reads.
  local result = call.result
  if result and result.rank == #TOKENS_BEFORE_HEADS then
    call.work.layout = { strides.dense_layout(result, TOKENS_BEFORE_HEADS) }
  end
end

rules:family("attention", Call.rule(function(call)
  local projection_macs = call.geometry.projection_macs
  if projection_macs > 0 then call:before(cublas.of_macs(call.card, projection_macs, call:product_dtype(false))) end

  local attention = setmetatable({ mask = is_masked(call) }, { __index = call.geometry })
  local mask = attention.mask and call.operands.mask or nil
  local mask_rows = rows_of(call, mask)
  if not make_rows_adjacent(call, mask_rows) then
    local strided_mask = mask_rows == "strided" and mask or nil
    return unfused.start(call, attention, strided_mask)
  end

  local name = backend.choose(call, attention.mask)
  if name == "unfused" then return unfused.start(call, attention) end
  start_fused(call, attention, name)
end))

return rules
