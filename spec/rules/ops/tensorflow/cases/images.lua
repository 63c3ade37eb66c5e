-- Ops on images and sound.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local SMALL, LARGE, LARGE_SIZE = "f32[1,4,5,3]", "f32[1,8,10,3]", "i32[2]={8,10}"
local SMALL_ELEMENTS, LARGE_ELEMENTS = 60, 240
local BILINEAR, BICUBIC = 2 * 2 * 2, 4 * 4 * 2 -- a multiply and an add for each pixel around a point

local CROPS, CROP_BOXES, CROP_IMAGES = "f32[2,4,5,3]", "f32[2,4]", "i32[2]"
local HSV = 2 + cost.divide + 2 -- the extremes, a ratio, a scale and a shift

-- Each of 8 scores takes 3 comparisons to sort, and its box is held against the 5 that may be kept. An overlap takes
-- 4 extremes, 4 adds, a multiply, a divide and a comparison.
local BOXES, SCORES, LIMIT, THRESHOLD = "f32[8,4]", "f32[8]", "i32[]={5}", "f32[]"
local SUPPRESSION = 8 * (3 + 5 * (4 + 4 + 1 + cost.divide + 1))

local FILE = "string[]"

local function suppression(ops, inputs, attrs, gives)
  return { ops, inputs, attrs, gives = gives, ops = SUPPRESSION, marked = true }
end

---The time of a codec depends on data, and is not counted.
local function codec(ops, inputs, attrs, gives)
  return { ops, inputs, attrs, gives = gives, ops = 0, marked = true }
end

