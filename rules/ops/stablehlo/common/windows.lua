-- XLA's sliding windows, whose input may be dilated as well as the window.
local operands = require("ops.stablehlo.common.operands")
local values = require("shapes.values")
local windows = require("shapes.windows")

local sliding = {}

---Lists with an entry for each dim that the window moves along. An entry that is not a number is unknown.
---@class stablehlo.Window
---@field strides shapes.Element[]
---@field input_dilations shapes.Element[]
---@field dilations shapes.Element[]
---@field padding shapes.Element[] two entries for each dim: before, and after

---@param op opcost.Op
---@param count integer of dims
---@param input_dilations string the attribute's name
---@param dilations string likewise
---@return stablehlo.Window
function sliding.of(op, count, input_dilations, dilations)
  local padding = {}
  for i = 1, 2 * count do padding[i] = 0 end
  if op.attrs.padding then padding = operands.per_dim(op, "padding", 2 * count) end
  return {
    strides = operands.per_dim(op, "window_strides", count, 1),
    input_dilations = operands.per_dim(op, input_dilations, count, 1),
    dilations = operands.per_dim(op, dilations, count, 1),
    padding = padding,
  }
end

---@param dim integer
---@param size integer of the window
---@param window stablehlo.Window
---@param i integer
---@return integer
local function places_along(dim, size, window, i)
  local known = values.known
  local stride, dilation = known(window.strides[i]), known(window.dilations[i])
  local gap = known(window.input_dilations[i])
  local before, after = known(window.padding[2 * i - 1]), known(window.padding[2 * i])
  if not (stride and dilation and gap and before and after) then return -1 end
  if gap ~= 1 and dim ~= 0 then dim = windows.span { size = dim, stride = 1, dilation = gap } end
  local along = { size = size, stride = stride, dilation = dilation, before = before, after = after }
  local is_too_long = dim >= 0 and size > 0 and dim + before + after < windows.span(along)
  if size == 0 or is_too_long then return 0 end
  return windows.output(dim, along)
end

---How many places the window takes along each dim.
---@param input integer[]
---@param sizes integer[] of the window
---@param window stablehlo.Window
---@return integer[]
function sliding.places(input, sizes, window)
  local places = {}
  for i, dim in ipairs(input) do places[i] = places_along(dim, sizes[i], window, i) end
  return places
end

---@param list shapes.Element[]
---@return integer[] # with 1 for an unknown entry
function sliding.counted(list)
  local known = {}
  for i, entry in ipairs(list) do known[i] = values.known(entry) or 1 end
  return known
end

return sliding
