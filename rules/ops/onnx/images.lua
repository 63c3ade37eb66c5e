-- Ops that move pixels between space and channels, put them back in an image, or decode one.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local dims = require("shapes.dims")
local indexing = require("families.indexing")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local sliding = require("ops.onnx.common.sliding")
local windows = require("shapes.windows")

local rules = api.new { dialect = "onnx" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

---@param op opcost.Op
---@return opcost.Work
local function rearrange(op) return copy.whole(op, "rearrange") end

rules:op("DepthToSpace", {
  shape = function(op)
    local x = shape_of(op, 1, 4)
    local block = attribute.count(op, "blocksize")
    local channels = dims.divide(x[2], dims.multiply(block, block), "the channels do not fall into blocks")
    return like(op, { x[1], channels, dims.multiply(x[3], block), dims.multiply(x[4], block) })
  end,
  cost = rearrange,
})

rules:op("SpaceToDepth", {
  shape = function(op)
    local x = shape_of(op, 1, 4)
    local block = attribute.count(op, "blocksize")
    local channels = dims.product { x[2], block, block }
    local height = dims.divide(x[3], block, "the image does not fall into blocks")
    local width = dims.divide(x[4], block, "the image does not fall into blocks")
    return like(op, { x[1], channels, height, width })
  end,
  cost = rearrange,
})

rules:op("MaxUnpool", {
  shape = function(op)
    local window = sliding.read(op, true)
    local shape = shape_of(op, 1, #window.kernel + 2)
    if op:input(3) then return like(op, shapes.ranked(operands.sizes(op, 3), #shape, "the output shape")) end
    for i, along_dim in ipairs(sliding.windows(op, window)) do
      shape[i + 2] = windows.transposed(shape[i + 2], along_dim)
    end
    return like(op, shape)
  end,
  cost = function(op)
    return indexing.scatter(op, { table = output(op), updates = input(op, 1), indices = op:input(2) })
  end,
})

rules:op("Col2Im", {
  shape = function(op)
    local x = shape_of(op, 1, 3)
    local image, block = operands.sizes(op, 2), operands.sizes(op, 3)
    local channels = dims.divide(x[2], dims.product(block), "the columns do not fall into blocks")
    return like(op, shapes.join({ x[1], channels }, image))
  end,
  cost = function(op) return indexing.scatter(op, { table = output(op), updates = input(op, 1) }) end,
})

rules:op("ImageDecoder", {
  shape = function(op)
    local is_grey = attribute.text(op, "pixel_format", "RGB") == "Grayscale"
    return { dtype = "uint8", shape = { -1, -1, is_grey and 1 or 3 } }
  end,
  cost = function(op)
    return { ops = api.product(output(op).elements, p.special), inaccurate = "decoding depends on the image" }
  end,
})

return rules
