-- A convolution as PyTorch hands it to cuDNN or to its own depthwise kernel. Float32 ones use TF32, as they do by
-- default, and a bias is a second kernel.
local cudnn = require("cuda.cudnn")
local depthwise = require("cuda.depthwise")
local heuristics = require("cuda.heuristics")
local product = require("opcost.rules").product

local convolution = {}

-- When PyTorch hands a planar depthwise convolution to cuDNN; from its check_cudnn_depthwise_workload_with_filter.
local TILED_FILTER_SIDES = { [1] = true, [3] = true, [5] = true }
local LEAST_TILED_CHANNELS = 32
local LEAST_TILED_WIDTH = 7 -- of the input
local HALVING_STRIDES = 2 * 2 -- the product of the two strides
local MANY_CHANNELS = 512 -- with those strides, it takes so many channels,
local WIDE_INPUT = 28 -- or half as many if the input is this wide

---@param conv cuda.Convolution
---@return boolean
local function is_depthwise(conv)
  return conv.groups > 1 and conv.in_channels == 1
end

---An input gradient, and so a transposed convolution, swaps the two sides. With a stride, cuDNN's results each meet
---fewer taps, while a depthwise kernel still goes through them all.
---@param conv cuda.Convolution changed in place
local function reverse(conv)
  conv.in_channels, conv.out_channels = conv.out_channels, conv.in_channels
  conv.in_positions, conv.out_positions = conv.out_positions, conv.in_positions
  if is_depthwise(conv) then return end
  conv.taps = math.max(1, conv.taps * conv.in_positions / math.max(conv.out_positions, 1))
end

---@param call gpu.Call
---@param channels_last boolean
---@return cuda.Convolution
local function sizes_of(call, channels_last)
  local geometry = call.geometry
  local conv = {
    batch = geometry.batch,
    groups = geometry.groups,
    in_channels = geometry.in_channels // geometry.groups,
    out_channels = geometry.out_channels // geometry.groups,
    in_positions = product(geometry.input),
    out_positions = product(geometry.output),
    taps = product(geometry.kernel),
    stride = product(geometry.strides or 1),
    dtype = call:product_dtype(true),
    element_bytes = call:element_bytes(),
    channels_last = channels_last,
  }
  if geometry.pass == "input_gradient" then reverse(conv) end
  return conv
end

---@param conv cuda.Convolution
---@param geometry table
---@return boolean
local function cudnn_takes_planar_depthwise(conv, geometry)
  if conv.dtype ~= "float16" or conv.groups < LEAST_TILED_CHANNELS then return false end
  if product(geometry.dilations or 1) > 1 or #geometry.input > 2 then return false end
  if #geometry.input < 2 then return conv.stride == 1 end

  local side, width = geometry.kernel[2], geometry.input[2]
  if geometry.kernel[1] ~= side or not TILED_FILTER_SIDES[side] or width < LEAST_TILED_WIDTH then return false end
  if conv.stride == 1 then return true end
  if conv.stride ~= HALVING_STRIDES then return false end
  if conv.batch == 1 or conv.groups >= MANY_CHANNELS then return true end
  return conv.groups >= MANY_CHANNELS / 2 and width >= WIDE_INPUT
end

---@param call gpu.Call
---@param conv cuda.Convolution
local function start_depthwise(call, conv)
  if conv.channels_last then
    call:main(depthwise.channels_last(call.card, conv))
    call:add_bias()
  elseif cudnn_takes_planar_depthwise(conv, call.geometry) then
    call:main(depthwise.tiled(call.card, conv))
    call:add_bias()
  elseif call.geometry.pass == "filter_gradient" then
    call:main(depthwise.native_filter_gradient(call.card, conv))
  else
    call:main(depthwise.native(call.card, conv))
  end
end

---@param call gpu.Call
---@param conv cuda.Convolution
local function start_cudnn(call, conv)
  local choose = call.geometry.pass == "filter_gradient" and cudnn.filter_gradient or heuristics.convolution
  local algorithm = choose(call.card, conv)
  for _, conversion in ipairs(algorithm.before) do
    call:before(conversion)
    call:scratch(conversion.written)
  end
  call:main(algorithm.main)
  call.work.memory_efficiency = call.card.params.product_bandwidth_share
  for _, conversion in ipairs(algorithm.after) do
    call:after(conversion)
    call:scratch(conversion.read)
  end
  call:add_bias()
end

---Starts the convolution's kernels on operands that already lie as it needs them.
---@param call gpu.Call
---@param channels_last boolean
function convolution.start(call, channels_last)
  local conv = sizes_of(call, channels_last)
  if is_depthwise(conv) then
    start_depthwise(call, conv)
  else
    start_cudnn(call, conv)
  end
end

return convolution
