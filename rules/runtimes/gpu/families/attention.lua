-- Scaled dot-product attention, by the back end that PyTorch would choose.
local Call = require("runtimes.gpu.call")
local cublas = require("cuda.cublas")
local flash = require("cuda.flash")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")
local unfused = require("runtimes.gpu.unfused_attention")
local FLOAT32 = require("cuda.hardware").FLOAT32

local rules = require("opcost.rules").new {}

local TOKENS_BEFORE_HEADS = { 1, 3, 2, 4 } -- an order of [batch, heads, tokens, size]
local MASK_CONSTANTS = 2 -- zero and minus infinity, each made by a kernel of its own

---The fused kernels need the mask's rows adjacent, and only the 16-bit ones take grouped heads.
---@param call gpu.Call
---@return boolean
local function runs_fused(call)
  local geometry, mask, bytes = call.geometry, call.operands.mask, call:element_bytes()
  if bytes > FLOAT32 then return false end
  if bytes == FLOAT32 and geometry.kv_heads ~= geometry.heads then return false end
  if not (mask and strides.is_strided(mask)) then return true end
  local list = strides.of(mask)
  return list[#list] == 1
end

---A boolean mask becomes an additive one, and the float32 kernel has its rows padded.
---@param call gpu.Call
---@param mask opcost.Tensor
local function prepare_mask(call, mask)
  local card, bytes = call.card, call:element_bytes()
  local new_bytes = mask.elements * bytes
  local loop = loops.strided(card, { elements = mask.elements, element_bytes = bytes })
  if mask.dtype == "bool" then
    call:before(kernels.small(card, "mask constant"), MASK_CONSTANTS)
    call:before(kernels.moving(loop, "convert mask", mask.bytes, new_bytes))
  end
  if bytes == FLOAT32 and call.geometry.kv_length % flash.MASK_ALIGNMENT ~= 0 then
    call:before(kernels.moving(loops.vectorized(card, mask.elements, 0), "fill padded mask", 0, new_bytes))
    call:before(kernels.moving(loop, "copy mask", mask.bytes, new_bytes))
  end
end

---@param call gpu.Call
---@return cuda.Kernel
local function fused_kernel(call)
  local card, geometry = call.card, call.geometry
  if call:element_bytes() == FLOAT32 then return flash.float32(card, geometry) end
  local dtype = call:product_dtype(false)
  if geometry.q_length == 1 then return flash.decode(card, geometry, dtype) end
  return flash.half(card, geometry, dtype)
end

---@param call gpu.Call
local function start_fused(call)
  if call.operands.mask then prepare_mask(call, call.operands.mask) end
  call:main(fused_kernel(call))
  -- The kernels write a token's heads side by side, which is what the next layer reads.
  local result = call.result
  if result and result.rank == #TOKENS_BEFORE_HEADS then
    call.work.layout = { strides.dense_layout(result, TOKENS_BEFORE_HEADS) }
  end
end

rules:family("attention", Call.rule(function(call)
  local projection_macs = call.geometry.projection_macs
  if projection_macs > 0 then call:before(cublas.of_macs(call.card, projection_macs, call:product_dtype(false))) end
  if runs_fused(call) then
    start_fused(call)
  else
    unfused.start(call)
  end
end))

return rules
