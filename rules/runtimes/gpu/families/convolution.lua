-- Convolutions, with the copies that bring their operands into one memory format.
local Call = require("runtimes.gpu.call")
local convolution = require("runtimes.gpu.convolution")
local images = require("runtimes.gpu.images")

local rules = require("opcost.rules").new {}

rules:family("convolution", Call.rule(function(call)
  local format = images.format(call)
  images.make_dense(call, format, call.operands.source)
  convolution.start(call, format.channels_last)
  if call.geometry.pass ~= "filter_gradient" then images.keep_format(call, format) end
end))

return rules
