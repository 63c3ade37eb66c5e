-- Moves between space, batch and depth, and patches of images.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local formats = require("ops.tensorflow.common.formats")
local operands = require("ops.tensorflow.common.operands")
local padding = require("ops.tensorflow.common.padding")
local shapes = require("shapes.shapes")
local windows = require("ops.tensorflow.common.windows")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local rearrange = costs.copy("rearrange")

---@param op opcost.Op
---@return integer
local function block_size(op)
  local size = operands.attr(op, "block_size")
  if math.type(size) ~= "integer" or size < 1 then fail("block_size must be positive, got %s", size) end
  return size
end

---A rule that applies one function to the height and the width, and the other to the channels.
---@param on_space fun(dim: integer, by: integer, what: string): integer
---@param on_depth fun(dim: integer, by: integer, what: string): integer
---@return fun(op: opcost.Op): opcost.TensorSpec
local function exchange(on_space, on_depth)
  return function(op)
    local shape = operands.ranked(op, 1, formats.is_vectorised(op) and 5 or 4)
    local block = block_size(op)
    local channel = formats.channel(op, 4)
    local height = formats.channels_first(op) and 3 or 2
    shape[height] = on_space(shape[height], block, "the height")
    shape[height + 1] = on_space(shape[height + 1], block, "the width")
    shape[channel] = on_depth(shape[channel], dims.multiply(block, block), "the channels")
    return like(op, shape)
  end
end

rules:op("SpaceToDepth", { defaults = formats.IMAGES, shape = exchange(dims.divide, dims.multiply), cost = rearrange })
rules:op("DepthToSpace", { defaults = formats.IMAGES, shape = exchange(dims.multiply, dims.divide), cost = rearrange })

---The input's shape, the block's, and the padding or cropping of each dim of the block.
---@param op opcost.Op
---@return shapes.Shape shape, integer[] block, integer[] amounts
local function blocks(op)
  if not op.type:find("ND$") then
    local size = block_size(op)
    return operands.ranked(op, 1, 4), { size, size }, padding.amounts(op, 2, 2) --[[@as integer[] ]]
  end
  local block = operands.stated_shape(op, 2)
  if not block then return nil, {}, {} end
  return operands.at_least(op, 1, #block + 1), block, padding.amounts(op, 3, #block) --[[@as integer[] ]]
end

rules:op({ "SpaceToBatch", "SpaceToBatchND" }, {
  shape = function(op)
    local shape, block, pads = blocks(op)
    if not shape then return like(op, shapes.filled(input(op, 1).rank)) end
    shape[1] = dims.multiply(shape[1], dims.product(block))
    for i, size in ipairs(block) do
      local padded = dims.add(shape[i + 1], pads[i])
      shape[i + 1] = dims.divide(padded, size, "a padded dim")
    end
    return like(op, shape)
  end,
  cost = rearrange,
})

rules:op({ "BatchToSpace", "BatchToSpaceND" }, {
  shape = function(op)
    local shape, block, crops = blocks(op)
    if not shape then return like(op, shapes.filled(input(op, 1).rank)) end
    shape[1] = dims.divide(shape[1], dims.product(block), "the batch")
    for i, size in ipairs(block) do
      local spread = dims.multiply(shape[i + 1], size)
      shape[i + 1] = padding.crop(spread, crops[i])
    end
    return like(op, shape)
  end,
  cost = rearrange,
})

---@param count integer of spatial dims
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function patches(count)
  return function(op)
    local kernel = formats.spatial(op, operands.attr(op, "ksizes"), count, "ksizes")
    local shape = windows.slide(op, operands.ranked(op, 1, count + 2), kernel)
    shape[#shape] = dims.multiply(shape[#shape], dims.product(kernel))
    return like(op, shape)
  end
end

rules:op("ExtractImagePatches", { shape = patches(2), cost = rearrange })
rules:op("ExtractVolumePatches", { shape = patches(3), cost = rearrange })

return rules
