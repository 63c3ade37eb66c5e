-- Resizing, cropping and recolouring images.
local api = require("opcost.rules")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local ranges = require("ops.tensorflow.common.quantized_ranges")
local resize = require("families.resize")
local shapes = require("shapes.shapes")

local input, output = operands.input, operands.output

local rules = api.new { dialect = "tensorflow" }

---A rule whose result is the first input's images, with the height and width that another input states.
---@param size integer that input
---@param dtype string? the images' own by default
---@return fun(op: opcost.Op): opcost.TensorSpec
local function resized(size, dtype)
  return function(op)
    local images = operands.ranked(op, 1, 4)
    operands.fitting(op, size, { 2 })
    local sizes = operands.stated_shape(op, size, 2)
    local shape = shapes.join({ images[1] }, sizes, { images[4] })
    return { dtype = dtype or input(op, 1).dtype, shape = shape }
  end
end

---@param mode string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function resize_cost(mode)
  return function(op) return resize(op, { mode = mode, channels_last = true }) end
end

local CORNERS = { align_corners = false, half_pixel_centers = false }

rules:op("ResizeNearestNeighbor", { defaults = CORNERS, shape = resized(2), cost = resize_cost("nearest") })
rules:op("ResizeBilinear", { defaults = CORNERS, shape = resized(2, "float32"), cost = resize_cost("linear") })
rules:op("ResizeBicubic", { defaults = CORNERS, shape = resized(2, "float32"), cost = resize_cost("cubic") })

rules:op("QuantizedResizeBilinear", {
  outputs = { "resized_images", "out_min", "out_max" },
  shape = function(op) return resized(2)(op), ranges.BOUND, ranges.BOUND end,
  cost = resize_cost("linear"),
})

-- Each result is the mean of the pixels that it covers.
rules:op("ResizeArea", {
  shape = resized(2, "float32"),
  cost = function(op)
    local covered = counted.share(input(op, 1).elements, output(op).elements)
    return resize(op, { mode = "linear", taps = math.max(covered, 1), channels_last = true })
  end,
})

---The cost of sampling an image at points that may lie anywhere in it.
---@param op opcost.Op
---@return opcost.Work
local function sampling_cost(op)
  local nearest = op.attrs.method == "nearest" or op.attrs.interpolation == "NEAREST"
  return resize(op, { mode = nearest and "nearest" or "linear", axes = 2, channels_last = true })
end

local BILINEAR = { method = "bilinear" }

rules:op("CropAndResize", {
  defaults = BILINEAR,
  shape = function(op)
    local count = operands.fitting(op, 2, { -1, 4 })[1]
    local boxes = operands.fitting(op, 3, { count })
    local channels = operands.ranked(op, 1, 4)[4]
    return { dtype = "float32", shape = shapes.join(boxes, operands.stated_shape(op, 4, 2), { channels }) }
  end,
  cost = sampling_cost,
})

rules:op({ "ImageProjectiveTransformV2", "ImageProjectiveTransformV3" }, { shape = resized(3), cost = sampling_cost })
rules:op({ "ExtractGlimpse", "ExtractGlimpseV2" }, { shape = resized(2, "float32"), cost = costs.slice })

local PIXELS = { nearest = 1, linear = 4, cubic = 16 } -- that one result comes from

---Each element of the gradient is added to the pixels that its result came from. No other input is read.
---@param op opcost.Op
---@param pixels integer
---@return opcost.Work
local function gradient_work(op, pixels)
  local gradient = input(op, 1)
  return { ops = api.product(gradient.elements, pixels, p.scaled_add), read = gradient.bytes }
end

---@param mode string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function gradient_cost(mode)
  return function(op) return gradient_work(op, PIXELS[mode]) end
end

rules:op("ResizeNearestNeighborGrad", { defaults = CORNERS, shape = resized(2), cost = gradient_cost("nearest") })
rules:op("ResizeBilinearGrad", { shape = operands.same_as(2), cost = gradient_cost("linear") })
rules:op("ResizeBicubicGrad", { shape = operands.same_as(2), cost = gradient_cost("cubic") })
rules:op("CropAndResizeGradBoxes", { defaults = BILINEAR, shape = operands.same_as(3), cost = gradient_cost("linear") })

rules:op("CropAndResizeGradImage", {
  defaults = BILINEAR,
  shape = function(op) return { dtype = op.attrs.T, shape = operands.stated_shape(op, 4, 4) } end,
  cost = function(op) return gradient_work(op, op.attrs.method == "nearest" and PIXELS.nearest or PIXELS.linear) end,
})

-- The pixels along one axis at which each of ScaleAndTranslate's kernels is not zero.
local KERNEL_WIDTHS = {
  box = 1,
  triangle = 2,
  lanczos1 = 2,
  gaussian = 3,
  keyscubic = 4,
  mitchellcubic = 4,
  lanczos3 = 6,
  lanczos5 = 10,
}
local HEIGHT, WIDTH = 2, 3 -- dims of a batch of images

---The pixels that one result comes from. With `antialias`, a kernel widens as much as the image shrinks.
---@param op opcost.Op
---@param image opcost.Tensor
---@param result opcost.Tensor
---@return integer
local function kernel_pixels(op, image, result)
  local kernel = op.attrs.kernel_type
  local width = KERNEL_WIDTHS[kernel:lower()] or fail("unknown kernel_type '%s'", kernel)
  local from, to = counted.dims(image, 4), counted.dims(result, 4)
  local pixels = 1
  for axis = HEIGHT, WIDTH do
    local widened = op.attrs.antialias and counted.share(api.product(width, from[axis]), to[axis]) or 0
    pixels = api.product(pixels, math.max(width, widened))
  end
  return pixels
end

local LANCZOS = { kernel_type = "lanczos3", antialias = true }

rules:op("ScaleAndTranslate", {
  defaults = LANCZOS,
  shape = resized(2, "float32"),
  cost = function(op)
    local taps = kernel_pixels(op, input(op, 1), output(op))
    return resize(op, { mode = "cubic", taps = taps, channels_last = true })
  end,
})

rules:op("ScaleAndTranslateGrad", {
  defaults = LANCZOS,
  shape = operands.same_as(2),
  cost = function(op) return gradient_work(op, kernel_pixels(op, output(op), input(op, 1))) end,
})

local HSV = p.clip + p.divide + p.scaled_add -- to or from it, for each channel of a pixel

rules:op({ "RGBToHSV", "HSVToRGB" }, { shape = operands.same_as(1), weight = HSV })
rules:op({ "AdjustHue", "AdjustSaturation" }, { shape = operands.same_as(1), weight = 2 * HSV })
rules:op("AdjustContrastv2", { shape = operands.same_as(1), weight = 2 * p.add + p.scaled_add })

return rules
