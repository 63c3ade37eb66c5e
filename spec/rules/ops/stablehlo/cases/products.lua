local kit = require("spec.rules.ops.stablehlo.kit")

local A, B, C = "f32[2,3]", "f32[3,5]", "f32[2,5]"

---A convolution along one dim, with the batch first and the features last unless `more` says otherwise.
local function conv(more)
  local attrs = {
    input_batch_dimension = 0, input_spatial_dimensions = { 1 }, input_feature_dimension = 2,
    kernel_spatial_dimensions = { 0 }, kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2,
    output_batch_dimension = 0, output_spatial_dimensions = { 1 }, output_feature_dimension = 2,
  }
  for name, value in pairs(more) do attrs[name] = value end
  return attrs
end

local BATCHED = { lhs_batching_dimensions = { 1 }, rhs_batching_dimensions = { 0 },
  lhs_contracting_dimensions = { 0, 3 }, rhs_contracting_dimensions = { 2, 1 } }
local INNER = { lhs_contracting_dimensions = { 1 }, rhs_contracting_dimensions = { 0 } }
local RAGGED_ROWS = { lhs_contracting_dimensions = { 1 }, rhs_contracting_dimensions = { 1 },
  lhs_ragged_dimensions = { 0 }, rhs_group_dimensions = { 0 } }
local RAGGED_SUM = { lhs_contracting_dimensions = { 1 }, rhs_contracting_dimensions = { 0 },
  lhs_ragged_dimensions = { 1 } }

-- A kernel of 3 with a stride of 2 fits 4 times into 9 places. Its gradients have as many MACs.
local SIGNAL, KERNEL, RESULT, MACS = "f32[2,9,4]", "f32[3,4,5]", "f32[2,4,5]", 2 * 4 * 5 * (3 * 4)
local INPUT_GRADIENT = conv { lhs_dilation = { 2 }, padding = { 2, 2 },
  kernel_input_feature_dimension = 2, kernel_output_feature_dimension = 1 }
local FILTER_GRADIENT = conv { rhs_dilation = { 2 }, input_batch_dimension = 2, input_feature_dimension = 0,
  kernel_input_feature_dimension = 0, kernel_spatial_dimensions = { 1 },
  output_batch_dimension = 1, output_spatial_dimensions = { 0 } }

return kit.rows {
  { "dot_general", { "f32[7,4,2,3]", "f32[4,3,7,5]" }, BATCHED,
    gives = { "f32[4,2,5]" }, macs = 4 * 2 * 5 * (7 * 3), ops = 0 },
  { "dot_general", { "i8[2,3]", "i8[3,5]" }, kit.typed(INNER, "i32[?,?]"), when = "to a wider dtype",
    gives = { "i32[2,5]" }, macs = 30, read = 6 + 15, written = 10 * 4 },
  { "dot", { A, B }, gives = { C }, macs = 30 },
  { "dot", { "f32[3]", "f32[3]" }, when = "of vectors", gives = { "f32[]" }, macs = 3 },
  { "einsum", { A, B }, { einsum_config = "ab,bc->ac" }, gives = { C }, macs = 30 },
  { "unary_einsum", { A }, { einsum_config = "ab->a" }, gives = { "f32[2]" }, macs = 0, ops = 6 },
  { "chlo:ragged_dot", { A, "f32[4,3,5]", "i32[4]" }, RAGGED_ROWS, gives = { C }, macs = 30 },
  { "chlo:ragged_dot", { A, B, "i32[4]" }, RAGGED_SUM, when = "over the sum", gives = { "f32[4,2,5]" }, macs = 30 },

  { "convolution", { SIGNAL, KERNEL }, conv { window_strides = { 2 } }, gives = { RESULT }, macs = MACS, ops = 0 },
  { "convolution", { RESULT, KERNEL }, INPUT_GRADIENT, when = "as the input's gradient",
    gives = { SIGNAL }, macs = MACS },
  { "convolution", { SIGNAL, RESULT }, FILTER_GRADIENT, when = "as the filter's gradient",
    gives = { KERNEL }, macs = MACS },
  { "convolution", { SIGNAL, "f32[3,2,6]" }, conv { feature_group_count = 2, rhs_dilation = { 2 } }, when = "in groups",
    gives = { "f32[2,5,6]" }, macs = 2 * 5 * 6 * (3 * 2) },
  { "convolution", { SIGNAL, "f32[3,4,6]" }, conv { batch_group_count = 2 }, when = "in batch groups",
    gives = { "f32[1,7,6]" }, macs = 7 * 6 * (3 * 4) },
  { "dynamic_conv", { SIGNAL, KERNEL, "i32[1,2]={1,1}" }, conv {}, gives = { "f32[2,9,5]" }, macs = 2 * 9 * 5 * 12 },

  { "cholesky", { "f32[2,6,6]" }, gives = { "f32[2,6,6]" }, macs = 0, ops = 2 * 216 // 3 },
  { "triangular_solve", { "f32[6,6]", "f32[6,2]" }, gives = { "f32[6,2]" }, macs = 0, ops = 2 * 36 },
  { "fft", { "c64[3,8]" }, { fft_type = "FFT", fft_length = { 8 } }, gives = { "c64[3,8]" }, ops = 3 * 5 * 8 * 3 },
  { "fft", { "f32[3,8]" }, kit.typed({ fft_type = "RFFT", fft_length = { 8 } }, "c64[?,?]"), when = "of reals",
    gives = { "c64[3,5]" }, ops = 3 * 5 * 8 * 3 // 2 },
  { "fft", { "c64[3,5]" }, kit.typed({ fft_type = "IRFFT", fft_length = { 8 } }, "f32[?,?]"), when = "to reals",
    gives = { "f32[3,8]" }, ops = 3 * 5 * 8 * 3 // 2 },
}
