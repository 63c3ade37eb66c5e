-- Moves between space, batch and depth, and the rarer ops that slide a window.
local contractions = require("shapes.tensorflow.contractions")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local formats = require("shapes.tensorflow.formats")
local operands = require("shapes.tensorflow.operands")
local padding = require("shapes.tensorflow.padding")
local shapes = require("shapes.shapes")
local windows = require("shapes.tensorflow.windows")

local like = operands.like

local rules = require("shapes.tensorflow.unmoved")()

local IMAGES = { defaults = { data_format = "NHWC" } }

---@param op opcost.Op
---@return integer
local function block_size(op)
  local size = operands.attr(op, "block_size")
  return math.type(size) == "integer" and size > 0 and size or fail("block_size must be positive, got %s", size)
end

---A rule that applies one function to the height and the width, and the other to the channels.
---@param on_space fun(dim: integer, by: integer, what: string): integer
---@param on_depth fun(dim: integer, by: integer, what: string): integer
---@return fun(op: opcost.Op): opcost.TensorSpec
local function exchange(on_space, on_depth)
  return function(op)
    local shape, block = operands.ranked(op, 1, op.attrs.data_format == "NCHW_VECT_C" and 5 or 4), block_size(op)
    local channel, height = formats.channel(op, 4), formats.channels_first(op) and 3 or 2
    shape[height] = on_space(shape[height], block, "the height")
    shape[height + 1] = on_space(shape[height + 1], block, "the width")
    shape[channel] = on_depth(shape[channel], dims.multiply(block, block), "the channels")
    return like(op, shape)
  end
end

rules:shape("SpaceToDepth", exchange(dims.divide, dims.multiply), IMAGES)
rules:shape("DepthToSpace", exchange(dims.multiply, dims.divide), IMAGES)

---The input's shape, the block's, and the padding or cropping of each dim of the block.
---@param op opcost.Op
---@return shapes.Shape shape, integer[] block, integer[] amounts
local function blocks(op)
  local general = op.type:sub(-2) == "ND"
  local block = general and operands.stated_shape(op, 2) or not general and { block_size(op), block_size(op) }
  if not block then return nil, {}, {} end
  local shape = general and operands.at_least(op, 1, #block + 1) or not general and operands.ranked(op, 1, 4)
  return shape or nil, block, padding.amounts(op, general and 3 or 2, #block) --[[@as integer[] ]]
end

rules:shape({ "SpaceToBatch", "SpaceToBatchND" }, function(op)
  local shape, block, pads = blocks(op)
  if not shape then return like(op, shapes.filled(operands.input(op, 1).rank)) end
  shape[1] = dims.multiply(shape[1], dims.product(block))
  for i, size in ipairs(block) do
    shape[i + 1] = dims.divide(dims.add(shape[i + 1], pads[i]), size, "a padded dim")
  end
  return like(op, shape)
end)

rules:shape({ "BatchToSpace", "BatchToSpaceND" }, function(op)
  local shape, block, crops = blocks(op)
  if not shape then return like(op, shapes.filled(operands.input(op, 1).rank)) end
  shape[1] = dims.divide(shape[1], dims.product(block), "the batch")
  for i, size in ipairs(block) do
    shape[i + 1] = padding.crop(dims.multiply(shape[i + 1], size), crops[i])
  end
  return like(op, shape)
end)

rules:shape({ "DataFormatVecPermute", "DataFormatDimMap" }, operands.same_as(1))
rules:shape("LRN", function(op) return like(op, operands.ranked(op, 1, 4)) end, { defaults = { depth_radius = 5 } })
rules:shape("BatchNormWithGlobalNormalization", operands.same_as(1))

rules:shape("MaxPoolV2", function(op)
  local ksize, strides = operands.integers(op, 2), operands.integers(op, 3)
  if not (ksize and strides) then return like(op, shapes.filled(operands.input(op, 1).rank or 4)) end
  return like(op, windows.pool(op, 2, ksize, strides))
end, IMAGES)

rules:shape("MaxPoolWithArgmax", function(op)
  local shape = windows.pool(op, 2)
  return like(op, shape), { dtype = op.attrs.Targmax, shape = shape }
end, { outputs = { "output", "argmax" }, defaults = { Targmax = "int64" } })

rules:shape({ "FractionalMaxPool", "FractionalAvgPool" }, function(op)
  local shape, ratios = operands.ranked(op, 1, 4), operands.attr(op, "pooling_ratio")
  if #ratios ~= 4 then fail("pooling_ratio: 4 entries expected, got %d", #ratios) end
  for i, dim in ipairs(shape) do
    if ratios[i] ~= 1 then shape[i] = dim >= 0 and dims.from_real(dim / ratios[i]) or -1 end
  end
  -- The two sequences are as TensorFlow infers them; its kernels make each one longer.
  return like(op, shape), { dtype = "int64", shape = { shape[2] } }, { dtype = "int64", shape = { shape[3] } }
end, { outputs = { "output", "row_pooling_sequence", "col_pooling_sequence" } })

rules:shape("Dilation2D", function(op, ctx)
  local filter = operands.ranked(op, 2, 3)
  local shape = windows.slide(op, operands.ranked(op, 1, 4), { filter[1], filter[2] })
  return like(op, shapes.merge(shape, { -1, -1, -1, filter[3] }, ctx))
end)

rules:shape({ "ExtractImagePatches", "ExtractVolumePatches" }, function(op)
  local count = op.type == "ExtractImagePatches" and 2 or 3
  local kernel = formats.spatial(op, operands.attr(op, "ksizes"), count, "ksizes")
  local shape = windows.slide(op, operands.ranked(op, 1, count + 2), kernel)
  shape[#shape] = dims.multiply(shape[#shape], dims.product(kernel))
  return like(op, shape)
end)

rules:shape("FusedPadConv2D", function(op)
  local image = padding.add(op, 2, operands.ranked(op, 1, 4))
  return like(op, contractions.convolution(op, 2, image, operands.ranked(op, 3, 4)))
end)

rules:shape("FusedResizeAndPadConv2D", function(op)
  local image = operands.ranked(op, 1, 4)
  local resized = shapes.join({ image[1] }, operands.stated_shape(op, 2, 2), { image[4] })
  return like(op, contractions.convolution(op, 2, padding.add(op, 3, resized), operands.ranked(op, 4, 4)))
end)

return rules.set
