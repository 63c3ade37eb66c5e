-- Pools and their gradients: one operation for each element of each window, and one more for a mean.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local IMAGE, RESULT, POSITIONS = "f32[2,7,9,5]", "f32[2,3,4,5]", "i64[2,3,4,5]"
local WINDOW = { ksize = { 1, 3, 2, 1 }, strides = { 1, 2, 2, 1 }, padding = "VALID" }
local KSIZE, STRIDES, VALID = "i32[4]={1,3,2,1}", "i32[4]={1,2,2,1}", { padding = "VALID" }
local RESULTS, TAPS = 2 * 3 * 4 * 5, 3 * 2

local VOLUME, VOLUME_RESULT = "f32[1,4,7,9,5]", "f32[1,2,3,4,5]"
local VOLUME_WINDOW = { ksize = { 1, 2, 3, 2, 1 }, strides = { 1, 2, 2, 2, 1 }, padding = "VALID" }
local VOLUME_TAPS = 2 * 3 * 2

local DILATION = { strides = { 1, 2, 2, 1 }, rates = { 1, 1, 1, 1 }, padding = "VALID" }
local DILATION_FILTER = "f32[3,2,5]"

-- Fractional windows do not overlap, so each element of the image is used once.
local FINE, COARSE = "f32[1,6,9,2]", "f32[1,4,6,2]"
local ROW_EDGES, COLUMN_EDGES = "i64[5]={0,1,3,4,6}", "i64[7]={0,1,3,4,6,7,9}"

return kit.rows {
  { "MaxPool", { IMAGE }, WINDOW, gives = { RESULT }, ops = RESULTS * TAPS, read = 630 * 4, written = RESULTS * 4 },
  { "MaxPool", { IMAGE }, kit.merge(WINDOW, { padding = "SAME" }),
    gives = { "f32[2,4,5,5]" }, ops = 200 * TAPS, when = "padded" },
  { "MaxPool", { "f32[1,4,4,6]" }, { ksize = { 1, 1, 1, 3 }, strides = { 1, 1, 1, 3 }, padding = "VALID" },
    gives = { "f32[1,4,4,2]" }, ops = 32 * 3, when = "across channels" },
  { "MaxPoolV2", { IMAGE, KSIZE, STRIDES }, VALID, gives = { RESULT }, ops = RESULTS * TAPS },
  { "MaxPoolWithArgmax", { IMAGE }, WINDOW, gives = { RESULT, POSITIONS }, ops = RESULTS * TAPS },
  { "MaxPoolGrad", { IMAGE, RESULT, RESULT }, WINDOW, gives = { IMAGE }, ops = RESULTS * TAPS },
  { "MaxPoolGradV2", { IMAGE, RESULT, RESULT, KSIZE, STRIDES }, VALID, gives = { IMAGE }, ops = RESULTS * TAPS },
  { "MaxPoolGradWithArgmax", { IMAGE, RESULT, POSITIONS }, WINDOW, gives = { IMAGE }, ops = RESULTS * TAPS },
  { "MaxPoolGradGrad", { IMAGE, RESULT, IMAGE }, WINDOW, gives = { RESULT }, ops = RESULTS * TAPS },
  { "MaxPoolGradGradV2", { IMAGE, RESULT, IMAGE, KSIZE, STRIDES }, VALID, gives = { RESULT }, ops = RESULTS * TAPS },
  { "AvgPool", { IMAGE }, WINDOW, gives = { RESULT }, ops = RESULTS * (TAPS + 1) },
  { "AvgPoolGrad", { "i32[4]={2,7,9,5}", RESULT }, WINDOW, gives = { IMAGE }, ops = RESULTS * (TAPS + 1) },

  { "MaxPool3D", { VOLUME }, VOLUME_WINDOW, gives = { VOLUME_RESULT }, ops = RESULTS * VOLUME_TAPS },
  { "MaxPool3DGrad", { VOLUME, VOLUME_RESULT, VOLUME_RESULT }, VOLUME_WINDOW,
    gives = { VOLUME }, ops = RESULTS * VOLUME_TAPS },
  { "MaxPool3DGradGrad", { VOLUME, VOLUME_RESULT, VOLUME }, VOLUME_WINDOW,
    gives = { VOLUME_RESULT }, ops = RESULTS * VOLUME_TAPS },
  { "AvgPool3D", { VOLUME }, VOLUME_WINDOW, gives = { VOLUME_RESULT }, ops = RESULTS * (VOLUME_TAPS + 1) },
  { "AvgPool3DGrad", { "i32[5]={1,4,7,9,5}", VOLUME_RESULT }, VOLUME_WINDOW,
    gives = { VOLUME }, ops = RESULTS * (VOLUME_TAPS + 1) },

  -- An add and a comparison for each element of a window.
  { "Dilation2D", { IMAGE, DILATION_FILTER }, DILATION, gives = { RESULT }, ops = RESULTS * TAPS * 2 },
  { "Dilation2DBackpropInput", { IMAGE, DILATION_FILTER, RESULT }, DILATION,
    gives = { IMAGE }, ops = RESULTS * TAPS * 2 },
  { "Dilation2DBackpropFilter", { IMAGE, DILATION_FILTER, RESULT }, DILATION,
    gives = { DILATION_FILTER }, ops = RESULTS * TAPS * 2 },

  -- The two sequences are as TensorFlow infers them. Its kernels make each one longer by one.
  { { "FractionalMaxPool", "FractionalAvgPool" }, { FINE }, { pooling_ratio = { 1.0, 1.5, 1.5, 1.0 } },
    gives = { COARSE, "i64[4]", "i64[6]" }, ops = 108 },
  { "FractionalMaxPoolGrad", { FINE, COARSE, COARSE, ROW_EDGES, COLUMN_EDGES }, gives = { FINE }, ops = 108 },
  { "FractionalAvgPoolGrad", { "i64[4]={1,6,9,2}", COARSE, ROW_EDGES, COLUMN_EDGES }, gives = { FINE }, ops = 108 },
}
