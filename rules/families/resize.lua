-- Resampling: each result is a weighted sum of the input elements around a point.
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("opcost.rules").product
local roles = require("families.roles")

local TAPS = { nearest = 1, linear = 2, cubic = 4 } -- along one axis

---@param input integer[]
---@param output integer[]
---@return integer
local function count_changed(input, output)
  local changed = 0
  for i, dim in ipairs(output) do
    if dim ~= input[i] then changed = changed + 1 end
  end
  return changed
end

---@param op opcost.Op
---@param geometry table `mode` ("nearest", "linear" or "cubic"); optionally `axes`, how many are interpolated (by
---default, those whose size changes), `taps`, `channels_last` and `source`, the input that is sampled, or its number
---@return opcost.Work
local function resize(op, geometry)
  local position = geometry.source
  if type(position) == "number" then geometry.source = operands.input(op, position) end
  local source = roles.assign(op, "resize", geometry).source or operands.input(op, 1)
  local result = operands.output(op)
  local axis_taps = TAPS[geometry.mode] or error(("unknown interpolation mode '%s'"):format(geometry.mode), 0)
  geometry.input = source:dims()
  geometry.output = result:dims()
  geometry.elements = result.elements
  geometry.axes = geometry.axes or count_changed(geometry.input, geometry.output)
  geometry.channels_last = geometry.channels_last or false
  if not geometry.taps then
    geometry.taps = 1
    for _ = 1, geometry.axes do geometry.taps = product(geometry.taps, axis_taps) end
  end

  local samples = product(geometry.elements, geometry.taps)
  local per_sample = geometry.taps > 1 and p.multiply + p.add or 1
  return {
    family = "resize",
    geometry = geometry,
    dtype = source.dtype,
    ops = product(samples, per_sample),
    read = { [source.position] = operands.bytes(source, math.min(samples, source.elements)) },
  }
end

return resize
