-- Normalisations, softmaxes, losses and their gradients.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local join, times = kit.join, kit.times

local IMAGE, CHANNELS, UNUSED, SCRATCH = "f32[2,3,4,5]", "f32[5]", "f32[0]", "f32[*]"
local ELEMENTS = 2 * 3 * 4 * 5
local NORM_INPUTS = { IMAGE, CHANNELS, CHANNELS, CHANNELS, CHANNELS } -- its outputs have these shapes too
local GRADIENT_INPUTS = { IMAGE, IMAGE, CHANNELS, CHANNELS, CHANNELS }
local GRADIENTS = { IMAGE, CHANNELS, CHANNELS, UNUSED, UNUSED }

local AFFINE = 2 -- a scale and a shift
local TRAINING = 1 + 1 + 2 + 1 + AFFINE -- the mean, its subtraction, the sum of squares, a scaling
local LOCAL_RESPONSE = 1 + 5 + AFFINE + cost.pow + 1 -- a square, a window of 5, its scale and bias, a power, a scaling

local LOGITS = "f32[2,7]"

return kit.rows {
  { { "FusedBatchNorm", "FusedBatchNormV2" }, NORM_INPUTS, gives = NORM_INPUTS, ops = ELEMENTS * TRAINING },
  { "FusedBatchNormV3", NORM_INPUTS,
    gives = join(NORM_INPUTS, { SCRATCH }), ops = ELEMENTS * TRAINING, written = (ELEMENTS + 4 * 5) * 4 },
  { "FusedBatchNormV3", join({ "f16[2,5,3,4]" }, times(4, CHANNELS)), { is_training = false, data_format = "NCHW" },
    gives = join({ "f16[2,5,3,4]" }, times(4, CHANNELS), { SCRATCH }), ops = ELEMENTS * AFFINE, when = "in inference" },
  -- Its channels must be a multiple of 4.
  { "_FusedBatchNormEx", join({ "f32[2,3,5,4]" }, times(4, "f32[4]"), { "f32[2,3,5,4]" }),
    { num_side_inputs = 1, activation_mode = "Relu" },
    gives = join({ "f32[2,3,5,4]" }, times(4, "f32[4]"), { SCRATCH }), ops = ELEMENTS * (TRAINING + 2) },
  { "BatchNormWithGlobalNormalization", NORM_INPUTS, { variance_epsilon = 0.001, scale_after_normalization = true },
    gives = { IMAGE }, ops = ELEMENTS * AFFINE },

  -- A gradient counts as twice its forward pass.
  { { "FusedBatchNormGrad", "FusedBatchNormGradV2" }, GRADIENT_INPUTS,
    gives = GRADIENTS, ops = ELEMENTS * 2 * TRAINING },
  { "FusedBatchNormGradV3", join(GRADIENT_INPUTS, { SCRATCH }),
    gives = GRADIENTS, ops = ELEMENTS * 2 * TRAINING, read = (2 * ELEMENTS + 3 * 5) * 4 },
  { "_FusedBatchNormGradEx", join(GRADIENT_INPUTS, { SCRATCH, CHANNELS, IMAGE }), { num_side_inputs = 1 },
    gives = join(GRADIENTS, { IMAGE }), ops = ELEMENTS * 2 * TRAINING },

  { "LRN", { IMAGE }, { depth_radius = 2 }, gives = { IMAGE }, ops = ELEMENTS * LOCAL_RESPONSE },
  { "LRNGrad", times(3, IMAGE), { depth_radius = 2 }, gives = { IMAGE }, ops = ELEMENTS * 2 * LOCAL_RESPONSE },

  { { "Softmax", "LogSoftmax" }, { LOGITS }, gives = { LOGITS }, ops = 14 * cost.softmax, read = 56, written = 56 },
  -- The gradient is the softmax less the labels. Dense labels also weigh each term of the loss.
  { "SoftmaxCrossEntropyWithLogits", { LOGITS, LOGITS }, gives = { "f32[2]", LOGITS }, ops = 14 * (cost.softmax + 3) },
  { "SparseSoftmaxCrossEntropyWithLogits", { LOGITS, "i64[2]" },
    gives = { "f32[2]", LOGITS }, ops = 14 * (cost.softmax + 1) },
}
