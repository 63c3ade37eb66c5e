-- TensorFlow's ops on images and sound.
local algorithms = require("families.algorithms")
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local operands = require("families.operands")
local p = require("families.primitives")
local resize = require("families.resize")
local api = require("opcost.rules")

local input, output, product = operands.input, operands.output, api.product

local rules = require("shapes.tensorflow.unmoved")()

---@param mode string
---@param ops string|string[]
local function resizes(mode, ops)
  rules:cost(ops, function(op) return resize(op, { mode = mode, channels_last = true }) end)
end

resizes("nearest", "ResizeNearestNeighbor")
resizes("linear", { "ResizeBilinear", "QuantizedResizeBilinear" })
resizes("cubic", { "ResizeBicubic", "ScaleAndTranslate" })

-- Each result is the mean of the pixels that it covers.
rules:cost("ResizeArea", function(op)
  local taps = math.max(operands.share(input(op, 1).elements, output(op).elements), 1)
  return resize(op, { mode = "linear", taps = taps, channels_last = true })
end)

rules:cost({ "CropAndResize", "ImageProjectiveTransformV2", "ImageProjectiveTransformV3" }, function(op)
  local nearest = op.attrs.method == "nearest" or op.attrs.interpolation == "NEAREST"
  return resize(op, { mode = nearest and "nearest" or "linear", axes = 2, channels_last = true })
end)

---Each element of the gradient is added to the pixels that its result came from. No other input is read.
---@param taps integer
---@param ops string|string[]
local function resize_gradients(taps, ops)
  rules:cost(ops, function(op)
    return { ops = product(input(op, 1).elements, taps, p.scaled_add), read = input(op, 1).bytes }
  end)
end

resize_gradients(1, "ResizeNearestNeighborGrad")
resize_gradients(4, { "ResizeBilinearGrad", "CropAndResizeGradImage", "CropAndResizeGradBoxes" })
resize_gradients(16, { "ResizeBicubicGrad", "ScaleAndTranslateGrad" })

rules:cost({ "ExtractGlimpse", "ExtractGlimpseV2" }, function(op) return copy.slice(op) end)
rules:cost({ "DrawBoundingBoxes", "DrawBoundingBoxesV2" }, function(op) return copy.whole(op, "copy") end)

local HSV = p.clip + p.divide + p.scaled_add -- to or from it, for each channel of a pixel

rules:elementwise {
  RGBToHSV = HSV, HSVToRGB = HSV, AdjustHue = 2 * HSV, AdjustSaturation = 2 * HSV,
  AdjustContrastv2 = 2 * p.add + p.scaled_add,
}

rules:cost({ "FractionalMaxPool", "FractionalAvgPool" }, function(op) return elementwise(op, p.add, input(op, 1)) end)
rules:cost({ "FractionalMaxPoolGrad", "FractionalAvgPoolGrad" }, function(op) return elementwise(op, p.add) end)

-- A pool that adds the filter to each window before it takes the maximum.
rules:cost({ "Dilation2D", "Dilation2DBackpropInput", "Dilation2DBackpropFilter" }, function(op)
  local filter = operands.dims(input(op, 2), 3)
  local result = op.type == "Dilation2D" and output(op) or input(op, 3)
  return { ops = product(result.elements, filter[1], filter[2], p.add + p.compare) }
end)

rules:cost({
  "NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionV4", "NonMaxSuppressionV5",
  "NonMaxSuppressionWithOverlaps", "CombinedNonMaxSuppression",
}, function(op)
  local scores = operands.dims(input(op, 2), 1)
  return algorithms.suppression(input(op, 2), scores[2] or scores[1], op:input(3))
end)

rules:cost("AudioSpectrogram", function(op)
  local channels, frames, bins = table.unpack(operands.dims(output(op), 3))
  return { ops = algorithms.fft(product(channels, frames), math.max(2 * (bins - 1), 0), true) }
end)

-- Each bin goes to two channels of the filter bank, whose logarithms then pass through a cosine transform.
rules:cost("Mfcc", function(op)
  local cosines = product(output(op).elements, op.attrs.filterbank_channel_count or 40, p.scaled_add)
  return { ops = api.sum(product(input(op, 1).elements, p.sqrt + 2 * p.scaled_add), cosines) }
end)

return rules.set
