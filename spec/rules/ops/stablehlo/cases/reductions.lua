local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.stablehlo.kit")

local X, IMAGE, FEATURES = "f32[4,8]", "f32[2,8,8,3]", "f32[3]"
local POOL = { window_dimensions = { 1, 2, 2, 1 }, window_strides = { 1, 2, 2, 1 }, applies = "stablehlo.maximum" }
local RUNNING = { window_dimensions = { 1, 8 }, padding = { 0, 0, 7, 0 } }
local LAST = { feature_index = 3 }

local ARGMAX = kit.main [[
  %at = stablehlo.iota dim = 1 : tensor<4x4xi32>
  %y:2 = stablehlo.reduce(%x init: %s), (%at init: %i) across dimensions = [1]
      : (!m, tensor<4x4xi32>, !s, !i) -> (tensor<?xf32>, tensor<?xi32>)
   reducer(%a: !s, %c: !s) (%j: !i, %k: !i) {
    %more = stablehlo.compare GT, %a, %c : (!s, !s) -> !b
    %value = stablehlo.select %more, %a, %c : !b, !s
    %index = stablehlo.select %more, %j, %k : !b, !i
    stablehlo.return %value, %index : !s, !i
  }]]

local CALLING = kit.main([[
  %y = "stablehlo.reduce"(%x, %s) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: !s, %c: !s):
    %0 = func.call @add_exp(%a, %c) : (!s, !s) -> !s
    stablehlo.return %0 : !s
  }) : (!m, !s) -> tensor<?xf32>]], [[
  func.func private @add_exp(%a: !s, %c: !s) -> !s {
    %0 = stablehlo.exponential %c : !s
    %1 = stablehlo.add %a, %0 : !s
    return %1 : !s
  }]])

return kit.rows {
  { "reduce", { X, "f32[]" }, { dimensions = { 1 }, applies = "stablehlo.add" }, gives = { "f32[4]" }, ops = 32 },
  { "reduce", text = ARGMAX, when = "as an argmax", gives = { "f32[4]", "i32[4]" }, ops = 16 * 2 },
  { "reduce", text = CALLING, when = "whose body calls", gives = { "f32[4]" }, totals = { ops = 16 * (cost.exp + 1) } },
  { "reduce_window", { IMAGE, "f32[]" }, POOL, gives = { "f32[2,4,4,3]" }, ops = 96 * 4 },
  { "reduce_window", { X, "f32[]" }, RUNNING, when = "as a running total", gives = { X }, ops = 32 },
  { "reduce_window", { X, "f32[]" }, { window_dimensions = { 1, 3 }, base_dilations = { 1, 2 } }, when = "dilated",
    gives = { "f32[4,13]" }, ops = 52 * 3 },
  { "select_and_scatter", { IMAGE, "f32[2,4,4,3]", "f32[]" }, POOL, gives = { IMAGE }, ops = 96 * 4 },
  { "sort", { X, "i32[4,8]" }, { dimension = 1 }, gives = { X, "i32[4,8]" }, ops = 32 * 3, written = 2 * 32 * 4 },
  { "chlo:top_k", { X }, { k = 4 }, gives = { "f32[4,4]", "i32[4,4]" }, ops = 32 * 2 },

  { "batch_norm_inference", { IMAGE, FEATURES, FEATURES, FEATURES, FEATURES }, LAST, gives = { IMAGE }, ops = 384 * 2 },
  { "batch_norm_training", { IMAGE, FEATURES, FEATURES }, LAST,
    gives = { IMAGE, FEATURES, FEATURES }, ops = 384 * cost.layer_norm },
  { "batch_norm_grad", { IMAGE, FEATURES, FEATURES, FEATURES, IMAGE }, LAST,
    gives = { IMAGE, FEATURES, FEATURES }, ops = 384 * 2 * cost.layer_norm },
}
