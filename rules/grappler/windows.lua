-- Windows that slide over an image, for convolutions and pools. Dilations are never read.
local sizes = require("grappler.sizes")
local sum = require("opcost.rules").sum
local type, math_type = type, math.type

local windows = {}

--- The dims of an image, as `sizes.fit` makes them.
---@param shape integer[]?
---@param channels_first boolean
---@return integer batch, integer channels, integer height, integer width
---@return boolean guessed
function windows.image(shape, channels_first)
  local dims, guessed = sizes.fit(shape, 4)
  if channels_first then return dims[1], dims[2], dims[3], dims[4], guessed end
  return dims[1], dims[4], dims[2], dims[3], guessed
end

--- The height and width in `strides` or `ksize`. Anything but a list of four integers counts as all 1s.
---@param list any
---@param channels_first boolean
---@return integer height
---@return integer width
function windows.spatial(list, channels_first)
  if type(list) ~= "table" or #list ~= 4 or math_type(list[1]) ~= "integer" then return 1, 1 end
  if channels_first then return list[3], list[4] end
  return list[2], list[3]
end

--- The places of a window along one axis. It can be 0 or negative, and is then used as it is.
---@param extent integer
---@param kernel integer
---@param stride integer not 0
---@param padding any all but "VALID" is "SAME"
---@return integer
function windows.places(extent, kernel, stride, padding)
  local span = sum(extent, stride, padding == "VALID" and -kernel or -1)
  if span >= 0 and stride > 0 then return span // stride end
  return (span - math.fmod(span, stride)) // stride -- toward zero, as in C
end

return windows
