local calls = require("spec.rules.ops.aten.calls")
local cost = require("spec.support.function_costs")

local X = "f32[2,3]"
local NORMAL = cost.random + (cost.log + cost.sqrt) // 2 + cost.trig

local function filled(call)
  call.gives = call.gives or X
  call.ops, call.read, call.written = 0, 0, call.written or 6 * 4
  return call
end

---Each of six values is drawn, scaled and shifted.
local function drawn(draw, call)
  call.gives = call.gives or X
  call.ops, call.read = 6 * (draw + 2), 0
  return call
end

return calls.rows {
  filled { "zeros ones", size = { 2, 3 } },
  filled { "full", size = { 2, 3 }, fill_value = 0.5 },
  filled { "zeros_like ones_like zero(_)", X },
  filled { "full_like", X, fill_value = 2 },
  filled { "fill(_)", X, value = 2 },
  filled { "new_zeros new_ones new_full", "f32[5]", size = { 2, 3 } },
  filled { "scalar_tensor", s = 0.5, gives = "f32[]", written = 4 },
  filled { "arange", ["end"] = 6.0, gives = "f32[6]" },
  filled { "range", start = 1.0, ["end"] = 6.0, gives = "f32[6]" },
  filled { "linspace logspace", steps = 6, gives = "f32[6]" },
  filled { "fft_fftfreq", n = 6, gives = "f32[6]" },
  filled { "fft_rfftfreq", n = 10, gives = "f32[6]" },
  filled { "eye", n = 2, m = 3 },
  filled { "tril_indices triu_indices", row = 2, col = 2, gives = "i64[2,3]", written = 6 * 8 },
  filled { "prims:iota", length = 20, dtype = "int64", gives = "i64[20]", written = 20 * 8 },
  filled { "empty", size = { 2, 3 }, written = 0 },
  filled { "empty_strided", size = { 2, 3 }, stride = { 3, 1 }, written = 0 },
  filled { "empty_permuted", size = { 2, 3 }, physical_layout = { 0, 1 }, written = 0 },
  filled { "empty_like", X, written = 0 },
  filled { "new_empty", X, size = { 2, 3 }, written = 0 },
  filled { "new_empty_strided", X, size = { 2, 3 }, stride = { 3, 1 }, written = 0 },

  { "hann_window hamming_window", window_length = 8, gives = "f32[8]", ops = 8 * (cost.trig + 3) },
  { "blackman_window", window_length = 8, gives = "f32[8]", ops = 8 * 2 * (cost.trig + 3) },
  { "bartlett_window", window_length = 8, gives = "f32[8]", ops = 8 * 3 },
  { "kaiser_window", window_length = 8, gives = "f32[8]", ops = 8 * cost.special },

  drawn(cost.random, { "rand", size = { 2, 3 } }),
  drawn(cost.random, { "randint", high = 9, size = { 2, 3 }, gives = "i64[2,3]" }),
  drawn(cost.random, { "rand_like randint_like uniform(_) random(_)", X }),
  drawn(NORMAL, { "randn normal", size = { 2, 3 } }),
  drawn(NORMAL, { "randn_like normal_ normal_functional", X }),
  drawn(cost.random + cost.log, { "exponential(_) geometric(_)", X }),
  drawn(NORMAL + cost.exp, { "log_normal(_)", X }),
  drawn(cost.random + cost.trig, { "cauchy(_)", X }),
  { "bernoulli(_)", X, gives = X, ops = 6 * (cost.random + 1) },
  { "poisson _standard_gamma _sample_dirichlet", X, gives = X, ops = 6 * (cost.random + cost.special) },
  { "binomial", "count: " .. X, "prob: " .. X, gives = X, ops = 6 * (cost.random + cost.special) },
  { "randperm", n = 32, gives = "i64[32]", ops = 32 * 5 },
  { "multinomial", "f32[2,8]", num_samples = 3, gives = "i64[2,3]", ops = 16 + 6 * (cost.random + 3) },
  { "dropout feature_dropout alpha_dropout feature_alpha_dropout", "input: " .. X, p = 0.5, train = true,
    gives = X, ops = 6 * cost.dropout },
  { "dropout_ feature_dropout_ alpha_dropout_ feature_alpha_dropout_", X, p = 0.5, train = true,
    gives = X, ops = 6 * cost.dropout, written = 6 * 4 },
  { "dropout", "input: " .. X, p = 0.5, train = false, gives = X, ops = 0, read = 0, when = "outside training" },
  { "dropout_", X, p = 0.0, train = true, gives = X, ops = 0, written = 0, when = "of nothing" },
  { "native_dropout", "input: " .. X, p = 0.5, train = true, gives = X .. "; bool[2,3]", ops = 6 * cost.dropout },
  { "native_dropout_backward", "grad_output: " .. X, "mask: bool[2,3]", gives = X, ops = 6 * 2 },
}
