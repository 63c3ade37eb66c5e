-- Convolutions, pools and resizing. Where their channels allow, the first two work on blocks of channels.
local Call = require("runtimes.cpu.call")
local loops = require("cpu.loops")
local mlas = require("cpu.mlas")
local product = require("opcost.rules").product

local rules = require("opcost.rules").new {}

local LEAST_LANES = 8 -- MLAS has blocked kernels for AVX and wider
local CHANNEL_ALIGNMENT = 4 -- a reorder moves so many channels at once, and pads the last block
local TAPS_PER_STEP = 4 -- a bilinear result is one step of a scalar loop
local MAXIMA_PER_STEP = 8 -- a planar maximum pool does two operations on vectors of four

---@param call cpu.Call
---@return boolean
local function could_be_blocked(call)
  return call.cores.lanes >= LEAST_LANES and #call.geometry.kernel == 2
end

---@param geometry table
---@return boolean
local function is_depthwise(geometry)
  return geometry.groups > 1 and geometry.in_channels == geometry.groups and geometry.out_channels == geometry.groups
end

---@param call cpu.Call
---@return boolean
local function channels_suit_blocks(call)
  local geometry, lanes = call.geometry, call.cores.lanes
  if geometry.groups == 1 and geometry.in_channels < lanes then return true end
  if geometry.groups == 1 or is_depthwise(geometry) then return geometry.in_channels % CHANNEL_ALIGNMENT == 0 end
  local whole = geometry.groups * lanes -- every group must be whole blocks
  return geometry.in_channels % whole == 0 and geometry.out_channels % whole == 0
end

rules:family("convolution", Call.rule(function(call)
  local cores, geometry, source = call.cores, call.geometry, call.operands.source
  if not (geometry.pass == "forward" and could_be_blocked(call) and channels_suit_blocks(call)) then
    return mlas.planar_convolution(cores, geometry)
  end
  local weights = call.operands.weights
  if weights and call.params.optimize == 0 then call:reorder(weights, "reorder weights", true) end
  if is_depthwise(geometry) then
    call:in_blocks(source)
    return mlas.blocked_window(cores, geometry, geometry.groups)
  end
  local reads_planes = geometry.in_channels < cores.lanes -- as a network's first layer does
  call:in_blocks(not reads_planes and source or nil)
  return mlas.blocked_convolution(cores, geometry)
end))

rules:family("pool", Call.rule(function(call)
  local cores, geometry = call.cores, call.geometry
  local is_pytorch = call.params.optimize == 0 -- its pools on planes are scalar loops
  local is_plain = not (is_pytorch or geometry.gradient or geometry.returns_indices)
  if is_plain and could_be_blocked(call) and geometry.channels % cores.lanes == 0 then
    call:in_blocks(call.operands.source)
    return mlas.blocked_window(cores, geometry, geometry.channels)
  end
  local taps = 1.0 * product(geometry.batch, geometry.channels, geometry.output, geometry.kernel)
  if is_plain and geometry.kind == "max" then return loops.scalar(cores, taps / MAXIMA_PER_STEP) end
  return loops.scalar(cores, taps)
end))

rules:family("resize", Call.rule(function(call)
  return loops.scalar(call.cores, call.geometry.elements / TAPS_PER_STEP * call.geometry.taps)
end))

return rules
