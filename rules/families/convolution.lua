-- Convolutions. The geometry is always the forward convolution's, since its two gradients visit the same pairs of
-- result and weight. A transposed convolution is the gradient with respect to the input.
local operands = require("families.operands")
local product = require("opcost.rules").product
local roles = require("families.roles")

---@param op opcost.Op
---@param g table `batch`, `in_channels`, `out_channels` and the lists `input`, `output` and `kernel`; optionally
---`pass`, `groups`, `strides`, `dilations`, `channels_last`, `epilogue`, `dtype`, and the tensors `source`, `weights`
---and `bias` (or true)
---@return opcost.Work
local function convolution(op, g)
  roles.assign(op, "convolution", g)
  g.pass, g.groups, g.epilogue = g.pass or "forward", g.groups or 1, g.epilogue or 0
  g.strides, g.dilations = g.strides or operands.ones(#g.kernel), g.dilations or operands.ones(#g.kernel)
  g.channels_last, g.bias = g.channels_last or false, g.bias or false
  if g.groups < 1 then error(("1 or more groups expected, got %d"):format(g.groups), 0) end
  local results = product(g.batch, g.out_channels, g.output)
  local produced = g.pass == "forward" and results or product(g.batch, g.in_channels, g.input)
  return {
    family = "convolution",
    geometry = g,
    dtype = g.dtype or operands.output(op).dtype,
    macs = product(results, -(-g.in_channels // g.groups), g.kernel),
    ops = product(produced, (g.bias and 1 or 0) + g.epilogue),
  }
end

return convolution
