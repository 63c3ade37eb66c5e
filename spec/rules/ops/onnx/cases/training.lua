local cost = require("spec.support.function_costs")

local TRAINING = "ai.onnx.preview.training:"
local W = "f32[2,3]" -- a weight, its gradient or its state
local DECAY = 2 -- g + c * w
local ADAPTIVE_STEP = cost.sqrt + 1 + cost.divide + 2 -- w - r * g / (sqrt(h) + epsilon)

return {
  -- Each label's score is weighed and added.
  { "NegativeLogLikelihoodLoss", { "f32[4,10]", "i64[4]" }, gives = { "f32[]" }, ops = 4 * 2, read = 4 * 4 + 4 * 8 },
  { "SoftmaxCrossEntropyLoss", { "f32[4,10]", "i64[4]" }, { reduction = "none" },
    gives = { "f32[4]", "f32[4,10]" }, ops = 4 * 10 * cost.softmax + 4 * 2 },
  -- v = alpha * v + beta * g, then w - r * v.
  { TRAINING .. "Momentum", { "f32[]", "i64[]", W, W, W },
    { alpha = 0.9, beta = 0.1, mode = "standard", norm_coefficient = 0.01 },
    gives = { W, W }, ops = 6 * (DECAY + 3 + 2) },
  -- h = h + g * g.
  { TRAINING .. "Adagrad", { "f32[]", "i64[]", W, W, W }, gives = { W, W }, ops = 6 * (DECAY + 2 + ADAPTIVE_STEP) },
  -- v = alpha * v + (1 - alpha) * g, and h = beta * h + (1 - beta) * g * g.
  { TRAINING .. "Adam", { "f32[]", "i64[]", W, W, W, W },
    gives = { W, W, W }, ops = 6 * (DECAY + 3 + 4 + ADAPTIVE_STEP) },
  { TRAINING .. "Gradient", { "w: f32[2,3]" }, { xs = { "w" }, y = "loss" },
    gives = { W }, written = 6 * 4, marked = true },
}
