local cost = require("spec.support.function_costs")

local BILINEAR = 4 * 2 -- a multiply and an add for each of four pixels
local OVERLAP_TEST = 4 + 4 + 1 + cost.divide + 1 -- four edges, four sums, the area, the ratio and its test
local DOUBLE = "f32[4]={1,1,2,2}"

return {
  { "Resize", { "f32[1,2,3,4]", "", DOUBLE }, gives = { "f32[1,2,6,8]" }, ops = 2 * 6 * 8, written = 2 * 6 * 8 * 4 },
  { "Resize", { "f32[1,2,3,4]", "", "", "i64[4]={1,2,5,7}" }, { mode = "cubic" }, when = "cubic, to a size",
    gives = { "f32[1,2,5,7]" }, ops = 2 * 5 * 7 * 16 * 2 },
  { "Upsample", { "f32[1,2,3,4]", DOUBLE }, { mode = "linear" }, opset = 9,
    gives = { "f32[1,2,6,8]" }, ops = 2 * 6 * 8 * BILINEAR },
  { "GridSample", { "f32[1,2,8,8]", "f32[1,3,5,2]" }, gives = { "f32[1,2,3,5]" }, ops = 2 * 3 * 5 * BILINEAR },
  -- Each coordinate is a * x + b * y + c.
  { "AffineGrid", { "f32[2,2,3]", "i64[4]={2,1,3,5}" }, gives = { "f32[2,3,5,2]" }, ops = 2 * 3 * 5 * 2 * 4 },
  { "RoiAlign", { "f32[1,2,8,8]", "f32[5,4]", "i64[5]" }, { output_height = 3, output_width = 3, sampling_ratio = 2 },
    gives = { "f32[5,2,3,3]" }, ops = 5 * 2 * 3 * 3 * (2 * 2) * BILINEAR },
  -- Each box counts as the whole image.
  { "MaxRoiPool", { "f32[1,2,8,8]", "f32[5,5]" }, { pooled_shape = { 3, 3 } },
    gives = { "f32[5,2,3,3]" }, ops = 5 * 2 * 8 * 8, marked = true },
  -- Two classes sort eight boxes, and hold each against the three that they may keep.
  { "NonMaxSuppression", { "f32[1,8,4]", "f32[1,2,8]", "i64[1]={3}" },
    gives = { "i64[?,3]" }, ops = 2 * 8 * (3 + 3 * OVERLAP_TEST), marked = true },
  { "Col2Im", { "f32[1,12,9]", "i64[2]={4,4}", "i64[2]={2,2}" }, gives = { "f32[1,3,4,4]" }, ops = 12 * 9 },
  { "MaxUnpool", { "f32[1,2,3,3]", "i64[1,2,3,3]" }, { kernel_shape = { 2, 2 }, strides = { 2, 2 } },
    gives = { "f32[1,2,6,6]" }, ops = 2 * 3 * 3, written = 2 * 6 * 6 * 4 },
  { "CenterCropPad", { "f32[8,8,3]", "i64[2]={4,5}" }, { axes = { 0, 1 } },
    gives = { "f32[4,5,3]" }, read = 4 * 5 * 3 * 4, written = 4 * 5 * 3 * 4 },
  { "ImageDecoder", { "u8[100]" }, gives = { "u8[?,?,3]" }, read = 100, marked = true },
}
