-- Convolutions, and their gradients.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local composite = require("families.composite")
local convolution = require("families.convolution")
local define = require("ops.aten.common.forms").define
local operands = require("families.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "aten" }
local input, output = arguments.input, arguments.output

---The sizes of the forward convolution that takes one image to the other.
---@param op opcost.Op
---@param image opcost.Tensor
---@param weight opcost.Tensor
---@param result opcost.Tensor
---@return table geometry
local function geometry_of(op, image, weight, result)
  local kernel = shapes.sub(operands.dims(weight, 3), 3) --[[@as integer[] ]]
  local geometry = {
    kernel = kernel,
    groups = arguments.integer(op, "groups", 1),
    strides = arguments.spatial(op, "stride", #kernel),
    dilations = arguments.spatial(op, "dilation", #kernel),
  }
  geometry.batch, geometry.in_channels, geometry.input = arguments.image(image, #kernel)
  geometry.batch, geometry.out_channels, geometry.output = arguments.image(result, #kernel)
  return geometry
end

---@param transposed boolean? the argument `transposed` by default
---@return fun(op: opcost.Op): opcost.Work
local function convolving(transposed)
  return function(op)
    local x, weight, y = input(op, 1), input(op, 2), output(op)
    local geometry
    if transposed or op.attrs.transposed then
      geometry = geometry_of(op, y, weight, x)
      geometry.pass = "input_gradient"
    else
      geometry = geometry_of(op, x, weight, y)
    end
    geometry.bias = arguments.optional(op, "bias")
    return convolution(op, geometry)
  end
end

rules:cost(define("conv1d conv2d conv3d convolution _convolution cudnn_convolution", convolving()))
rules:cost(define("conv_transpose1d conv_transpose2d conv_transpose3d cudnn_convolution_transpose", convolving(true)))

-- The input and the result are [time, batch, channels], and the weights [kernel, in, out].
rules:cost(define("conv_tbc", function(op)
  local length, batch = table.unpack(operands.dims(input(op, 1), 3))
  local kernel, in_channels, out_channels = table.unpack(operands.dims(input(op, 2), 3))
  return convolution(op, {
    batch = batch,
    in_channels = in_channels,
    out_channels = out_channels,
    input = { length },
    output = { output(op):dim(1) },
    kernel = { kernel },
    channels_last = true,
    bias = arguments.optional(op, "bias"),
  })
end))

-- Each gradient that `output_mask` asks for is a pass of its own.
rules:cost(define("convolution_backward", function(op)
  local gradient, x, weight = input(op, 1), input(op, 2), input(op, 3)
  local wanted = op.attrs.output_mask or { true, true, true }
  local parts = {}

  ---@param pass string
  ---@param source opcost.Tensor
  ---@param weights opcost.Tensor
  local function add(pass, source, weights)
    local image, result = x, gradient
    if op.attrs.transposed then image, result = gradient, x end
    local geometry = geometry_of(op, image, weight, result)
    geometry.pass = pass
    geometry.source = source
    geometry.weights = weights
    geometry.dtype = gradient.dtype
    table.insert(parts, convolution(op, geometry))
  end

  if wanted[1] then add(op.attrs.transposed and "forward" or "input_gradient", gradient, weight) end
  if wanted[2] then add("filter_gradient", x, gradient) end
  if not parts[1] then return reduction.over(op, "sum") end
  local work = composite(parts)
  if wanted[3] then work.ops = api.sum(work.ops, api.product(gradient.elements, p.add)) end
  return work
end))

local BILINEAR_SAMPLE = 4 * p.scaled_add

-- Every input value that meets the kernel is first sampled at its offset, and then scaled if there is a mask.
rules:cost(define("torchvision:deform_conv2d", function(op)
  local geometry = geometry_of(op, input(op, 1), input(op, 2), output(op))
  geometry.strides = { arguments.integer(op, "stride_h", 1), arguments.integer(op, "stride_w", 1) }
  geometry.dilations = { arguments.integer(op, "dilation_h", 1), arguments.integer(op, "dilation_w", 1) }
  geometry.bias = arguments.optional(op, "bias")
  local work = convolution(op, geometry)
  local per_sample = BILINEAR_SAMPLE + (op.attrs.use_mask and p.multiply or 0)
  local samples = api.product(geometry.batch, geometry.in_channels, geometry.output, geometry.kernel)
  work.ops = api.sum(work.ops, api.product(samples, per_sample))
  return work
end))

return rules