return kit.rows {
  { "ResizeNearestNeighbor", { SMALL, LARGE_SIZE }, gives = { LARGE }, ops = LARGE_ELEMENTS, written = 240 * 4 },
  { "ResizeBilinear", { "u8[1,4,5,3]", LARGE_SIZE }, gives = { LARGE }, ops = LARGE_ELEMENTS * BILINEAR },
  { "ResizeBicubic", { SMALL, LARGE_SIZE }, gives = { LARGE }, ops = LARGE_ELEMENTS * BICUBIC },
  { "ScaleAndTranslate", { SMALL, LARGE_SIZE, "f32[2]", "f32[2]" }, { kernel_type = "keyscubic" },
    gives = { LARGE }, ops = LARGE_ELEMENTS * BICUBIC },
  -- The default kernel is 6 pixels wide, and twice that for an image that shrinks by half.
  { "ScaleAndTranslate", { LARGE, "i32[2]={4,5}", "f32[2]", "f32[2]" },
    gives = { SMALL }, ops = SMALL_ELEMENTS * 12 * 12 * 2, when = "with antialiasing" },
  { "ScaleAndTranslate", { LARGE, "i32[2]={4,5}", "f32[2]", "f32[2]" }, { kernel_type = "triangle", antialias = false },
    gives = { SMALL }, ops = SMALL_ELEMENTS * BILINEAR, when = "without antialiasing" },
  { "ResizeArea", { LARGE, "i32[2]={4,5}" }, gives = { SMALL }, ops = SMALL_ELEMENTS * 4 * 2 },
  { "ImageProjectiveTransformV2", { SMALL, "f32[1,8]", LARGE_SIZE }, { interpolation = "NEAREST" },
    gives = { LARGE }, ops = LARGE_ELEMENTS },
  { "ImageProjectiveTransformV3", { SMALL, "f32[1,8]", LARGE_SIZE, "f32[]" }, { interpolation = "BILINEAR" },
    gives = { LARGE }, ops = LARGE_ELEMENTS * BILINEAR },
  { "ResizeNearestNeighborGrad", { LARGE, "i32[2]={4,5}" }, gives = { SMALL }, ops = LARGE_ELEMENTS * 2 },
  { "ResizeBilinearGrad", { LARGE, SMALL }, gives = { SMALL }, ops = LARGE_ELEMENTS * BILINEAR, read = 240 * 4 },
  { "ResizeBicubicGrad", { LARGE, SMALL }, gives = { SMALL }, ops = LARGE_ELEMENTS * BICUBIC },
  { "ScaleAndTranslateGrad", { LARGE, SMALL, "f32[2]={2,2}", "f32[2]" }, { kernel_type = "keyscubic" },
    gives = { SMALL }, ops = LARGE_ELEMENTS * BICUBIC },
  { "ScaleAndTranslateGrad", { SMALL, LARGE, "f32[2]={0.5,0.5}", "f32[2]" },
    gives = { LARGE }, ops = SMALL_ELEMENTS * 12 * 12 * 2, when = "with antialiasing" },

  { "CropAndResize", { LARGE, CROP_BOXES, CROP_IMAGES, "i32[2]={4,5}" }, gives = { CROPS }, ops = 120 * BILINEAR },
  { "CropAndResizeGradImage", { CROPS, CROP_BOXES, CROP_IMAGES, "i32[4]={1,8,10,3}" }, { T = "float32" },
    gives = { LARGE }, ops = 120 * BILINEAR },
  { "CropAndResizeGradImage", { CROPS, CROP_BOXES, CROP_IMAGES, "i32[4]={1,8,10,3}" },
    { T = "float32", method = "nearest" }, gives = { LARGE }, ops = 120 * 2, when = "to the nearest pixel" },
  { "CropAndResizeGradBoxes", { CROPS, LARGE, CROP_BOXES, CROP_IMAGES }, gives = { CROP_BOXES }, ops = 120 * BILINEAR },
  { { "ExtractGlimpse", "ExtractGlimpseV2" }, { LARGE, "i32[2]={4,5}", "f32[1,2]" },
    gives = { SMALL }, ops = 0, read = 60 * 4, written = 60 * 4 },
  { "DrawBoundingBoxes", { SMALL, "f32[1,2,4]" }, gives = { SMALL }, ops = 0, written = 60 * 4 },
  { "DrawBoundingBoxesV2", { SMALL, "f32[1,2,4]", "f32[2,3]" }, gives = { SMALL }, ops = 0, written = 60 * 4 },

  { { "RGBToHSV", "HSVToRGB" }, { SMALL }, gives = { SMALL }, ops = SMALL_ELEMENTS * HSV },
  { { "AdjustHue", "AdjustSaturation" }, { SMALL, "f32[]" }, gives = { SMALL }, ops = SMALL_ELEMENTS * 2 * HSV },
  -- The mean, and (x - mean) * factor + mean.
  { "AdjustContrastv2", { SMALL, "f32[]" }, gives = { SMALL }, ops = SMALL_ELEMENTS * (1 + 3) },

  suppression("NonMaxSuppression", { BOXES, SCORES, LIMIT }, {}, { "i32[?]" }),
  suppression("NonMaxSuppressionV2", { BOXES, SCORES, LIMIT, THRESHOLD }, {}, { "i32[?]" }),
  suppression("NonMaxSuppressionV3", { BOXES, SCORES, LIMIT, THRESHOLD, THRESHOLD }, {}, { "i32[?]" }),
  suppression("NonMaxSuppressionV4", { BOXES, SCORES, LIMIT, THRESHOLD, THRESHOLD }, { pad_to_max_output_size = true },
    { "i32[5]", "i32[]" }),
  suppression("NonMaxSuppressionV5", { BOXES, SCORES, LIMIT, THRESHOLD, THRESHOLD, THRESHOLD }, {},
    { "i32[?]", "f32[?]", "i32[]" }),
  suppression("NonMaxSuppressionWithOverlaps", { "f32[8,8]", SCORES, LIMIT, THRESHOLD, THRESHOLD }, {}, { "i32[?]" }),
  { "CombinedNonMaxSuppression", { "f32[2,8,1,4]", "f32[2,8,3]", LIMIT, "i32[]={7}", THRESHOLD, THRESHOLD },
    gives = { "f32[2,7,4]", "f32[2,7]", "f32[2,7]", "i32[2]" }, ops = 2 * 3 * SUPPRESSION, marked = true },

  codec({ "DecodeJpeg", "DecodePng", "DecodeBmp" }, { FILE }, { channels = 3 }, { "u8[?,?,3]" }),
  codec("DecodeAndCropJpeg", { FILE, "i32[4]={1,2,8,10}" }, { channels = 3 }, { "u8[8,10,3]" }),
  codec("DecodeGif", { FILE }, {}, { "u8[?,?,?,3]" }),
  codec("DecodeImage", { FILE }, { channels = 3, expand_animations = false }, { "u8[?,?,3]" }),
  codec("ExtractJpegShape", { FILE }, {}, { "i32[3]" }),
  codec({ "EncodeJpeg", "EncodePng" }, { "u8[8,10,3]" }, {}, { FILE }),
  codec("EncodeJpegVariableQuality", { "u8[8,10,3]", "i32[]" }, {}, { FILE }),
  codec("DecodeWav", { FILE }, { desired_channels = 2, desired_samples = 100 }, { "f32[100,2]", "i32[]" }),
  codec("EncodeWav", { "f32[100,2]", "i32[]" }, {}, { FILE }),

  -- Each of 2 channels has 9 windows, which are padded to 32 samples for a real transform.
  { "AudioSpectrogram", { "f32[100,2]" }, { window_size = 20, stride = 10 },
    gives = { "f32[2,9,17]" }, ops = 2 * 9 * (5 * 32 * 5 // 2) },
  -- The root of each bin goes to two of 40 filters, and each coefficient is a weighted sum of the 40.
  { "Mfcc", { "f32[2,9,17]", "i32[]" },
    gives = { "f32[2,9,13]" }, ops = 2 * 9 * (17 * (cost.sqrt + 2 * 2) + 13 * 40 * 2) },
}
