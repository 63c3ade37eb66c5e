-- Two-dimensional convolutions, their gradients, and the fused one. Declared outputs count towards bytes only.
local sizes = require("grappler.sizes")
local verdicts = require("grappler.verdicts")
local windows = require("grappler.windows")
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum
local max = math.max

local rules = checked.new { dialect = "tensorflow" }

--- An image whose channels are in two dims, the second and the last.
---@param shape integer[]?
---@return integer batch, integer channels, integer height, integer width
---@return boolean guessed
local function vectorized_image(shape)
  local dims, guessed = sizes.fit(shape, 5)
  return dims[1], product(dims[2], dims[5]), dims[3], dims[4], guessed
end

---@param shape integer[]?
---@param format any
---@return integer batch, integer channels, integer height, integer width
---@return boolean guessed
local function image_dims(shape, format)
  if format == "NCHW_VECT_C" then return vectorized_image(shape) end
  return windows.image(shape, format == "NCHW")
end

---@param shape integer[]?
---@param format any
---@return integer output_channels, integer input_channels, integer height, integer width
---@return boolean guessed
local function filter_dims(shape, format)
  if format == "OIHW_VECT_I" then return vectorized_image(shape) end
  if format ~= nil and format ~= "HWIO" then return windows.image(shape, true) end
  local dims, guessed = sizes.fit(shape, 4)
  return dims[4], dims[3], dims[1], dims[2], guessed
end

--- Returns nothing for a stride of 0, at which TensorFlow crashes.
---@param attrs table
---@param image integer[]?
---@param filter integer[]?
---@param depthwise boolean
---@return integer? macs
---@return boolean? guessed
---@return integer? batch, integer? channels, integer? height, integer? width of the output
local function convolve(attrs, image, filter, depthwise)
  local format, padding = attrs.data_format, attrs.padding
  local batch, image_c, image_h, image_w, image_guessed = image_dims(image, format)
  local out_c, filter_c, filter_h, filter_w, filter_guessed = filter_dims(filter, attrs.filter_format)
  local stride_h, stride_w = windows.spatial(attrs.strides, format == "NCHW" or format == "NCHW_VECT_C")
  if stride_h == 0 or stride_w == 0 then return nil end
  local channels = depthwise and image_c or filter_c
  local guessed = image_guessed or filter_guessed
  if image_c == 1 or filter_c == 1 then
    channels = max(image_c, filter_c) -- so a convolution with one channel a group is counted as a dense one
  elseif filter_c == 0 or image_c % filter_c ~= 0 then
    guessed = true
  end
  local out_h = windows.places(image_h, filter_h, stride_h, padding)
  local out_w = windows.places(image_w, filter_w, stride_w, padding)
  local macs = product(batch, out_h, out_w, filter_h, filter_w, channels, out_c)
  return macs, guessed, batch, out_c, out_h, out_w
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
    local macs, guessed = convolve(op.attrs, image, filter, depthwise)
    if not macs then return verdicts.fallback("a stride is 0") end
    return verdicts.mark({ macs = macs }, guessed)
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
  local macs, guessed, n, c, h, w = convolve(attrs, inputs[1].shape, inputs[2].shape, false)
  if not macs then return verdicts.fallback("a stride is 0") end
  local elements = product((sizes.fit({ n, c, h, w }, 4)))
  local shape = format == "NHWC" and { n, h, w, c } or { n, c, h, w }
  local bytes = product(elements, FLOAT_BYTES)
  local work = { macs = macs, ops = epilogue_ops(inputs, shape, elements), written = bytes, output_bytes = bytes }
  guessed = guessed or h < 0 or w < 0
  for i = 1, #inputs do guessed = guessed or not inputs[i].known end
  if inputs[1].elements == 0 or inputs[2].elements == 0 then
    work.macs, work.unknown_shapes, work.inaccurate = 0, true, false
  end
  return verdicts.mark(work, guessed)
end)

return rules
