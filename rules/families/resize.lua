-- Resampling: each result is a weighted sum of the input elements around a point.
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("opcost.rules").product
local roles = require("families.roles")

local TAPS = { nearest = 1, linear = 2, cubic = 4 } -- along one axis

---@param op opcost.Op
---@param g table `mode` ("nearest", "linear" or "cubic"); optionally `axes`, how many are interpolated (by default,
---those whose size changes), `taps`, `channels_last` and `source`, the input that is sampled, or its number
---@return opcost.Work
local function resize(op, g)
  if type(g.source) == "number" then g.source = operands.input(op, g.source) end
  local x = roles.assign(op, "resize", g).source or operands.input(op, 1)
  local y = operands.output(op)
  local along = TAPS[g.mode] or error(("unknown interpolation mode '%s'"):format(g.mode), 0)
  g.input, g.output, g.elements = x:dims(), y:dims(), y.elements
  local changed = 0
  for i, dim in ipairs(g.output) do
    if dim ~= g.input[i] then changed = changed + 1 end
  end
  g.axes, g.channels_last = g.axes or changed, g.channels_last or false
  if not g.taps then
    g.taps = 1
    for _ = 1, g.axes do g.taps = product(g.taps, along) end
  end
  local samples = product(g.elements, g.taps)
  return {
    family = "resize",
    geometry = g,
    dtype = x.dtype,
    ops = g.taps > 1 and product(samples, p.multiply + p.add) or samples,
    read = { [x.position] = operands.bytes(x, math.min(samples, x.elements)) },
  }
end

return resize
