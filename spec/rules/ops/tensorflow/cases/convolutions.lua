-- Convolutions and their gradients. A gradient has as many multiply-accumulates as the forward pass.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local merge = kit.merge

-- A 3 by 2 window with a stride of 2 fits 3 times into 7 rows, and 4 times into 9 columns.
local IMAGE, FILTER, RESULT = "f32[2,7,9,3]", "f32[3,2,3,5]", "f32[2,3,4,5]"
local IMAGE_SIZES, FILTER_SIZES = "i32[4]={2,7,9,3}", "i32[4]={3,2,3,5}"
local WINDOW = { strides = { 1, 2, 2, 1 }, padding = "VALID" }
local RESULTS = 2 * 3 * 4 * 5
local MACS = RESULTS * (3 * 2 * 3)

-- The same filter makes 5 channels of each of the image's 3.
local DEPTHWISE_RESULT = "f32[2,3,4,15]"
local DEPTHWISE_RESULTS = 2 * 3 * 4 * 15
local DEPTHWISE_MACS = DEPTHWISE_RESULTS * (3 * 2)

local VOLUME, VOLUME_FILTER, VOLUME_RESULT = "f32[1,4,7,9,3]", "f32[2,3,2,3,5]", "f32[1,3,3,4,5]"
local VOLUME_WINDOW = { strides = { 1, 1, 2, 2, 1 }, padding = "VALID" }
local VOLUME_RESULTS = 3 * 3 * 4 * 5
local VOLUME_MACS = VOLUME_RESULTS * (2 * 3 * 2 * 3)

local BIAS_AND_RELU = { fused_ops = { "BiasAdd", "Relu" }, num_args = 1 }
local PAD_BY_ONE = "i32[4,2]={0,0,1,1,1,1,0,0}"

-- XLA's message for NHWC images and an HWIO filter, and its strides, padding, two dilations and groups.
local XLA_LAYOUT = {
  dimension_numbers = "\x18\x02\x20\x03\x32\x02\x00\x01\x40\x03\x50\x03\x5a\x02\x01\x02\x62\x02\x01\x02",
}
local XLA_INPUTS = { IMAGE, FILTER, "i32[2]={2,2}", "i32[2,2]={0,0,0,0}", "i32[2]={1,1}", "i32[2]={1,1}", "i32[]={1}" }

