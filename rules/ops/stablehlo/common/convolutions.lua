-- XLA's general convolution, which StableHLO and TensorFlow both have. It also serves as both of its own gradients.
local convolution = require("families.convolution")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("ops.stablehlo.common.operands")
local product = require("opcost.rules").product
local shapes = require("shapes.shapes")
local sliding = require("ops.stablehlo.common.windows")

local convolutions = {}

---Which axis of a tensor is which. In the kernel, `batch` is the output feature and `feature` the input feature.
---@class stablehlo.Layout
---@field batch integer
---@field feature integer
---@field spatial integer[]

---@class stablehlo.Convolution
---@field input stablehlo.Layout
---@field kernel stablehlo.Layout
---@field output stablehlo.Layout
---@field window stablehlo.Window
---@field feature_groups integer
---@field batch_groups integer

---A tensor's dims by role, in the fields of its layout.
---@param shape integer[]
---@param layout stablehlo.Layout
---@param spatial_count integer
---@return stablehlo.Layout
local function sizes_of(shape, layout, spatial_count)
  if #layout.spatial ~= spatial_count then fail("the operands differ in their number of spatial dims") end
  shapes.ranked(shape, spatial_count + 2, "a convolution's operand")
  local batch, feature = table.unpack(operands.at(shape, { layout.batch, layout.feature }))
  return { batch = batch, feature = feature, spatial = operands.at(shape, layout.spatial) }
end

---@param input_shape integer[]
---@param kernel_shape integer[]
---@param conv stablehlo.Convolution
---@return integer[]
function convolutions.shape(input_shape, kernel_shape, conv)
  local count = #conv.output.spatial
  local input, kernel = sizes_of(input_shape, conv.input, count), sizes_of(kernel_shape, conv.kernel, count)
  if dims.conflict(input.feature, dims.multiply(kernel.feature, conv.feature_groups)) then
    fail("the kernel %s does not fit the features of %s", kernel_shape, input_shape)
  end
  local rank = count + 2
  local shape = shapes.filled(rank) --[[@as integer[] ]]
  shape[shapes.axis(conv.output.batch, rank)] = dims.divide(input.batch, conv.batch_groups, "the batch")
  shape[shapes.axis(conv.output.feature, rank)] = kernel.batch
  for i, places in ipairs(sliding.places(input.spatial, kernel.spatial, conv.window)) do
    shape[shapes.axis(conv.output.spatial[i], rank)] = places
  end
  return shape
end

---The geometry of the convolution as it is written.
---@param op opcost.Op
---@param conv stablehlo.Convolution
---@return table
local function as_written(op, conv)
  local count = #conv.output.spatial
  local input = sizes_of(operands.input(op, 1):dims(), conv.input, count)
  local kernel = sizes_of(operands.input(op, 2):dims(), conv.kernel, count)
  local output = sizes_of(operands.output(op):dims(), conv.output, count)
  local groups = product(math.max(conv.feature_groups, 1), conv.batch_groups)
  return {
    batch = output.batch,
    groups = groups,
    in_channels = product(kernel.feature, groups),
    out_channels = output.feature,
    input = input.spatial,
    kernel = kernel.spatial,
    output = output.spatial,
    strides = sliding.counted(conv.window.strides),
    dilations = sliding.counted(conv.window.dilations),
    channels_last = conv.input.feature == count + 1,
    dtype = operands.input(op, 1).dtype,
  }
end

---With a dilated input it is a transposed convolution: the gradient of one that maps its result to its input.
---The zeros that dilation puts between the input's elements do not count.
---@param geometry table changed in place
---@param input_dilations integer[]
local function as_input_gradient(geometry, input_dilations)
  local input, output, kernel = geometry.input, geometry.output, geometry.kernel
  for i, dilation in ipairs(input_dilations) do
    if dilation > 1 then
      kernel[i] = math.min(kernel[i], output[i])
      input[i], output[i] = output[i], input[i]
    end
  end
  geometry.pass = "input_gradient"
  geometry.strides = input_dilations
  geometry.in_channels, geometry.out_channels = geometry.out_channels, geometry.in_channels
end

---Where it sums over the leading dim, which is the batch, its result is the kernel of a forward convolution.
---@param geometry table changed in place
---@param conv stablehlo.Convolution
local function as_filter_gradient(geometry, conv)
  local input, output, kernel = geometry.input, geometry.output, geometry.kernel
  for i, dilation in ipairs(sliding.counted(conv.window.input_dilations)) do
    if dilation > 1 then
      input[i], output[i], kernel[i] = kernel[i], input[i], math.min(kernel[i], output[i])
    else
      output[i], kernel[i] = kernel[i], output[i]
    end
  end
  local groups = geometry.groups
  geometry.pass = "filter_gradient"
  geometry.batch, geometry.in_channels = geometry.in_channels // groups, product(geometry.batch, groups)
  geometry.strides, geometry.dilations = geometry.dilations, geometry.strides
  geometry.channels_last = conv.input.batch == #input + 1
end

---The work of a convolution of the op's first input with its second.
---@param op opcost.Op
---@param conv stablehlo.Convolution
---@return opcost.Work
function convolutions.work(op, conv)
  if conv.batch_groups < 1 then fail("1 or more batch groups expected, got %d", conv.batch_groups) end
  local geometry = as_written(op, conv)
  local input_dilations = sliding.counted(conv.window.input_dilations)
  if conv.input.feature == 0 and conv.feature_groups == 1 then
    as_filter_gradient(geometry, conv)
  elseif product(input_dilations) > 1 then
    as_input_gradient(geometry, input_dilations)
  end
  return convolution(op, geometry)
end

return convolutions
