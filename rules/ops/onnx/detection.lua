-- Ops that sample images at points or in boxes that are data, as detection models do.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local convolutions = require("ops.onnx.common.convolutions")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local resize = require("families.resize")
local sampling = require("ops.onnx.common.sampling")
local selections = require("shapes.selections")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = api.new { dialect = "onnx" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

local BILINEAR_TAPS = 4 -- the pixels around a point
local ASSUMED_SAMPLES = 2 * 2 -- in a bin of RoiAlign, where the boxes decide

---Samples along every spatial dim.
---@param op opcost.Op
---@return opcost.Work
local function sampling_cost(op)
  local rank = input(op, 1).rank or 4
  return resize(op, { mode = sampling.mode(op, "linear"), axes = math.max(rank - 2, 0) })
end

rules:op({ "GridSample", "com.microsoft:GridSample" }, {
  shape = function(op)
    local rank = input(op, 1).rank or input(op, 2).rank
    if not rank then return like(op, nil) end
    local x = shapes.at_least(shape_of(op, 1, rank), 3, "input 1")
    local grid = shape_of(op, 2, rank)
    return like(op, shapes.join(shapes.sub(x, 1, 2), shapes.sub(grid, 2, rank - 1)))
  end,
  cost = sampling_cost,
})

rules:op("AffineGrid", {
  shape = function(op)
    local size = shapes.at_least(operands.sizes(op, 2), 4, "the size")
    if not size then return like(op, nil) end
    local spatial = shapes.sub(size, 3)
    return like(op, shapes.join({ size[1] }, spatial, { #spatial }))
  end,
  cost = function(op) return elementwise(op, output(op):dim(-1) * (p.multiply + p.add)) end,
})

---An image of one size for each box of the second input.
---@param op opcost.Op
---@param size integer[] height and width
---@return opcost.TensorSpec
local function crops(op, size)
  local boxes = shape_of(op, 2, 2)[1]
  local channels = shape_of(op, 1, 4)[2]
  return like(op, { boxes, channels, size[1], size[2] })
end

rules:op("com.microsoft:CropAndResize", {
  shape = function(op) return crops(op, shapes.ranked(operands.sizes(op, 4), 2, "the crop size")) end,
  cost = sampling_cost,
})

rules:op("RoiAlign", {
  shape = function(op)
    local result = crops(op, { attribute.count(op, "output_height", 1), attribute.count(op, "output_width", 1) })
    local batch_indices = shape_of(op, 3, 1)
    result.shape[1] = dims.merge(result.shape[1], batch_indices[1])
    return result
  end,
  cost = function(op)
    local ratio = attribute.integer(op, "sampling_ratio", 0)
    local samples = ratio > 0 and api.product(ratio, ratio) or ASSUMED_SAMPLES
    local work = resize(op, { mode = "linear", axes = 2, taps = api.product(samples, BILINEAR_TAPS) })
    if ratio <= 0 then work.inaccurate = "the samples of a bin depend on the boxes, and count as 2 x 2" end
    return work
  end,
})

rules:op("MaxRoiPool", {
  shape = function(op)
    local pooled = values.to_shape(attribute.integers(op, "pooled_shape"))
    return crops(op, shapes.ranked(pooled, 2, "'pooled_shape'"))
  end,
  cost = function(op)
    local x = input(op, 1)
    local boxes = input(op, 2):dim(1)
    local image_elements = measure.share(x.elements, x:dim(1))
    return {
      ops = api.product(boxes, image_elements, p.compare),
      inaccurate = "the sizes of the boxes depend on data, and each counts as the whole image",
    }
  end,
})

rules:op("NonMaxSuppression", {
  -- A batch, a class and a box for each box that is kept.
  shape = function(op)
    local batch, classes, boxes = table.unpack(shape_of(op, 2, 3))
    local limit = 0 -- as ONNX defines it, for a node that gives none
    if op:input(3) then limit = values.known(operands.scalar(op, 3)) or boxes end
    local kept = dims.product { batch, classes, dims.min(boxes, math.max(limit, 0)) }
    return selections.sized("int64", { -1, 3 }, 1, kept)
  end,
  cost = function(op)
    local scores = input(op, 2)
    return algorithms.suppression(scores, scores:dim(-1), op:input(3))
  end,
})

local DEFORMABLE = { bias = 4 }

rules:op("DeformConv", {
  shape = function(op, ctx) return like(op, convolutions.shape(op, DEFORMABLE, ctx)) end,
  -- Every input value that meets the kernel is first sampled at its offset, and then scaled if there is a mask.
  cost = function(op)
    local work = convolutions.cost(op, DEFORMABLE)
    local geometry = assert(work.geometry)
    local per_sample = BILINEAR_TAPS * (p.multiply + p.add)
    if op:input(5) then per_sample = per_sample + p.multiply end
    local samples = api.product(geometry.batch, geometry.in_channels, geometry.output, geometry.kernel)
    work.ops = api.sum(work.ops, api.product(samples, per_sample))
    return work
  end,
})

return rules
