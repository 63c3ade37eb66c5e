-- vLLM's own all-reduce, in which each device reads the others' memory. NCCL takes what it does not.
local Call = require("runtimes.gpu.call")

local rules = require("opcost.rules").new {}

-- From vLLM's custom_all_reduce.py, custom_all_reduce.cuh and symm_mem.py.
local LARGEST_BYTES = 8 << 20
local LARGEST_SYMMETRIC_BYTES = 128 << 20 -- on Hopper and the B200, which continue with PyTorch's symmetric memory
local ONE_STAGE_BYTES = { [2] = math.huge, [4] = 512 << 10, [6] = 256 << 10, [8] = 256 << 10 } -- by number of devices

local FASTEST_PCIE = 128 -- GB/s each way; a faster link is NVLink

---More than two devices must all be joined by NVLink.
---@param call gpu.Call
---@return boolean
local function is_own(call)
  local geometry, links = call.geometry, call.card.device.links
  if geometry.kind ~= "all_reduce" or not ONE_STAGE_BYTES[geometry.devices] then return false end
  if not (links and links.within) then return false end
  local leaves_machine = geometry.devices * geometry.stride > (links.devices_per_machine or math.huge)
  if geometry.remote or leaves_machine then return false end
  local has_nvlink = links.within.gb_per_sec > FASTEST_PCIE
  if not has_nvlink then return geometry.devices == 2 and geometry.bytes < LARGEST_BYTES end
  if call.card:generation() == "ampere" then return geometry.bytes < LARGEST_BYTES end
  return geometry.bytes < LARGEST_SYMMETRIC_BYTES
end

-- In one stage a device reads all of every other's tensor. In two it reduces its own part, and then gathers the rest.
rules:family("collective", Call.rule(function(call)
  if not is_own(call) then return end
  local params, devices, bytes = call.card.params, call.geometry.devices, call.geometry.bytes
  local stages = bytes < ONE_STAGE_BYTES[devices] and 1 or 2
  local stage_bytes = 1.0 * bytes * (devices - 1)
  if stages == 2 then stage_bytes = stage_bytes / devices end
  local gb_per_sec = call.card.device.links.within.gb_per_sec * params.peer_share
  call.work.link_ns = stages * (params.peer_barrier_ns + stage_bytes / gb_per_sec)
end))

return rules
