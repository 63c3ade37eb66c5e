-- Convolutions. The geometry is always the forward convolution's, since its two gradients multiply the same pairs of
-- result and weight. A transposed convolution is the gradient with respect to the input.
local operands = require("families.operands")
local product = require("opcost.rules").product
local quantized = require("families.quantized")
local roles = require("families.roles")

---@param op opcost.Op
---@param geometry table `batch`, `in_channels`, `out_channels` and the lists `input`, `output` and `kernel`; optionally
---`pass`, `groups`, `strides`, `dilations`, `channels_last`, `epilogue`, `dtype`, and the tensors `source`, `weights`
---and `bias` (or true)
---@return opcost.Work
local function convolution(op, geometry)
  roles.assign(op, "convolution", geometry)
  geometry.pass = geometry.pass or "forward"
  geometry.groups = geometry.groups or 1
  geometry.epilogue = geometry.epilogue or 0
  geometry.strides = geometry.strides or operands.ones(#geometry.kernel)
  geometry.dilations = geometry.dilations or operands.ones(#geometry.kernel)
  geometry.channels_last = geometry.channels_last or false
  geometry.bias = geometry.bias or false
  if geometry.groups < 1 then error(("1 or more groups expected, got %d"):format(geometry.groups), 0) end

  local forward_results = product(geometry.batch, geometry.out_channels, geometry.output)
  local group_channels = -(-geometry.in_channels // geometry.groups) -- rounded up
  local results = forward_results
  if geometry.pass ~= "forward" then results = product(geometry.batch, geometry.in_channels, geometry.input) end
  local bias_adds = geometry.bias and 1 or 0
  local work = {
    family = "convolution",
    geometry = geometry,
    dtype = geometry.dtype or operands.output(op).dtype,
    macs = operands.macs(forward_results, group_channels, geometry.kernel),
    ops = product(results, bias_adds + geometry.epilogue),
  }
  return quantized.complete(op, work, results)
end

return convolution
