-- Two-dimensional convolutions, their gradients, and the fused one. Declared outputs count towards bytes only.
local sizes = require("grappler.sizes")
local verdicts = require("grappler.verdicts")
local windows = require("grappler.windows")
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum
local max = math.max

local rules = checked.new { dialect = "tensorflow" }

---@param shape integer[]?
---@param format any
---@return grappler.Image
local function image_of(shape, format)
  if format ~= "NCHW_VECT_C" then return windows.image(shape, format == "NCHW") end
  local d, guessed = sizes.fit(shape, 5)
  return { n = d[1], c = product(d[2], d[5]), h = d[3], w = d[4], guessed = guessed }
end

--- A filter as an image: `n` is its output channels and `c` its input channels.
---@param shape integer[]?
---@param format any
---@return grappler.Image
local function filter_of(shape, format)
  if format ~= nil and format ~= "HWIO" then
    return image_of(shape, format == "OIHW_VECT_I" and "NCHW_VECT_C" or "NCHW")
  end
  local d, guessed = sizes.fit(shape, 4)
  return { h = d[1], w = d[2], c = d[3], n = d[4], guessed = guessed }
end

--- Returns nothing for a stride of 0, at which TensorFlow crashes.
---@param attrs table
---@param image_shape integer[]?
---@param filter_shape integer[]?
---@param depthwise boolean
---@return integer? macs
---@return grappler.Image output `guessed` stands for the whole convolution
local function convolve(attrs, image_shape, filter_shape, depthwise)
  local format, padding = attrs.data_format, attrs.padding
  local image = image_of(image_shape, format)
  local filter = filter_of(filter_shape, attrs.filter_format)
  local stride_h, stride_w = windows.spatial(attrs.strides, format == "NCHW" or format == "NCHW_VECT_C")
  if stride_h == 0 or stride_w == 0 then return nil, image end
  local channels = depthwise and image.c or filter.c
  local guessed = image.guessed or filter.guessed
  if image.c == 1 or filter.c == 1 then
    channels = max(image.c, filter.c) -- so a convolution with one channel a group is counted as a dense one
  elseif filter.c == 0 or image.c % filter.c ~= 0 then
    guessed = true
  end
  local h = windows.places(image.h, filter.h, stride_h, padding)
  local w = windows.places(image.w, filter.w, stride_w, padding)
  local macs = product(image.n, h, w, filter.h, filter.w, channels, filter.n)
  return macs, { n = image.n, c = filter.n, h = h, w = w, guessed = guessed }
end

--- The shape that a gradient is asked for: in the input's value, else that of the one output, else unknown.
---@param op opcost.Op
---@param index integer
---@return integer[]?
local function asked_shape(op, index)
  local stated = sizes.shape_in(op.inputs[index])
  if stated then return stated end
  if #op.outputs == 1 then return op.outputs[1].shape end
  return nil
end

---@param inputs_needed integer
---@param asked integer? which of image (1) and filter (2) is given as a shape
---@param depthwise boolean
---@return fun(op: opcost.Op): opcost.Work
local function convolution(inputs_needed, asked, depthwise)
  return function(op)
    local inputs = op.inputs
    for i = 1, #inputs do
      if inputs[i].elements == 0 then return verdicts.mark(verdicts.refused("a convolution with a dim of 0"), true) end
    end
    if #inputs < inputs_needed then return verdicts.mark({}, true) end
    local image, filter
    if asked == 1 then image = asked_shape(op, 1) else image = inputs[1].shape end
    if asked == 2 then filter = asked_shape(op, 2) else filter = inputs[2].shape end
    local macs, output = convolve(op.attrs, image, filter, depthwise)
    if not macs then return verdicts.fallback("a stride is 0") end
    return verdicts.mark({ macs = macs }, output.guessed)
  end
end

rules:cost("Conv2D", convolution(2, nil, false))
rules:cost("Conv2DBackpropInput", convolution(2, 1, false))
rules:cost("Conv2DBackpropFilter", convolution(1, 2, false))
rules:cost("DepthwiseConv2dNative", convolution(2, nil, true))
rules:cost("DepthwiseConv2dNativeBackpropInput", convolution(2, 1, true))
rules:cost("DepthwiseConv2dNativeBackpropFilter", convolution(1, 2, true))

local FUSED_DATA_FORMATS = { NHWC = true, NCHW = true, NCHW_VECT_C = true }
local FUSED_FILTER_FORMATS = { HWIO = true, OIHW = true, OIHW_VECT_I = true }
local FLOAT_BYTES = 4

--- The multiplies that scale a tensor.
---@param shape integer[]
---@param elements integer
---@param scale opcost.Tensor
---@return integer
local function scaling(shape, elements, scale)
  return max(elements, scale.elements, product(sizes.broadcast(shape, scale.shape or {})))
end

--- The scaling, bias, activation and side input that follow the convolution.
---@param inputs opcost.Tensor[]
---@param shape integer[] of the convolution's result
---@param elements integer
---@return integer
local function epilogue_ops(inputs, shape, elements)
  local side, scale, side_scale = inputs[4], inputs[5], inputs[6]
  local ops = sum(scaling(shape, elements, scale), elements, elements)
  if (side.rank or 0) == 0 then return ops end
  return sum(ops, scaling(side.shape, side.elements, side_scale), elements)
end

-- Its declared outputs give way to one float tensor, in which a negative extent is an unknown dim.
rules:cost("FusedConv2DBiasActivation", function(op)
  local inputs, attrs = op.inputs, op.attrs
  local format = attrs.data_format or "NHWC"
  if not (FUSED_DATA_FORMATS[format] and FUSED_FILTER_FORMATS[attrs.filter_format or "HWIO"]) then
    return verdicts.refused("this data or filter format")
  end
  if #inputs < 6 then return verdicts.incomplete() end
  local macs, y = convolve(attrs, inputs[1].shape, inputs[2].shape, false)
  if not macs then return verdicts.fallback("a stride is 0") end
  local elements = product((sizes.fit({ y.n, y.c, y.h, y.w }, 4)))
  local shape = format == "NHWC" and { y.n, y.h, y.w, y.c } or { y.n, y.c, y.h, y.w }
  local bytes = product(elements, FLOAT_BYTES)
  local work = { macs = macs, ops = epilogue_ops(inputs, shape, elements), written = bytes, output_bytes = bytes }
  local guessed = y.guessed or y.h < 0 or y.w < 0
  for i = 1, #inputs do guessed = guessed or not inputs[i].known end
  if inputs[1].elements == 0 or inputs[2].elements == 0 then
    work.macs, work.unknown_shapes, work.inaccurate = 0, true, false
  end
  return verdicts.mark(work, guessed)
end)

return rules
