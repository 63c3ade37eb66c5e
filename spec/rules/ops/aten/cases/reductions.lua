local calls = require("spec.rules.ops.aten.calls")
local cost = require("spec.support.function_costs")

local X, TWO = "f32[2,3]", "f32[2]; f32[2]"
local IMAGE = "f32[2,4,3,3]" -- 72 elements
local INPUT, CHANNELS = "input: " .. IMAGE, "f32[4]"
local SCALE, MEAN, VARIANCE = "weight: " .. CHANNELS, "running_mean: " .. CHANNELS, "running_var: " .. CHANNELS
local WITH_STATISTICS = IMAGE .. "; f32[4]; f32[4]"

local function rows(ops, operations, gives)
  return { ops, X, dim = { 1 }, gives = gives or "f32[2]", ops = operations }
end

local function loss(per_element, ops)
  return { ops, X, "target: " .. X, gives = "f32[]", ops = 6 * (per_element + 1) }
end

local function batch_norm(per_element, call)
  table.move({ INPUT, SCALE, "bias: " .. CHANNELS, MEAN, VARIANCE }, 1, 5, 2, call)
  call.ops = 72 * per_element
  return call
end

return calls.rows {
  rows("sum nansum amax amin", 6),
  rows("count_nonzero", 6, "i64[2]"),
  rows("all any", 6, "bool[2]"),
  { "aminmax", X, dim = 1, gives = TWO, ops = 6 },
  rows("mean nanmean", 6 + 2),
  rows("logsumexp special_logsumexp", 6 * (cost.exp + 3) + 2 * (cost.log + 1)),
  rows("var", 6 * 4 + 2),
  rows("var_mean", 6 * 4 + 2, TWO),
  rows("std", 6 * 4 + 2 * (1 + cost.sqrt)),
  rows("std_mean", 6 * 4 + 2 * (1 + cost.sqrt), TWO),
  rows("norm linalg_norm linalg_vector_norm frobenius_norm", 6 * 2 + 2 * cost.sqrt),
  { "linalg_vector_norm", X, ord = 1, gives = "f32[]", ops = 6 * 2, when = "of order 1" },
  { "linalg_matrix_norm", X, ord = "fro", gives = "f32[]", ops = 6 * 2 + cost.sqrt },
  { "linalg_matrix_norm", X, ord = 2, gives = "f32[]", macs = 0, marked = true, when = "of order 2" },
  { "sum prod max min", X, gives = "f32[]", ops = 6, read = 6 * 4, written = 4, when = "of everything" },
  { "argmax argmin", X, dim = 1, gives = "i64[2]", ops = 6 * 2 },
  { "max min", X, dim = 1, gives = "f32[2]; i64[2]", ops = 6 * 2, when = "with indices" },
  { "max min", X, "other: f32[3]", gives = X, ops = 6, when = "of two tensors" },
  { "_is_all_true _is_any_true", "bool[2,3]", gives = "bool[]", ops = 6 },
  { "equal allclose", X, "other: " .. X, gives = "bool[]", ops = 6, read = 12 * 4 },
  { "sum_to_size", X, size = { 1, 3 }, gives = "f32[1,3]", ops = 6 },
  { "norm_except_dim", "v: " .. X, gives = "f32[2,1]", ops = 6 * 2 + 2 * cost.sqrt },
  { "cumulative_trapezoid", "y: " .. X, gives = "f32[2,2]", ops = 6 + 4 * 2 },
  { "segment_reduce", "data: f32[6]", "lengths: i64[2]", reduce = "sum", unsafe = true, gives = "f32[2]", ops = 6,
    marked = true },
  { "trapezoid trapz", "y: " .. X, gives = "f32[2]", ops = 6 + 2 },
  { "trace", X, gives = "f32[]", ops = 2, read = 2 * 4 },
  { "dist", X, "other: " .. X, gives = "f32[]", ops = 6 * 3 + cost.sqrt },
  { "pairwise_distance", "x1: " .. X, "x2: " .. X, gives = "f32[2]", ops = 6 * 3 + 2 * cost.sqrt },
  { "cosine_similarity", "x1: f32[1,3]", "x2: " .. X, gives = "f32[2]", ops = 6 * 6 + 2 * cost.sqrt },
  { "cumsum(_) cumprod(_)", X, dim = 1, gives = X, ops = 6 },
  { "cummax cummin", X, dim = 1, gives = X .. "; i64[2,3]", ops = 6 * 2 },
  { "logcumsumexp _logcumsumexp", X, dim = 1, gives = X, ops = 6 * (cost.exp + 3) },

  batch_norm(2, { "batch_norm", training = false, gives = IMAGE }),
  batch_norm(2, { "_native_batch_norm_legit_no_training", gives = IMAGE .. "; f32[0]; f32[0]" }),
  batch_norm(2, { "_batch_norm_no_update", gives = IMAGE .. "; f32[0]; f32[0]; u8[0]" }),
  batch_norm(2, { "instance_norm", use_input_stats = false, gives = IMAGE, when = "with stored statistics" }),
  batch_norm(cost.layer_norm, { "instance_norm", use_input_stats = true, gives = IMAGE }),
  batch_norm(cost.layer_norm, { "native_batch_norm _native_batch_norm_legit miopen_batch_norm", training = true,
    gives = WITH_STATISTICS }),
  batch_norm(cost.layer_norm, { "cudnn_batch_norm _batch_norm_impl_index", training = true,
    gives = WITH_STATISTICS .. "; u8[0]" }),
  batch_norm(cost.layer_norm, { "_native_batch_norm_legit_functional", training = true,
    gives = WITH_STATISTICS .. "; f32[4]; f32[4]" }),
  batch_norm(cost.layer_norm, { "_batch_norm_with_update", gives = WITH_STATISTICS .. "; u8[0]" }),
  batch_norm(cost.layer_norm, { "_batch_norm_with_update_functional",
    gives = WITH_STATISTICS .. "; u8[0]; f32[4]; f32[4]" }),
  { "batch_norm", "input: f32[6]", training = true, gives = "f32[6]", ops = 6 * cost.layer_norm, when = "of a vector" },
  { "layer_norm", INPUT, normalized_shape = { 3, 3 }, gives = IMAGE, ops = 72 * cost.layer_norm },
  { "native_layer_norm", "input: " .. X, normalized_shape = { 3 }, gives = X .. "; f32[2,1]; f32[2,1]",
    ops = 6 * cost.layer_norm },
  { "rms_norm", INPUT, normalized_shape = { 3 }, gives = IMAGE, ops = 72 * cost.rms_norm },
  { "_fused_rms_norm", "input: " .. X, normalized_shape = { 3 }, gives = X .. "; f32[2,1]", ops = 6 * cost.rms_norm },
  { "group_norm", INPUT, num_groups = 2, gives = IMAGE, ops = 72 * cost.layer_norm },
  { "native_group_norm", INPUT, N = 2, C = 4, HxW = 9, group = 2, gives = IMAGE .. "; f32[2,2]; f32[2,2]",
    ops = 72 * cost.layer_norm },
  { "_weight_norm", "v: " .. X, "g: f32[2,1]", gives = X, ops = 6 * 3 },
  { "_weight_norm_interface", "v: " .. X, "g: f32[2,1]", gives = X .. "; f32[2,1]", ops = 6 * 3 },
  { "renorm(_)", X, p = 2, dim = 0, maxnorm = 1, gives = X, ops = 6 * 3 },
  { "native_batch_norm_backward batch_norm_backward", "grad_out: " .. IMAGE, INPUT, SCALE, MEAN, VARIANCE,
    output_mask = { true, true, true }, gives = WITH_STATISTICS, ops = 72 * 2 * cost.layer_norm },
  { "cudnn_batch_norm_backward", INPUT, "grad_output: " .. IMAGE, SCALE,
    gives = WITH_STATISTICS, ops = 72 * 2 * cost.layer_norm },
  { "native_layer_norm_backward", "grad_out: " .. X, "input: " .. X, "mean: f32[2,1]", "rstd: f32[2,1]",
    normalized_shape = { 3 }, output_mask = { true, false, false }, gives = X, ops = 6 * 2 * cost.layer_norm },
  { "_fused_rms_norm_backward", "grad_out: " .. X, "input: " .. X, "rstd: f32[2,1]",
    normalized_shape = { 3 }, output_mask = { true, false }, gives = X, ops = 6 * 2 * cost.layer_norm },
  { "native_group_norm_backward", "grad_out: " .. IMAGE, INPUT, "mean: f32[2,2]", "rstd: f32[2,2]", N = 2, C = 4,
    HxW = 9, group = 2, output_mask = { true, false, false }, gives = IMAGE, ops = 72 * 2 * cost.layer_norm },
  { "softmax _softmax _safe_softmax special_softmax log_softmax _log_softmax special_log_softmax", X, dim = 1,
    gives = X, ops = 6 * cost.softmax },
  { "softmax", "bf16[2,3]", dim = 1, dtype = "float32", gives = X, read = 6 * (2 + 4), written = 6 * (4 + 4),
    when = "under autocast" },
  { "softmax", "f16[2,3]", dim = 1, dtype = "float32", gives = X, read = 6 * 2, written = 6 * 4,
    when = "that widens by itself" },
  { "_masked_softmax", X, "mask: bool[2,3]", dim = 1, mask_type = 2, gives = X, ops = 6 * cost.softmax },
  { "_softmax_backward_data", "grad_output: " .. X, "output: " .. X, dim = 1, gives = X, ops = 6 * 4 },
  { "_log_softmax_backward_data", "grad_output: " .. X, "output: " .. X, dim = 1, gives = X, ops = 6 * (cost.exp + 3) },

  loss(2, "mse_loss l1_loss"),
  loss(6, "smooth_l1_loss huber_loss"),
  loss(2 * cost.log + 5, "binary_cross_entropy"), -- t log(x) + (1 - t) log(1 - x)
  loss(cost.softplus + 2, "binary_cross_entropy_with_logits soft_margin_loss"),
  loss(cost.log + 2, "kl_div"),
  loss(4, "hinge_embedding_loss"),
  { "poisson_nll_loss", "input: " .. X, "target: " .. X, gives = "f32[]", ops = 6 * (cost.exp + 3) },
  { "margin_ranking_loss", "input1: " .. X, "input2: " .. X, "target: " .. X, gives = "f32[]", ops = 6 * 5 },
  { "soft_margin_loss_backward", "grad_output: f32[]", X, "target: " .. X, gives = X, ops = 6 * (cost.sigmoid + 3) },
  { "multi_margin_loss", X, "target: i64[2]", gives = "f32[]", ops = 6 * 5 },
  { "cosine_embedding_loss", "input1: " .. X, "input2: " .. X, "target: f32[2]", gives = "f32[]", ops = 6 * 7 },
  { "triplet_margin_loss", "anchor: " .. X, "positive: " .. X, "negative: " .. X, gives = "f32[]", ops = 6 * 7 },
  { "mse_loss_backward smooth_l1_loss_backward huber_loss_backward binary_cross_entropy_backward",
    "grad_output: f32[]", X, "target: " .. X, gives = X, ops = 6 * 3 },
  { "nll_loss nll_loss_nd", X, "target: i64[2]", gives = "f32[]", ops = 2 * 2, read = 2 * 4 },
  { "nll_loss_forward", X, "target: i64[2]", gives = "f32[]; f32[]", ops = 2 * 2 },
  { "nll_loss2d", IMAGE, "target: i64[2,3,3]", gives = "f32[]", ops = 18 * 2 },
  { "nll_loss2d_forward", IMAGE, "target: i64[2,3,3]", gives = "f32[]; f32[]", ops = 18 * 2 },
  { "nll_loss_backward", "grad_output: f32[]", X, "target: i64[2]", "total_weight: f32[]", gives = X, written = 24 },
  { "nll_loss2d_backward", "grad_output: f32[]", IMAGE, "target: i64[2,3,3]", "total_weight: f32[]",
    gives = IMAGE, written = 72 * 4 },
  { "cross_entropy_loss", X, "target: i64[2]", gives = "f32[]", ops = 6 * cost.softmax + 2 * 2 },
  -- Ten steps of two sequences, each with 2 * 3 + 1 states.
  { "ctc_loss", "log_probs: f32[10,2,5]", "targets: i64[2,3]", input_lengths = { 10, 10 }, target_lengths = { 3, 3 },
    gives = "f32[]", ops = 10 * 2 * 7 * (3 * cost.exp + cost.log + 4), marked = true },
  { "_ctc_loss", "log_probs: f32[10,2,5]", "targets: i64[2,3]", input_lengths = { 10, 10 }, target_lengths = { 3, 3 },
    gives = "f32[2]; f32[2,10,7]", ops = 10 * 2 * 7 * (3 * cost.exp + cost.log + 4), marked = true },
}
