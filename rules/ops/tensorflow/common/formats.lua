-- Where TensorFlow's `data_format` and `filter_format` put each dim.
local counted = require("families.operands")
local dims = require("shapes.dims")
local fail = require("shapes.fail")

local formats = {}

local CHANNELS_FIRST = { NCW = true, NCHW = true, NCDHW = true, NCHW_VECT_C = true, CHANNELS_FIRST = true }

formats.IMAGES = { data_format = "NHWC" } -- the defaults of ops on images
formats.VOLUMES = { data_format = "NDHWC" }
formats.BATCH_NORM = { data_format = "NHWC", is_training = true }

---@param op opcost.Op
---@return boolean
function formats.channels_first(op) return CHANNELS_FIRST[op.attrs.data_format] == true end

---Whether the channels are split in two: the usual dim, and a last dim of lanes.
---@param op opcost.Op
---@return boolean
function formats.is_vectorised(op) return op.attrs.data_format == "NCHW_VECT_C" end

---The position of the channels in a tensor of that rank.
---@param op opcost.Op
---@param rank integer
---@return integer
function formats.channel(op, rank)
  if formats.channels_first(op) and rank > 1 then return 2 end
  return rank
end

---The axis of the channels, for any rank.
---@param op opcost.Op
---@return integer
function formats.channel_axis(op) return formats.channels_first(op) and 1 or -1 end

---The entries for the spatial dims, of a list with one for each dim of an image. No list means ones.
---@param op opcost.Op
---@param list integer[]?
---@param count integer of spatial dims
---@param what string names the list in the message
---@return integer[]
function formats.spatial(op, list, count, what)
  if not list or #list == 0 then return counted.ones(count) end
  if #list ~= count + 2 then fail("%s: %d entries expected, got %d", what, count + 2, #list) end
  local first = formats.channels_first(op) and 3 or 2
  return table.move(list, first, first + count - 1, 1, {})
end

---@class tensorflow.Filter
---@field kernel integer[] the spatial dims
---@field inputs integer the channels that one group takes
---@field outputs integer

---The parts of a filter's dims. The lanes of a vectorised one count among its inputs.
---@param op opcost.Op
---@param shape integer[]
---@param count integer of spatial dims
---@return tensorflow.Filter
function formats.filter(op, shape, count)
  local format = op.attrs.filter_format
  if format == "OIHW" or format == "OIHW_VECT_I" then
    local lanes = shape[count + 3] or 1
    local kernel = table.move(shape, 3, count + 2, 1, {})
    return { kernel = kernel, inputs = dims.multiply(shape[2], lanes), outputs = shape[1] }
  end
  local kernel = table.move(shape, 1, count, 1, {})
  return { kernel = kernel, inputs = shape[count + 1], outputs = shape[count + 2] }
end

---The parts of a batch of images in the op's format, as a cost rule counts them.
---@param op opcost.Op
---@param tensor opcost.Tensor
---@param count integer of spatial dims
---@return integer batch
---@return integer channels
---@return integer[] sizes
function formats.image(op, tensor, count)
  if not formats.is_vectorised(op) then return counted.image(tensor, count, not formats.channels_first(op)) end
  local batch, channels, sizes = counted.image(tensor, count + 1, false)
  local lanes = table.remove(sizes)
  return batch, channels * lanes, sizes
end

return formats