return kit.rows {
  { { "XlaConv", "XlaConvV2" }, XLA_INPUTS, XLA_LAYOUT, gives = { RESULT }, macs = MACS, ops = 0 },
  { { "Conv2D", "Conv" }, { IMAGE, FILTER }, WINDOW,
    gives = { RESULT }, macs = MACS, ops = 0, read = (378 + 90) * 4, written = RESULTS * 4 },
  { "Conv2D", { IMAGE, FILTER }, merge(WINDOW, { padding = "SAME" }),
    gives = { "f32[2,4,5,5]" }, macs = 2 * 4 * 5 * 5 * 18, when = "padded" },
  { "Conv2D", { IMAGE, FILTER },
    merge(WINDOW, { padding = "EXPLICIT", explicit_paddings = { 0, 0, 2, 2, 0, 1, 0, 0 } }),
    gives = { "f32[2,5,5,5]" }, macs = 2 * 5 * 5 * 5 * 18, when = "with explicit padding" },
  { "Conv2D", { IMAGE, FILTER }, { strides = { 1, 1, 1, 1 }, dilations = { 1, 2, 3, 1 }, padding = "VALID" },
    gives = { "f32[2,3,6,5]" }, macs = 2 * 3 * 6 * 5 * 18, when = "dilated" },
  { "Conv2D", { "f32[2,3,7,9]", FILTER }, { strides = { 1, 1, 2, 2 }, padding = "VALID", data_format = "NCHW" },
    gives = { "f32[2,5,3,4]" }, macs = MACS, when = "with channels first" },
  { "Conv2D", { "f32[2,7,9,15]", FILTER }, WINDOW, gives = { RESULT }, macs = MACS, when = "in five groups" },
  { "_FusedConv2D", { IMAGE, FILTER, "f32[5]" }, merge(WINDOW, BIAS_AND_RELU, { num_host_args = 0 }),
    gives = { RESULT }, macs = MACS, ops = RESULTS * 2 },
  -- The bias, a scaling and a ReLU; the side input is empty.
  { "FusedConv2DBiasActivation", { IMAGE, FILTER, "f32[5]", "f32[0]", "f32[]", "f32[]" }, WINDOW,
    gives = { RESULT }, macs = MACS, ops = RESULTS * 3 },
  { "FusedPadConv2D", { "f32[2,5,7,3]", PAD_BY_ONE, FILTER }, merge(WINDOW, { mode = "REFLECT" }),
    gives = { RESULT }, macs = MACS },
  -- Each element of the resized image is a weighted sum of four.
  { "FusedResizeAndPadConv2D", { "f32[2,4,4,3]", "i32[2]={5,7}", PAD_BY_ONE, FILTER },
    merge(WINDOW, { mode = "REFLECT" }), gives = { RESULT }, macs = MACS, ops = 2 * 5 * 7 * 3 * 4 * 2 },
  { "Conv2DBackpropInput", { IMAGE_SIZES, FILTER, RESULT }, WINDOW, gives = { IMAGE }, macs = MACS, ops = 0 },
  { "Conv2DBackpropInputV2", { IMAGE, FILTER, RESULT }, WINDOW,
    gives = { IMAGE }, macs = MACS, read = (90 + RESULTS) * 4 },
  { "Conv2DBackpropFilter", { IMAGE, FILTER_SIZES, RESULT }, WINDOW, gives = { FILTER }, macs = MACS, ops = 0 },
  { "Conv2DBackpropFilterV2", { IMAGE, FILTER, RESULT }, WINDOW,
    gives = { FILTER }, macs = MACS, read = (378 + RESULTS) * 4 },

  { "DepthwiseConv2dNative", { IMAGE, FILTER }, WINDOW, gives = { DEPTHWISE_RESULT }, macs = DEPTHWISE_MACS, ops = 0 },
  { "_FusedDepthwiseConv2dNative", { IMAGE, FILTER, "f32[15]" }, merge(WINDOW, BIAS_AND_RELU),
    gives = { DEPTHWISE_RESULT }, macs = DEPTHWISE_MACS, ops = DEPTHWISE_RESULTS * 2 },
  { "DepthwiseConv2dNativeBackpropInput", { IMAGE_SIZES, FILTER, DEPTHWISE_RESULT }, WINDOW,
    gives = { IMAGE }, macs = DEPTHWISE_MACS },
  { "DepthwiseConv2dNativeBackpropFilter", { IMAGE, FILTER_SIZES, DEPTHWISE_RESULT }, WINDOW,
    gives = { FILTER }, macs = DEPTHWISE_MACS },

  { { "Conv3D", "Conv" }, { VOLUME, VOLUME_FILTER }, VOLUME_WINDOW,
    gives = { VOLUME_RESULT }, macs = VOLUME_MACS, ops = 0, when = "of a volume" },
  { "_FusedConv3D", { VOLUME, VOLUME_FILTER, "f32[5]" }, merge(VOLUME_WINDOW, BIAS_AND_RELU),
    gives = { VOLUME_RESULT }, macs = VOLUME_MACS, ops = VOLUME_RESULTS * 2 },
  { "Conv3DBackpropInput", { VOLUME, VOLUME_FILTER, VOLUME_RESULT }, VOLUME_WINDOW,
    gives = { VOLUME }, macs = VOLUME_MACS, read = (180 + VOLUME_RESULTS) * 4 },
  { "Conv3DBackpropInputV2", { "i32[5]={1,4,7,9,3}", VOLUME_FILTER, VOLUME_RESULT }, VOLUME_WINDOW,
    gives = { VOLUME }, macs = VOLUME_MACS },
  { "Conv3DBackpropFilter", { VOLUME, VOLUME_FILTER, VOLUME_RESULT }, VOLUME_WINDOW,
    gives = { VOLUME_FILTER }, macs = VOLUME_MACS, read = (756 + VOLUME_RESULTS) * 4 },
  { "Conv3DBackpropFilterV2", { VOLUME, "i32[5]={2,3,2,3,5}", VOLUME_RESULT }, VOLUME_WINDOW,
    gives = { VOLUME_FILTER }, macs = VOLUME_MACS },
}
