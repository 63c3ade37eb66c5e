-- Whether an image's channels come last in memory. PyTorch lists them second either way, and keeps them where they are.
local recorded = require("families.recorded")
local strides = require("runtimes.gpu.strides")

local LEAST_RANK = 4 -- PyTorch has no channels-last format for sequences
local BATCH, CHANNELS = 1, 2 -- axes

local images = {}

---Whether a tensor's strides put its channels last.
---@param image opcost.Tensor?
---@return boolean
function images.strided_channels_last(image)
  if not (image and strides.is_strided(image)) then return false end
  local list, dims = strides.of(image)
  return #dims >= LEAST_RANK and dims[CHANNELS] > 1 and list[CHANNELS] == 1
end

---A convolution runs with the channels last if its source or its weights have them there.
---@param call gpu.Call
---@return boolean
local function has_strided_channels_last(call)
  if images.strided_channels_last(call.operands.source) then return true end
  return call.work.family == "convolution" and images.strided_channels_last(call.operands.weights)
end

---Whether an op finds the channels of its source adjacent in memory.
---@param call gpu.Call
---@return boolean
function images.channels_last(call)
  if call.geometry.channels_last or recorded.channels_last(call.op) then return true end
  return has_strided_channels_last(call)
end

---Lays the result out with its channels last, if the source's strides put them there.
---@param call gpu.Call
function images.keep_channels_last(call)
  if not (call.result and has_strided_channels_last(call)) then return end
  local dims = call.result:dims()
  if #dims < LEAST_RANK then return end
  local order = { BATCH }
  for axis = CHANNELS + 1, #dims do table.insert(order, axis) end
  table.insert(order, CHANNELS)
  call.work.layout = strides.dense_layout(call.result, order)
end

return images
