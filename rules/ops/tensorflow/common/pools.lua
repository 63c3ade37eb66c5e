-- The shapes and costs of pools, which the plain and quantised ops and their gradients share.
local api = require("opcost.rules")
local formats = require("ops.tensorflow.common.formats")
local operands = require("ops.tensorflow.common.operands")
local pool = require("families.pool")
local window = require("shapes.windows")
local windows = require("ops.tensorflow.common.windows")

local input, output = operands.input, operands.output

local pools = {}

---The window's size and strides, with an entry for each dim. The V2 ops have them as their last two inputs.
---@param op opcost.Op
---@return integer[]? ksize
---@return integer[]? strides
function pools.window(op)
  if not op.type:find("V2$") then return op.attrs.ksize, op.attrs.strides end
  local last = math.max(#op.inputs, 3)
  local ksize = op.attrs.ksize or operands.known_value(op, last - 1)
  local strides = op.attrs.strides or operands.known_value(op, last)
  return ksize, strides
end

---The shape of a pool of the first input. Its window may also span channels.
---@param op opcost.Op
---@param count integer of spatial dims
---@return integer[]
function pools.shape(op, count)
  local ksize, strides = pools.window(op)
  ksize = ksize or operands.attr(op, "ksize")
  strides = strides or operands.attr(op, "strides")
  local rank = count + 2
  local image = operands.ranked(op, 1, formats.is_vectorised(op) and rank + 1 or rank)
  local shape = windows.slide(op, image, formats.spatial(op, ksize, count, "ksize"), strides)
  local channel = formats.channel(op, rank)
  shape[channel] = window.output(shape[channel], {
    size = ksize[channel] or 1,
    stride = strides[channel] or 1,
    dilation = 1,
    same = op.attrs.padding == "SAME",
  })
  return shape
end

---A cost rule for a pool, or for its gradient.
---@param kind "max"|"average"
---@param count integer of spatial dims
---@param gradient integer? the input that holds it
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
function pools.cost(kind, count, gradient)
  return function(op)
    -- The image and the result of the forward pool.
    local image, result = input(op, 1), output(op)
    if gradient then image, result = output(op), input(op, gradient) end
    local ksize, strides = pools.window(op)
    local _, _, image_sizes = formats.image(op, image, count)
    local batch, channels, result_sizes = formats.image(op, result, count)
    local work = pool(op, {
      kind = kind,
      source = input(op, gradient or 1),
      batch = batch,
      channels = channels,
      input = image_sizes,
      output = result_sizes,
      kernel = windows.positive(formats.spatial(op, ksize, count, "ksize"), "ksize"),
      strides = windows.positive(windows.steps(op, count, strides), "strides"),
      channels_last = not formats.channels_first(op),
      gradient = gradient ~= nil,
    })
    if ksize then
      local window_channels = ksize[formats.channel(op, count + 2)] or 1
      work.ops = api.product(work.ops, math.max(window_channels, 1))
    else
      work.inaccurate = "the size of the window is not known"
    end
    return work
  end
end

return pools
