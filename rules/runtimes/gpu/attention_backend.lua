-- Which back end of scaled_dot_product_attention PyTorch 2.11 runs: the first that takes the operands. The conditions
-- are those of its sdp_utils.cpp.
local flash = require("cuda.flash")
local hardware = require("cuda.hardware")

local RANK = 4 -- [batch, heads, tokens, size]
local LARGEST_HEAD = 256 -- elements, for cuDNN and FlashAttention

---What every fused kernel needs.
---@param call gpu.Call
---@return boolean
local function can_fuse(call)
  if (call.geometry.rank or RANK) ~= RANK or call:element_bytes() > hardware.FLOAT32 then return false end
  return call.work.dtype ~= "bfloat16" or call.card.capability >= hardware.AMPERE
end

---Whether a head is a whole number of wide loads.
---@param call gpu.Call
---@return boolean
local function has_aligned_heads(call)
  local geometry, bytes = call.geometry, call:element_bytes()
  if bytes == hardware.FLOAT32 and call.card.capability < hardware.AMPERE then return true end -- no matrix units
  local elements = hardware.WIDE_LOAD / math.max(bytes, hardware.FLOAT16)
  return geometry.head_size % elements == 0 and geometry.value_size % elements == 0
end

---cuDNN comes first on the data-centre cards since Hopper. Elsewhere it comes after unfused attention, so never runs.
---@param call gpu.Call
---@return boolean
local function cudnn_takes(call)
  local geometry, capability = call.geometry, call.card.capability
  local comes_first = capability >= hardware.HOPPER and capability < hardware.SMALL_BLACKWELL
  if not comes_first or call:element_bytes() == hardware.FLOAT32 then return false end
  if math.max(geometry.head_size, geometry.value_size) > LARGEST_HEAD then return false end
  return has_aligned_heads(call) and geometry.kv_length > 1
end

---@param call gpu.Call
---@param masked boolean
---@return boolean
local function flash_takes(call, masked)
  local geometry = call.geometry
  if masked or call.card.capability < hardware.AMPERE or call:element_bytes() == hardware.FLOAT32 then return false end
  return geometry.head_size == geometry.value_size and geometry.head_size <= LARGEST_HEAD
end

---@param call gpu.Call
---@return boolean
local function efficient_takes(call)
  return call.geometry.kv_heads == call.geometry.heads and has_aligned_heads(call)
end

local backend = {}

---@param call gpu.Call whose operands' and mask's last dims are not strided
---@param masked boolean
---@return "cudnn"|"flash"|"efficient"|"unfused"
function backend.choose(call, masked)
  if not can_fuse(call) then return "unfused" end
  if cudnn_takes(call) then return "cudnn" end
  if flash_takes(call, masked) then return "flash" end
  if efficient_takes(call) then return "efficient" end
  return "unfused"
end

---The main kernel of a fused back end.
---@param call gpu.Call
---@param attention cuda.Attention
---@param name string of the back end
---@return cuda.Kernel
function backend.kernel(call, attention, name)
  local card = call.card
  if call:element_bytes() == hardware.FLOAT32 then return flash.efficient(card, attention, "float32") end
  local dtype = call:product_dtype(false)
  if name == "efficient" then return flash.efficient(card, attention, dtype) end
  if attention.q_length == 1 then return flash.decode(card, attention, dtype) end
  if name == "flash" then return flash.second(card, attention, dtype) end
  return flash.half(card, attention, dtype)
end

return backend
