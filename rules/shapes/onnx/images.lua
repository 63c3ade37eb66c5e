-- Ops that resample images, cut regions from them or move pixels between space and channels.
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fail = require("shapes.fail")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local sliding = require("shapes.onnx.sliding")
local values = require("shapes.values")
local windows = require("shapes.windows")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape

---A dim times a scale, in float32 as runtimes work it out.
---@param dim integer
---@param scale shapes.Element
---@param rounding number? added before the size is rounded down
---@return integer
local function scaled(dim, scale, rounding)
  if scale == 1 then return dim end
  if type(scale) == "table" then return -1 end
  if scale <= 0 then fail("a scale must be positive, got %s", scale) end
  if dim < 0 then return -1 end
  return dims.from_real((values.known(elements.cast(dim * (scale + 0.0), "float32")) or math.huge) + (rounding or 0))
end

---The one scale that makes every dim no larger, or no smaller, than its size.
---@param policy string
---@param from integer[]
---@param sizes integer[]
---@return shapes.Element
local function common_scale(policy, from, sizes)
  local pick, scale = policy == "not_larger" and math.min or math.max, nil
  for i, size in ipairs(sizes) do
    if size < 0 or from[i] <= 0 then return values.UNKNOWN end
    scale = pick(scale or size / from[i], size / from[i])
  end
  return elements.cast(scale or 1, "float32")
end

---@param op opcost.Op
---@param list shapes.Value an entry for each axis that is resized
---@param are_sizes boolean or else scales
---@return opcost.TensorSpec
local function resize(op, list, are_sizes)
  local axes, policy = operands.integers(op, "axes", false), operands.text(op, "keep_aspect_ratio_policy", "stretch")
  local shape = input(op, 1).shape or not axes and shapes.filled(list and #list)
  if not shape then return like(op, nil) end
  local positions, from = {}, {}
  for i = 1, #(axes or shape) do
    positions[i] = axes and shapes.axis(axes[i], #shape) or i
    from[i] = shape[positions[i]]
  end
  if list and #list ~= #from then fail("%d scales or sizes do not fit %d axes of %s", #list, #from, shape) end
  local sizes = are_sizes and values.to_shape(list)
  local scale = sizes and policy ~= "stretch" and common_scale(policy, from, sizes)
  for i, position in ipairs(positions) do
    shape[position] = scale and scaled(from[i], scale, 0.5)
      or sizes and sizes[i]
      or list and scaled(from[i], list[i])
      or -1
  end
  return like(op, shape)
end

rules:shape("Resize", function(op)
  if op.opset < 11 then return resize(op, operands.elements(op, 2), false) end
  -- An empty tensor stands for one that is left out.
  local sizes = op:input(4)
  local are_sizes = sizes ~= nil and values.count(sizes.shape) ~= 0
  return resize(op, values.elements(input(op, are_sizes and 4 or 3)), are_sizes)
end)

rules:shape("Upsample", function(op)
  if op:input(2) then return resize(op, operands.elements(op, 2), false) end
  local height = operands.number(op, "height_scale", false)
  local scales = height and { 1, 1, height, operands.number(op, "width_scale") } or operands.numbers(op, "scales")
  return resize(op, scales, false)
end)

rules:shape("DepthToSpace", function(op)
  local x, block = shape_of(op, 1, 4), operands.count(op, "blocksize")
  local channels = dims.divide(x[2], dims.multiply(block, block), "the channels do not fall into blocks")
  return like(op, { x[1], channels, dims.multiply(x[3], block), dims.multiply(x[4], block) })
end)

rules:shape("SpaceToDepth", function(op)
  local x, block = shape_of(op, 1, 4), operands.count(op, "blocksize")
  local function blocks(dim) return dims.divide(dim, block, "the image does not fall into blocks") end
  return like(op, { x[1], dims.product { x[2], block, block }, blocks(x[3]), blocks(x[4]) })
end)

rules:shape({ "GridSample", "com.microsoft:GridSample" }, function(op)
  local rank = input(op, 1).rank or input(op, 2).rank
  if not rank then return like(op, nil) end
  local x, grid = shapes.at_least(shape_of(op, 1, rank), 3, "input 1"), shape_of(op, 2, rank)
  return like(op, shapes.join(shapes.sub(x, 1, 2), shapes.sub(grid, 2, rank - 1)))
end)

rules:shape("AffineGrid", function(op)
  local size = shapes.at_least(operands.sizes(op, 2), 4, "the size")
  return like(op, size and shapes.join({ size[1] }, shapes.sub(size, 3), { #size - 2 }))
end)

rules:shape("RoiAlign", function(op)
  local height, width = operands.count(op, "output_height", 1), operands.count(op, "output_width", 1)
  return like(op, { dims.merge(shape_of(op, 2, 2)[1], shape_of(op, 3, 1)[1]), shape_of(op, 1, 4)[2], height, width })
end)

rules:shape("MaxRoiPool", function(op)
  local pooled = shapes.ranked(values.to_shape(operands.integers(op, "pooled_shape")), 2, "'pooled_shape'")
  return like(op, { shape_of(op, 2, 2)[1], shape_of(op, 1, 4)[2], pooled[1], pooled[2] })
end)

rules:shape("com.microsoft:CropAndResize", function(op)
  local size = shapes.ranked(operands.sizes(op, 4), 2, "the crop size")
  return like(op, { shape_of(op, 2, 2)[1], shape_of(op, 1, 4)[2], size[1], size[2] })
end)

rules:shape("MaxUnpool", function(op)
  local kernel = sliding.kernel(op)
  local shape = shape_of(op, 1, #kernel + 2)
  if op:input(3) then return like(op, shapes.ranked(operands.sizes(op, 3), #shape, "the output shape")) end
  for i, window in ipairs(sliding.windows(op, kernel)) do
    shape[i + 2] = windows.transposed(shape[i + 2], window)
  end
  return like(op, shape)
end)

rules:shape("Col2Im", function(op)
  local x, image, block = shape_of(op, 1, 3), operands.sizes(op, 2), operands.sizes(op, 3)
  local channels = dims.divide(x[2], dims.product(block), "the columns do not fall into blocks")
  return like(op, shapes.join({ x[1], channels }, image))
end)

rules:shape("ImageDecoder", function(op)
  return { dtype = "uint8", shape = { -1, -1, operands.text(op, "pixel_format", "RGB") == "Grayscale" and 1 or 3 } }
end)

return rules
