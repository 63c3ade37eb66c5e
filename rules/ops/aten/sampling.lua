-- Resizing images, sampling them at points or in boxes, and choosing boxes.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local ceil_divide = require("shapes.dims").ceil_divide
local define = require("ops.aten.common.forms").define
local elementwise = require("families.elementwise")
local operands = require("families.operands")
local p = require("families.primitives")
local resize = require("families.resize")

local rules = api.new { dialect = "aten" }
local input, output = arguments.input, arguments.output

local AXIS_TAPS = { nearest = 1, linear = 2, cubic = 4 }

---@param op opcost.Op
---@return string # the mode that its name has
local function mode_of(op) return op.type:match("nearest") or op.type:match("linear") or "cubic" end

rules:cost(define([[
  upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_linear1d upsample_bilinear2d upsample_trilinear3d
  _upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d upsample_bicubic2d
]], function(op) return resize(op, { mode = mode_of(op) }) end))

-- An antialiasing filter widens as the image shrinks.
rules:cost(define("_upsample_bilinear2d_aa _upsample_bicubic2d_aa", function(op)
  local mode, taps = mode_of(op), 1
  for axis = -2, -1 do
    local shrinking = input(op, 1):dim(axis) / math.max(output(op):dim(axis), 1)
    taps = api.product(taps, math.ceil(AXIS_TAPS[mode] * math.max(shrinking, 1)))
  end
  return resize(op, { mode = mode, axes = 2, taps = taps })
end))

-- Each element of the gradient goes back to the taps that it came from.
rules:cost(define([[
  upsample_nearest1d_backward upsample_nearest2d_backward upsample_nearest3d_backward upsample_linear1d_backward
  upsample_bilinear2d_backward upsample_trilinear3d_backward upsample_bicubic2d_backward
  _upsample_nearest_exact1d_backward _upsample_nearest_exact2d_backward _upsample_nearest_exact3d_backward
]], function(op)
  local forward_taps = resize(op, { mode = mode_of(op) }).geometry.taps
  local samples = api.product(input(op, 1).elements, forward_taps)
  local taps = ceil_divide(samples, math.max(output(op).elements, 1))
  return resize(op, { mode = mode_of(op), taps = taps })
end))

local GRID_MODES = { [0] = "linear", "nearest", "cubic" } -- by `interpolation_mode`

---@param op opcost.Op
---@return opcost.Work
local function sample_at_grid(op)
  local mode = GRID_MODES[op.attrs.interpolation_mode] or "linear"
  return resize(op, { mode = mode, axes = #operands.dims(input(op, 1), 4) - 2 })
end

rules:cost(define("grid_sampler grid_sampler_2d grid_sampler_3d cudnn_grid_sampler", sample_at_grid))

-- The gradients of the image and of the grid each visit the taps of the forward pass.
rules:cost(define("grid_sampler_2d_backward grid_sampler_3d_backward", function(op)
  local forward = sample_at_grid(arguments.only(op, { input(op, 2) }, { input(op, 1) }))
  return { ops = api.product(2, forward.ops) }
end))

rules:cost(define("affine_grid_generator", function(op) return elementwise(op, output(op):dim(-1) * p.scaled_add) end))

local ASSUMED_SAMPLES = 2 * 2 -- in a bin, where the boxes decide
local BILINEAR_TAPS = 4

rules:cost(define("torchvision:roi_align torchvision:ps_roi_align", function(op)
  local ratio = arguments.integer(op, "sampling_ratio", 0)
  local samples = ratio > 0 and api.product(ratio, ratio) or ASSUMED_SAMPLES
  local work = resize(op, { mode = "linear", axes = 2, taps = api.product(samples, BILINEAR_TAPS) })
  if ratio <= 0 then work.inaccurate = "the samples of a bin depend on the boxes, and count as 2 x 2" end
  return work
end))

rules:cost(define("torchvision:roi_pool torchvision:ps_roi_pool", function(op)
  local x, boxes = input(op, 1), input(op, 2):dim(1)
  return {
    ops = api.product(boxes, operands.share(x.elements, x:dim(1)), p.compare),
    inaccurate = "the sizes of the boxes depend on data, and each counts as the whole image",
  }
end))

rules:cost(define("torchvision:nms", function(op)
  local scores = input(op, 2)
  return algorithms.suppression(scores, scores.elements)
end))

return rules
