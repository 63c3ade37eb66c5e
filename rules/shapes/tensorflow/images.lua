-- Resizing, cropping, decoding and detecting in images, and the first steps of processing sound.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local window = require("shapes.windows")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

---A rule whose result is the first input's images, with the height and width that another input states.
---@param size integer that input
---@param dtype string? the images' own by default
---@return fun(op: opcost.Op): opcost.TensorSpec
local function resized(size, dtype)
  return function(op)
    local images = operands.ranked(op, 1, 4)
    operands.fitting(op, size, { 2 })
    local shape = shapes.join({ images[1] }, operands.stated_shape(op, size, 2), { images[4] })
    return { dtype = dtype or input(op, 1).dtype, shape = shape }
  end
end

local CORNERS = { defaults = { align_corners = false, half_pixel_centers = false } }

rules:shape({ "ResizeBilinear", "ResizeBicubic" }, resized(2, "float32"), CORNERS)
rules:shape({ "ResizeNearestNeighbor", "ResizeNearestNeighborGrad" }, resized(2), CORNERS)
rules:shape({ "ResizeArea", "ScaleAndTranslate", "ExtractGlimpse", "ExtractGlimpseV2" }, resized(2, "float32"))
rules:shape({ "ImageProjectiveTransformV2", "ImageProjectiveTransformV3" }, resized(3))
rules:shape({ "ResizeBilinearGrad", "ResizeBicubicGrad", "ScaleAndTranslateGrad" }, operands.same_as(2))

rules:shape("QuantizedResizeBilinear", function(op)
  local bound = { dtype = "float32", shape = {} }
  return resized(2)(op), bound, bound
end, { outputs = { "resized_images", "out_min", "out_max" } })

local BILINEAR = { defaults = { method = "bilinear" } }

rules:shape("CropAndResize", function(op)
  local boxes = operands.fitting(op, 3, { operands.fitting(op, 2, { -1, 4 })[1] })
  local channels = operands.ranked(op, 1, 4)[4]
  return { dtype = "float32", shape = shapes.join(boxes, operands.stated_shape(op, 4, 2), { channels }) }
end, BILINEAR)

rules:shape("CropAndResizeGradImage", function(op)
  return { dtype = op.attrs.T, shape = operands.stated_shape(op, 4, 4) }
end, BILINEAR)

rules:shape("CropAndResizeGradBoxes", operands.same_as(3), BILINEAR)

rules:shape({
  "RGBToHSV", "HSVToRGB", "AdjustContrastv2", "AdjustHue", "AdjustSaturation", "DrawBoundingBoxes",
  "DrawBoundingBoxesV2",
}, operands.same_as(1))

---A size from an attribute in which 0 or less means "as in the file".
---@param size integer?
---@return integer
local function wanted(size) return size and size > 0 and size or -1 end

rules:shape({ "DecodeJpeg", "DecodePng", "DecodeBmp" }, function(op)
  return { dtype = op.attrs.dtype or "uint8", shape = { -1, -1, wanted(op.attrs.channels) } }
end)

rules:shape("DecodeAndCropJpeg", function(op)
  local crop = operands.stated_shape(op, 2, 4) ---@cast crop -nil
  return { dtype = "uint8", shape = { crop[3], crop[4], wanted(op.attrs.channels) } }
end)

rules:shape("DecodeGif", function() return { dtype = "uint8", shape = { -1, -1, -1, 3 } } end)

rules:shape("DecodeImage", function(op)
  local attrs = op.attrs
  return { dtype = attrs.dtype, shape = not attrs.expand_animations and { -1, -1, wanted(attrs.channels) } or nil }
end, { defaults = { dtype = "uint8", expand_animations = true } })

rules:shape("ExtractJpegShape", function(op)
  return { dtype = op.attrs.output_type, shape = { 3 } }
end, { defaults = { output_type = "int32" } })

rules:shape({ "EncodeJpeg", "EncodeJpegVariableQuality", "EncodeWav" }, operands.scalar_of("string"))

rules:shape("EncodePng", function(op)
  local shape = operands.at_least(op, 1, 3)
  return { dtype = "string", shape = shape and shapes.sub(shape, 1, #shape - 3) }
end)

rules:shape({
  "SampleDistortedBoundingBox", "SampleDistortedBoundingBoxV2", "StatelessSampleDistortedBoundingBox",
}, function(op)
  return like(op, { 3 }), like(op, { 3 }), { dtype = "float32", shape = { 1, 1, 4 } }
end, { outputs = { "begin", "size", "bboxes" } })

---The indices of the boxes that are kept.
---@param op opcost.Op
---@return opcost.TensorSpec
local function kept_boxes(op)
  local count = operands.ranked(op, 2, 1)[1]
  operands.fitting(op, 1, { count, op.type == "NonMaxSuppressionWithOverlaps" and count or 4 })
  return { dtype = "int32", shape = { op.attrs.pad_to_max_output_size and operands.dim(op, 3) or -1 } }
end

rules:shape({
  "NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionWithOverlaps",
}, kept_boxes)

rules:shape("NonMaxSuppressionV4", function(op)
  return kept_boxes(op), { dtype = "int32", shape = {} }
end, { outputs = { "selected_indices", "valid_outputs" } })

rules:shape("NonMaxSuppressionV5", function(op)
  local kept = kept_boxes(op)
  return kept, like(op, kept.shape), { dtype = "int32", shape = {} }
end, { outputs = { "selected_indices", "selected_scores", "valid_outputs" } })

rules:shape("CombinedNonMaxSuppression", function(op)
  local scores, count = operands.ranked(op, 2, 3), operands.dim(op, 4)
  local batch = { operands.fitting(op, 1, { scores[1], scores[2], -1, 4 })[1] }
  if op.attrs.pad_per_class then count = dims.min(count, dims.multiply(operands.dim(op, 3), scores[3])) end
  local each = like(op, shapes.join(batch, { count }))
  return like(op, shapes.join(batch, { count, 4 })), each, each, { dtype = "int32", shape = batch }
end, { outputs = { "nmsed_boxes", "nmsed_scores", "nmsed_classes", "valid_detections" } })

rules:shape("DecodeWav", function(op)
  local shape = { wanted(op.attrs.desired_samples), wanted(op.attrs.desired_channels) }
  return { dtype = "float32", shape = shape }, { dtype = "int32", shape = {} }
end, { outputs = { "audio", "sample_rate" } })

-- Each window is padded to a power of two for its transform.
rules:shape("AudioSpectrogram", function(op)
  local audio, size = operands.ranked(op, 1, 2), operands.attr(op, "window_size")
  if size < 1 then fail("window_size must be positive, got %s", size) end
  local frames = 0
  if audio[1] < 0 or audio[1] >= size then
    frames = window.output(audio[1], { size = size, stride = operands.attr(op, "stride"), dilation = 1 })
  end
  return like(op, { audio[2], frames, dims.from_real(2 ^ math.ceil(math.log(size, 2)) / 2 + 1) })
end)

rules:shape("Mfcc", function(op)
  return like(op, shapes.with(operands.ranked(op, 1, 3), 3, op.attrs.dct_coefficient_count))
end, { defaults = { dct_coefficient_count = 13 } })

return rules.set
