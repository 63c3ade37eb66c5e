-- The window that a convolution or a pool slides over its input. Channels come second unless a function says otherwise.
local attribute = require("ops.onnx.common.attribute")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local windows = require("shapes.windows")

local sliding = {}

-- By the value of `auto_pad`.
local PADDINGS = { [""] = "given", NOTSET = "given", VALID = "none", SAME_UPPER = "same", SAME_LOWER = "same" }
local NOTHING = {}

---@class onnx.Sliding
---@field kernel integer[]? nil if it is left to the weights
---@field strides integer[]?
---@field dilations integer[]?

---A list with entries for each spatial dim. An empty one counts as left out.
---@param op opcost.Op
---@param name string
---@return integer[]?
function sliding.list(op, name)
  local list = attribute.integers(op, name, NOTHING)
  if #list > 0 then return list end
end

---@param op opcost.Op
---@param needs_kernel boolean? there are no weights to take it from
---@return onnx.Sliding
function sliding.read(op, needs_kernel)
  local kernel = attribute.integers(op, "kernel_shape", attribute.OPTIONAL)
  if needs_kernel and not kernel then fail("the attribute 'kernel_shape' is missing") end
  for i = 1, #(kernel or NOTHING) do
    if kernel[i] < 1 then fail("'kernel_shape' must be positive, got %d", kernel[i]) end
  end
  return { kernel = kernel, strides = sliding.list(op, "strides"), dilations = sliding.list(op, "dilations") }
end

---The list, which must have that many entries. One that is left out is empty.
---@param list integer[]?
---@param name string
---@param count integer
---@return integer[]
function sliding.sized(list, name, count)
  if not list then return NOTHING end
  if #list ~= count then fail("'%s' has %d entries, but %d are needed", name, #list, count) end
  return list
end

---@param op opcost.Op
---@param count integer of spatial dims
---@param pads integer[]? in the place of the attribute
---@return integer[] pads those before each dim, then those after
---@return boolean same the pads are whatever makes the output the input over the stride
local function padding(op, count, pads)
  local auto_pad = attribute.text(op, "auto_pad", "NOTSET")
  local kind = PADDINGS[auto_pad] or fail("'%s' is not a kind of auto_pad", auto_pad)
  if pads and #pads ~= 2 * count then fail("the pads have %d entries, but %d are needed", #pads, 2 * count) end
  if kind ~= "given" then return NOTHING, kind == "same" end
  return pads or sliding.sized(sliding.list(op, "pads"), "pads", 2 * count), false
end

---The window along each spatial dim.
---@param op opcost.Op
---@param window onnx.Sliding with its kernel
---@param stated_pads integer[]? in the place of the attribute
---@return shapes.Window[]
function sliding.windows(op, window, stated_pads)
  local count = #window.kernel
  local pads, same = padding(op, count, stated_pads)
  local strides = sliding.sized(window.strides, "strides", count)
  local dilations = sliding.sized(window.dilations, "dilations", count)
  local ceil = attribute.flag(op, "ceil_mode")
  local list = {}
  for i = 1, count do
    list[i] = {
      size = window.kernel[i],
      stride = strides[i] or 1,
      dilation = dilations[i] or 1,
      before = pads[i],
      after = pads[count + i],
      same = same,
      ceil = ceil,
    }
  end
  return list
end

---The shape of the result.
---@param op opcost.Op
---@param window onnx.Sliding with its kernel
---@param x integer[]
---@param channels integer of the result
---@return integer[]
function sliding.slide(op, window, x, channels)
  local shape = shapes.with(x, 2, channels) --[[@as integer[] ]]
  local by_dim = sliding.windows(op, window)
  for i = 1, #by_dim do
    local places = windows.output(x[i + 2], by_dim[i])
    if places == 0 and x[i + 2] ~= 0 then fail("a window of %s does not fit %s", window.kernel, x) end
    shape[i + 2] = places
  end
  return shape
end

---@param shape shapes.Shape with the channels last
---@return shapes.Shape
function sliding.to_channels_first(shape)
  if not shape then return nil end
  shapes.at_least(shape, 2, "a channels-last operand")
  return shapes.join({ shape[1], shape[#shape] }, shapes.sub(shape, 2, #shape - 1))
end

---@param shape shapes.Shape with the channels second
---@return shapes.Shape
function sliding.to_channels_last(shape)
  if not shape then return nil end
  return shapes.join({ shape[1] }, shapes.sub(shape, 3), { shape[2] })
end

return sliding
