-- Convolutions. Float32 ones use TF32, as PyTorch does by default, and a bias is a second kernel.
local Call = require("runtimes.gpu.call")
local depthwise = require("cuda.depthwise")
local heuristics = require("cuda.heuristics")
local images = require("runtimes.gpu.images")
local product = require("opcost.rules").product
local views = require("runtimes.gpu.views")

local rules = require("opcost.rules").new {}

-- When PyTorch hands a planar depthwise convolution to cuDNN; from its check_cudnn_depthwise_workload_with_filter.
local LEAST_TILED_CHANNELS = 32
local LEAST_TILED_WIDTH = 7 -- of the input
local MOST_TILED_TAPS = 5 * 5

---An input gradient, and so a transposed convolution, swaps the two sides and meets fewer taps for each result.
---@param conv cuda.Convolution changed in place
local function reverse(conv)
  conv.in_channels, conv.out_channels = conv.out_channels, conv.in_channels
  conv.in_positions, conv.out_positions = conv.out_positions, conv.in_positions
  conv.taps = math.max(1, conv.taps * conv.in_positions / math.max(conv.out_positions, 1))
end

---@param call gpu.Call
---@return cuda.Convolution
local function sizes_of(call)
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
    channels_last = images.channels_last(call),
  }
  if geometry.pass == "input_gradient" then reverse(conv) end
  return conv
end

---@param conv cuda.Convolution
---@param input integer[] the spatial dims
---@return boolean
local function cudnn_takes_planar_depthwise(conv, input)
  local width = input[#input] or 1
  if conv.dtype ~= "float16" or conv.taps > MOST_TILED_TAPS then return false end
  if conv.groups < LEAST_TILED_CHANNELS or width < LEAST_TILED_WIDTH then return false end
  return conv.stride == 1 or conv.batch == 1
end

---@param call gpu.Call
---@param conv cuda.Convolution
local function start_depthwise(call, conv)
  if conv.channels_last then
    call:main(depthwise.channels_last(call.card, conv))
    call:add_bias()
  elseif cudnn_takes_planar_depthwise(conv, call.geometry.input) then
    call:main(depthwise.tiled(call.card, conv))
    call:add_bias()
  else
    call:main(depthwise.native(call.card, conv))
  end
end

---@param call gpu.Call
---@param conv cuda.Convolution
local function start_cudnn(call, conv)
  local algorithm = heuristics.convolution(call.card, conv)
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

rules:family("convolution", Call.rule(function(call)
  local conv = sizes_of(call)
  if not conv.channels_last then views.make_contiguous(call, call.operands.source) end
  if conv.groups > 1 and conv.in_channels == 1 then
    start_depthwise(call, conv)
  else
    start_cudnn(call, conv)
  end
  images.keep_channels_last(call)
end))

return rules
