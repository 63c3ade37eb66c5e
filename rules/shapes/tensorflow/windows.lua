-- The result of sliding a window over a batch of images, for convolutions, pools and patches.
local fail = require("shapes.fail")
local formats = require("shapes.tensorflow.formats")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local window = require("shapes.windows")

local windows = {}

local PADDINGS = { SAME = true, VALID = true, EXPLICIT = true }

---The explicit padding before and after each spatial dim.
---@param op opcost.Op
---@param count integer of spatial dims
---@return integer[] before, integer[] after
local function explicit_pads(op, count)
  local pads, before, after = op.attrs.explicit_paddings or {}, {}, {}
  if #pads ~= 2 * (count + 2) then fail("explicit_paddings: %d entries expected, got %d", 2 * (count + 2), #pads) end
  for i = 1, count + 2 do
    before[i], after[i] = pads[2 * i - 1], pads[2 * i]
  end
  return formats.spatial(op, before, count, "padding"), formats.spatial(op, after, count, "padding")
end

---The image's shape, with each spatial dim replaced by the number of places that the window takes along it.
---@param op opcost.Op
---@param image integer[]
---@param kernel integer[] the window's spatial dims
---@param strides integer[]? one for each dim; the attribute by default
---@return integer[]
function windows.slide(op, image, kernel, strides)
  local count, padding, attrs = #kernel, operands.attr(op, "padding"), op.attrs
  if not PADDINGS[padding] then fail("the padding must be SAME, VALID or EXPLICIT, got '%s'", padding) end
  strides = formats.spatial(op, strides or operands.attr(op, "strides"), count, "strides")
  local dilations = formats.spatial(op, attrs.dilations or attrs.rates, count, "dilations")
  local before, after = {}, {}
  if padding == "EXPLICIT" then before, after = explicit_pads(op, count) end
  local result = shapes.sub(image) ---@cast result -nil
  local skipped = (attrs.batch_dims or 1) + (formats.channels_first(op) and 1 or 0)
  for i, size in ipairs(kernel) do
    result[skipped + i] = window.output(image[skipped + i], {
      size = size,
      stride = strides[i],
      dilation = dilations[i],
      before = before[i],
      after = after[i],
      same = padding == "SAME",
    })
  end
  return result
end

---The shape of a pool of the first input. Its window may also span channels.
---@param op opcost.Op
---@param count integer of spatial dims
---@param ksize integer[]? the attribute by default
---@param strides integer[]?
---@return integer[]
function windows.pool(op, count, ksize, strides)
  local rank = count + 2 + (op.attrs.data_format == "NCHW_VECT_C" and 1 or 0)
  ksize, strides = ksize or operands.attr(op, "ksize"), strides or operands.attr(op, "strides")
  local shape = windows.slide(op, operands.ranked(op, 1, rank), formats.spatial(op, ksize, count, "ksize"), strides)
  local channel = formats.channel(op, count + 2)
  shape[channel] = window.output(shape[channel], {
    size = ksize[channel] or 1,
    stride = strides[channel] or 1,
    dilation = 1,
    same = op.attrs.padding == "SAME",
  })
  return shape
end

return windows
