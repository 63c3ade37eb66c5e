-- The shapes of convolutions and matrix products, which the plain, fused and quantised ops share.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local formats = require("shapes.tensorflow.formats")
local operands = require("shapes.tensorflow.operands")
local products = require("shapes.products")
local windows = require("shapes.tensorflow.windows")

local contractions = {}

---An image with more channels than the filter takes is convolved in groups.
---@param op opcost.Op
---@param count integer of spatial dims
---@param image integer[]? the first input's shape by default
---@param filter integer[]? the second's
---@return integer[]
function contractions.convolution(op, count, image, filter)
  local attrs = op.attrs
  local vectorised, batch_dims = attrs.data_format == "NCHW_VECT_C", attrs.batch_dims or 1
  if batch_dims < 0 then fail("batch_dims cannot be %d", batch_dims) end
  image = image or operands.ranked(op, 1, batch_dims + count + (vectorised and 2 or 1))
  filter = filter or operands.at_least(op, 2, count + 2) or operands.ranked(op, 2, count + 2)
  local kernel, inputs, outputs, filter_lanes = formats.filter(op, filter, count)
  local channel = formats.channels_first(op) and batch_dims + 1 or #image
  local lanes = vectorised and image[#image] or 1
  local have, want = dims.multiply(image[channel], lanes), dims.multiply(inputs, filter_lanes)
  if have > 0 and want > 0 and have % want ~= 0 then
    fail("the filter %s does not fit the %d channels of %s", filter, have, image)
  end
  local shape = windows.slide(op, image, kernel)
  shape[channel] = dims.divide(outputs, lanes, "the output channels")
  return shape
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return integer[]
function contractions.depthwise(op, ctx)
  local image, filter, channel = operands.ranked(op, 1, 4), operands.ranked(op, 2, 4), formats.channel(op, 4)
  if dims.conflict(image[channel], filter[3]) then
    fail("the filter %s does not fit the %d channels of %s", filter, image[channel], image)
  end
  local shape = windows.slide(op, image, { filter[1], filter[2] })
  shape[channel] = dims.multiply(dims.merge(image[channel], filter[3], ctx), filter[4])
  return shape
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return shapes.Shape
function contractions.matrices(op, ctx)
  local a, b = operands.ranked(op, 1, 2), operands.ranked(op, 2, 2)
  return products.matmul(a, b, op.attrs.transpose_a, op.attrs.transpose_b, ctx)
end

return contractions
