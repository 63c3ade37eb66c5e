-- What ONNX's plain, quantised and fused convolutions have in common.
-- The weights are [out, in / groups, kernel...] of the forward convolution, for a transposed one too.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local convolution = require("families.convolution")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local sliding = require("ops.onnx.common.sliding")
local windows = require("shapes.windows")

local input, output, shape_of = operands.input, operands.output, operands.shape_of

local convolutions = {}

local LEAST_RANK = 3 -- the batch, the channels and one spatial dim

---@class onnx.Convolution: onnx.Layer
---@field transposed boolean?
---@field channels_last boolean? by default, the attribute of that name says
---@field weights_channels_last boolean? the weights are [out, kernel..., in / groups]

---@param op opcost.Op
---@param layer onnx.Convolution
---@return onnx.Sliding window, integer groups, boolean channels_last
local function read(op, layer)
  local channels_last = layer.channels_last or attribute.flag(op, "channels_last")
  return sliding.read(op), attribute.count(op, "group", 1), channels_last
end

---The shapes of the input and the weights, with the rank that either or the kernel tells. Completes the kernel too.
---@param window onnx.Sliding
---@param x shapes.Shape
---@param w shapes.Shape
---@return shapes.Shape x nil if the rank is unknown
---@return integer[] w
local function ranked(window, x, w)
  local stated = window.kernel
  local rank
  if x or w then
    rank = #(x or w)
  elseif stated then
    rank = #stated + 2
  else
    return nil, {}
  end
  if rank < LEAST_RANK or (w and #w ~= rank) then fail("cannot convolve %s with weights %s", x or "?", w or "?") end
  x = shapes.ranked(x, rank, "the input")
  w = shapes.ranked(w, rank, "the weights")
  local kernel = shapes.sub(w, 3)
  if not shapes.compatible(kernel, stated) then fail("'kernel_shape' is %s, but the weights are %s", stated, w) end
  window.kernel = stated or kernel -- what is stated is known in full
  return x, w
end

---@param x integer[]
---@param w integer[]
---@param channels integer that the weights take
---@param ctx opcost.Context
local function match_channels(x, w, channels, ctx)
  if dims.conflict(x[2], channels) then
    fail("the input %s has %d channels, but the weights %s take %d", x, x[2], w, channels)
  end
  dims.merge(x[2], channels, ctx)
end

---The shape of a forward convolution's result.
---@param op opcost.Op
---@param layer onnx.Convolution
---@param ctx opcost.Context
---@param source shapes.Shape in the place of the first input's
---@return shapes.Shape
function convolutions.shape(op, layer, ctx, source)
  local window, groups, channels_last = read(op, layer)
  source = source or shape_of(op, 1)
  local weights = shape_of(op, layer.weights or 2)
  if channels_last then source = sliding.to_channels_first(source) end
  if layer.weights_channels_last then weights = sliding.to_channels_first(weights) end
  local x, w = ranked(window, source, weights)
  if not x then return nil end
  match_channels(x, w, dims.multiply(w[2], groups), ctx)
  dims.divide(w[1], groups, "the filters do not fall into groups")
  local shape = sliding.slide(op, window, x, w[1])
  if channels_last then return sliding.to_channels_last(shape) end
  return shape
end

---@param dim integer
---@param window shapes.Window
---@param extra integer? places that are added at the end
---@return integer
local function transposed_dim(dim, window, extra)
  local size = windows.transposed(dim, window, extra)
  if not window.same then return size end
  -- Padding only removes: a kernel narrower than its stride leaves the output short.
  window.same = false
  return dims.min(size, windows.transposed(dim, window, extra))
end

---The shape of a transposed convolution's result.
---@param op opcost.Op
---@param ctx opcost.Context
---@param pads integer[]? in the place of the attribute
---@return shapes.Shape
function convolutions.transposed_shape(op, ctx, pads)
  local window, groups = read(op, {})
  local x, w = ranked(window, shape_of(op, 1), shape_of(op, 2))
  if not x then return nil end
  match_channels(x, w, w[1], ctx)
  local count = #window.kernel
  local extra = sliding.sized(sliding.list(op, "output_padding"), "output_padding", count)
  local stated = attribute.integers(op, "output_shape", {})
  local shape = { x[1], dims.multiply(w[2], groups) }
  for i, along_dim in ipairs(sliding.windows(op, window, pads)) do
    -- Some exporters put the batch and the channels in `output_shape` too.
    local size = stated[#stated - count + i]
    shape[i + 2] = size and dims.from_real(size) or transposed_dim(x[i + 2], along_dim, extra[i])
  end
  return shape
end

---@param op opcost.Op
---@param layer onnx.Convolution
---@return opcost.Work
function convolutions.cost(op, layer)
  local window, groups, channels_last = read(op, layer)
  local source = input(op, 1)
  local weights = input(op, layer.weights or 2)
  local rank = math.max(weights.rank or source.rank or LEAST_RANK, LEAST_RANK)
  local filter = measure.dims(weights, rank)
  if layer.weights_channels_last then filter = sliding.to_channels_first(filter) --[[@as integer[] ]] end
  local kernel = window.kernel or shapes.sub(filter, 3)

  local forward_input, forward_output = source, output(op)
  if layer.transposed then forward_input, forward_output = forward_output, forward_input end
  local input_batch, _, input_sizes = measure.image(forward_input, #kernel, channels_last)
  local output_batch, _, output_sizes = measure.image(forward_output, #kernel, channels_last)
  return convolution(op, {
    source = source,
    weights = weights,
    bias = layer.bias and op:input(layer.bias),
    pass = layer.transposed and "input_gradient" or "forward",
    batch = math.max(input_batch, output_batch),
    in_channels = api.product(filter[2], groups),
    out_channels = filter[1],
    groups = groups,
    input = input_sizes,
    output = output_sizes,
    kernel = kernel,
    strides = window.strides,
    dilations = window.dilations,
    channels_last = channels_last,
    epilogue = layer.epilogue,
    dtype = source.dtype,
  })
end

return convolutions
