-- Sliding a window over a batch of images, for convolutions, pools and patches.
local fail = require("shapes.fail")
local formats = require("ops.tensorflow.common.formats")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local window = require("shapes.windows")

local windows = {}

local PADDINGS = { SAME = true, VALID = true, EXPLICIT = true }

---The explicit padding before and after each spatial dim.
---@param op opcost.Op
---@param count integer of spatial dims
---@return integer[] before
---@return integer[] after
function windows.explicit_pads(op, count)
  local pads = op.attrs.explicit_paddings or {}
  local rank = count + 2
  if #pads ~= 2 * rank then fail("explicit_paddings: %d entries expected, got %d", 2 * rank, #pads) end
  local before, after = {}, {}
  for i = 1, rank do
    before[i] = pads[2 * i - 1]
    after[i] = pads[2 * i]
  end
  return formats.spatial(op, before, count, "padding"), formats.spatial(op, after, count, "padding")
end

---The window's strides and dilations along the spatial dims.
---@param op opcost.Op
---@param count integer of spatial dims
---@param strides integer[]? one for each dim
---@return integer[] strides
---@return integer[] dilations
function windows.steps(op, count, strides)
  local dilations = op.attrs.dilations or op.attrs.rates
  return formats.spatial(op, strides, count, "strides"), formats.spatial(op, dilations, count, "dilations")
end

---Refuses sizes or steps below 1. An op record reaches its cost rule without the shape rule's checks.
---@param entries integer[]
---@param name string
---@return integer[] entries
function windows.positive(entries, name)
  for _, entry in ipairs(entries) do
    if entry < 1 then fail("%s: positive entries expected, got %s", name, entry) end
  end
  return entries
end

---The image's shape, with each spatial dim replaced by the number of places that the window takes along it.
---@param op opcost.Op
---@param image integer[]
---@param kernel integer[] the window's spatial dims
---@param strides integer[]? one for each dim; the attribute by default
---@return integer[]
function windows.slide(op, image, kernel, strides)
  local count = #kernel
  local mode = operands.attr(op, "padding")
  if not PADDINGS[mode] then fail("the padding must be SAME, VALID or EXPLICIT, got '%s'", mode) end
  local steps, dilations = windows.steps(op, count, strides or operands.attr(op, "strides"))
  local before, after = {}, {}
  if mode == "EXPLICIT" then before, after = windows.explicit_pads(op, count) end

  local leading = op.attrs.batch_dims or 1
  if formats.channels_first(op) then leading = leading + 1 end
  local result = shapes.sub(image) ---@cast result -nil
  for i, size in ipairs(kernel) do
    result[leading + i] = window.output(image[leading + i], {
      size = size,
      stride = steps[i],
      dilation = dilations[i],
      before = before[i],
      after = after[i],
      same = mode == "SAME",
    })
  end
  return result
end

return windows
