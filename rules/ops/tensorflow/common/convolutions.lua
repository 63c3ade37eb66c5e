-- The shapes and costs of convolutions, which the plain, fused and quantised ops and their gradients share.
-- An image with more channels than its filter takes is convolved in groups.
local convolution = require("families.convolution")
local counted = require("families.operands")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local formats = require("ops.tensorflow.common.formats")
local operands = require("ops.tensorflow.common.operands")
local windows = require("ops.tensorflow.common.windows")

local input, output = operands.input, operands.output

local convolutions = {}

---@param op opcost.Op
---@param count integer of spatial dims
---@param image integer[]? the first input's shape by default
---@param filter_shape integer[]? the second's
---@return integer[]
function convolutions.shape(op, count, image, filter_shape)
  local vectorised = formats.is_vectorised(op)
  local batch_dims = op.attrs.batch_dims or 1
  if batch_dims < 0 then fail("batch_dims cannot be %d", batch_dims) end
  local channel_dims = vectorised and 2 or 1
  image = image or operands.ranked(op, 1, batch_dims + count + channel_dims)
  filter_shape = filter_shape or operands.at_least(op, 2, count + 2) or operands.ranked(op, 2, count + 2)

  local filter = formats.filter(op, filter_shape, count)
  local channel = formats.channels_first(op) and batch_dims + 1 or #image
  local lanes = vectorised and image[#image] or 1
  local channels = dims.multiply(image[channel], lanes)
  if channels > 0 and filter.inputs > 0 and channels % filter.inputs ~= 0 then
    fail("the filter %s does not fit the %d channels of %s", filter_shape, channels, image)
  end

  local shape = windows.slide(op, image, filter.kernel)
  shape[channel] = dims.divide(filter.outputs, lanes, "the output channels")
  return shape
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return integer[]
function convolutions.depthwise_shape(op, ctx)
  local image = operands.ranked(op, 1, 4)
  local filter = operands.ranked(op, 2, 4)
  local height, width, inputs, multiplier = table.unpack(filter)
  local channel = formats.channel(op, 4)
  if dims.conflict(image[channel], inputs) then
    fail("the filter %s does not fit the %d channels of %s", filter, image[channel], image)
  end
  local shape = windows.slide(op, image, { height, width })
  local channels = dims.merge(image[channel], inputs, ctx)
  shape[channel] = dims.multiply(channels, multiplier)
  return shape
end

---@class tensorflow.ConvolutionForm
---@field count integer of spatial dims
---@field pass? "forward"|"input_gradient"|"filter_gradient" forward by default
---@field depthwise? boolean
---@field filter? integer the input that is the filter; 2 by default

---The `image`, `filter` and `result` of the forward convolution among an op's tensors, and the two that the op
---multiplies, `source` and `weights`.
---@param op opcost.Op
---@param form tensorflow.ConvolutionForm
---@return table<string,opcost.Tensor>
local function tensors_of(op, form)
  if form.pass == "input_gradient" then
    local filter, gradient = input(op, 2), input(op, 3)
    return { image = output(op), filter = filter, result = gradient, source = gradient, weights = filter }
  end
  local image = input(op, 1)
  if form.pass == "filter_gradient" then
    local gradient = input(op, 3)
    return { image = image, filter = output(op), result = gradient, source = image, weights = gradient }
  end
  local filter = input(op, form.filter or 2)
  return { image = image, filter = filter, result = output(op), source = image, weights = filter }
end

---@param op opcost.Op
---@param form tensorflow.ConvolutionForm
---@param geometry table? with the family's `bias` and `epilogue`
---@return opcost.Work
function convolutions.work(op, form, geometry)
  local count = form.count
  local given = tensors_of(op, form)
  local filter = formats.filter(op, counted.dims(given.filter, count + 2), count)
  local _, channels, image_sizes = formats.image(op, given.image, count)
  local batch, _, result_sizes = formats.image(op, given.result, count)
  local strides, dilations = windows.steps(op, count, op.attrs.strides)
  local in_channels = math.max(channels, filter.inputs)
  local groups = form.depthwise and in_channels or counted.share(in_channels, filter.inputs)

  geometry = geometry or {}
  geometry.pass = form.pass
  geometry.source = given.source
  geometry.weights = given.weights
  geometry.dtype = form.pass and given.result.dtype or given.image.dtype
  geometry.channels_last = not formats.channels_first(op)
  geometry.batch = batch
  geometry.input = image_sizes
  geometry.output = result_sizes
  geometry.kernel = filter.kernel
  geometry.strides = windows.positive(strides, "strides")
  geometry.dilations = windows.positive(dilations, "dilations")
  geometry.groups = math.max(groups, 1)
  geometry.in_channels = in_channels
  geometry.out_channels = form.depthwise and geometry.groups * filter.outputs or filter.outputs
  return convolution(op, geometry)
end

return convolutions
