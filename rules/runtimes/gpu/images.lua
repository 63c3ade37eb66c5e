-- Whether an image's channels come last in memory. PyTorch lists them second either way, and keeps them where they are.
local recorded = require("families.recorded")
local strides = require("runtimes.gpu.strides")
local views = require("runtimes.gpu.views")

local LEAST_RANK = 4 -- PyTorch has no channels-last format for sequences
local BATCH, CHANNELS = 1, 2 -- axes
local MOST_COLOURS = 4 -- an image with so few channels is the model's input

local images = {}

---@param rank integer
---@return integer[] axes outermost first
local function channels_last_order(rank)
  local order = { BATCH }
  for axis = CHANNELS + 1, rank do table.insert(order, axis) end
  table.insert(order, CHANNELS)
  return order
end

---Whether a tensor's strides put its channels last.
---@param image opcost.Tensor?
---@return boolean
function images.strided_channels_last(image)
  if not (image and strides.is_strided(image)) then return false end
  local list, dims = strides.of(image)
  return #dims >= LEAST_RANK and dims[CHANNELS] > 1 and list[CHANNELS] == 1
end

---Whether the parameter `channels_last` has converted a convolution's weights, as `model.to(memory_format=...)` does.
---@param call gpu.Call
---@return boolean
local function has_converted_weights(call)
  local geometry = call.geometry
  if geometry.channels_last or #geometry.kernel + CHANNELS < LEAST_RANK then return false end
  return call.ctx.params.channels_last == 1
end

---A convolution runs with the channels last if its source or its weights have them there.
---@param call gpu.Call
---@return boolean
local function has_strided_channels_last(call)
  if call.hints.channels_last then return true end
  if images.strided_channels_last(call.operands.source) then return true end
  if call.work.family ~= "convolution" then return false end
  return images.strided_channels_last(call.operands.weights) or has_converted_weights(call)
end

---The memory format in which an op runs.
---@class gpu.Format
---@field channels_last boolean for either of these reasons:
---@field stated boolean the op or its record says so, and its operands are taken to lie that way
---@field strided boolean the strides of its operands put them there

---@type gpu.Format
local PLANAR = { channels_last = false, stated = false, strided = false }

---@param call gpu.Call
---@return gpu.Format
function images.format(call)
  local stated = call.geometry.channels_last or recorded.channels_last(call.op)
  local strided = has_strided_channels_last(call)
  if not (stated or strided) then return PLANAR end
  return { channels_last = true, stated = stated, strided = strided }
end

---Copies an image first, unless it lies without gaps in the format that the op runs in.
---@param call gpu.Call
---@param format gpu.Format
---@param image opcost.Tensor?
function images.make_dense(call, format, image)
  if not image or format.stated then return end
  if not format.strided then
    views.make_contiguous(call, image)
    return
  end
  local dims = image:dims()
  local is_input = not strides.is_strided(image) and (dims[CHANNELS] or 1) <= MOST_COLOURS
  local caller_converts = is_input and not call.hints.channels_last
  if #dims >= LEAST_RANK and not caller_converts then views.reorder(call, image, channels_last_order(#dims)) end
end

---Lays the result out with its channels last, if the source's strides put them there.
---@param call gpu.Call
---@param format gpu.Format
function images.keep_format(call, format)
  if not (format.strided and call.result) then return end
  local rank = #call.result:dims()
  if rank >= LEAST_RANK then call.work.layout = strides.dense_layout(call.result, channels_last_order(rank)) end
end

return images
