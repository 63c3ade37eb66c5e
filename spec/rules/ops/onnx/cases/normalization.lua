local cost = require("spec.support.function_costs")

local IMAGE = "f32[2,4,3,5]"
local ELEMENTS = 2 * 4 * 3 * 5
local CHANNELS = "f32[4]"

return {
  -- Stored statistics fold into one scale and one shift.
  { "BatchNormalization", { IMAGE, CHANNELS, CHANNELS, CHANNELS, CHANNELS },
    gives = { IMAGE }, ops = ELEMENTS * 2, read = (ELEMENTS + 4 * 4) * 4 },
  { "BatchNormalization", { IMAGE, CHANNELS, CHANNELS, CHANNELS, CHANNELS }, { training_mode = 1 },
    when = "in training", gives = { IMAGE, CHANNELS, CHANNELS }, ops = ELEMENTS * cost.layer_norm },
  { "InstanceNormalization", { IMAGE, CHANNELS, CHANNELS }, gives = { IMAGE }, ops = ELEMENTS * cost.layer_norm },
  { "GroupNormalization", { IMAGE, CHANNELS, CHANNELS }, { num_groups = 2 },
    gives = { IMAGE }, ops = ELEMENTS * cost.layer_norm },
  { "LayerNormalization", { IMAGE, "f32[3,5]", "f32[3,5]" }, { axis = 2 },
    gives = { IMAGE, "f32[2,4,1,1]", "f32[2,4,1,1]" }, ops = ELEMENTS * cost.layer_norm },
  { "RMSNormalization", { IMAGE, "f32[5]" }, gives = { IMAGE }, ops = ELEMENTS * cost.rms_norm },
  { "SimplifiedLayerNormalization", { IMAGE, "f32[5]" }, gives = { IMAGE }, ops = ELEMENTS * cost.rms_norm },
  { "MeanVarianceNormalization", { IMAGE }, gives = { IMAGE }, ops = ELEMENTS * cost.standardize },
  { "LpNormalization", { IMAGE }, gives = { IMAGE }, ops = ELEMENTS * 3 }, -- square, sum, scale
  -- x * (bias + alpha * s) ^ -beta, where s adds the squares of 3 channels.
  { "LRN", { IMAGE }, { size = 3 }, gives = { IMAGE }, ops = ELEMENTS * (1 + 3 + 2 + cost.pow + 1) },
  { "Softmax", { IMAGE }, gives = { IMAGE }, ops = ELEMENTS * cost.softmax, read = ELEMENTS * 4 },
  { "LogSoftmax", { IMAGE }, { axis = 1 }, gives = { IMAGE }, ops = ELEMENTS * cost.softmax },
  { "Hardmax", { IMAGE }, gives = { IMAGE }, ops = ELEMENTS * 2 }, -- find the maximum, then test for it
}
