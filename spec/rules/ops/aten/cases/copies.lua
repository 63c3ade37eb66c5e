local calls = require("spec.rules.ops.aten.calls")

local X = "f32[2,3]"
local PAIR = "tensors: f32[2,3]; f32[2,3]"

---A call that reads and writes so many float32 elements.
local function moves(read, written, call)
  call.ops, call.read, call.written = 0, read * 4, written * 4
  return call
end

local list = {
  moves(6, 6, { "clone _to_copy alias_copy detach_copy tril(_) triu(_) fliplr flipud fft_fftshift fft_ifftshift", X,
    gives = X }),
  { "_to_copy", X, dtype = "float16", gives = "f16[2,3]", ops = 6, read = 6 * 4, written = 6 * 2, when = "as a cast" },
  { "prims:convert_element_type", "a: " .. X, dtype = "float16", gives = "f16[2,3]", ops = 6 },
  moves(3, 6, { "copy(_)", X, "src: f32[3]", gives = X }),
  { "copy_", X, "src: f16[2,3]", gives = X, ops = 6, read = 6 * 2, written = 6 * 4, when = "from another dtype" },
  moves(6, 6, { "view_copy", X, size = { 6 }, gives = "f32[6]" }),
  moves(6, 6, { "view_as_real_copy", "c64[3]", gives = "f32[3,2]" }),
  moves(6, 6, { "view_as_complex_copy", "f32[3,2]", gives = "c64[3]" }),
  moves(3, 6, { "combinations", "f32[3]", gives = "f32[3,2]" }),
  moves(6, 12, { "lu_unpack", "LU_data: f32[2,2]", "LU_pivots: i32[2]", gives = "f32[2,2]; f32[2,2]; f32[2,2]" }),
  moves(6, 6, { "squeeze_copy", "f32[6,1]", gives = "f32[6]" }),
  moves(6, 6, { "unsqueeze_copy", "f32[6]", dim = 1, gives = "f32[6,1]" }),
  moves(6, 6, { "t_copy rot90", X, gives = "f32[3,2]" }),
  moves(6, 6, { "transpose_copy", X, dim0 = 0, dim1 = 1, gives = "f32[3,2]" }),
  moves(6, 6, { "permute_copy", X, dims = { 1, 0 }, gives = "f32[3,2]" }),
  moves(3, 6, { "expand_copy", "f32[3]", size = { 2, 3 }, gives = X }),
  moves(6, 6, { "split_copy", X, split_size = 1, gives = "f32[1,3]; f32[1,3]" }),
  moves(6, 6, { "split_with_sizes_copy", X, split_sizes = { 1, 1 }, gives = "f32[1,3]; f32[1,3]" }),
  moves(6, 6, { "unbind_copy", X, gives = "f32[3]; f32[3]" }),
  moves(4, 6, { "unfold_copy", "f32[4]", dimension = 0, size = 3, step = 1, gives = X }),
  moves(3, 3, { "slice_copy", X, start = 1, gives = "f32[1,3]" }),
  moves(3, 3, { "narrow_copy", X, dim = 0, start = 1, length = 1, gives = "f32[1,3]" }),
  moves(3, 3, { "select_copy", X, dim = 0, index = 1, gives = "f32[3]" }),
  moves(2, 2, { "diagonal_copy", X, gives = "f32[2]" }),
  moves(2, 2, { "as_strided_copy", X, size = { 2 }, stride = { 2 }, gives = "f32[2]" }),

  moves(6, 12, { "repeat", X, repeats = { 2, 1 }, gives = "f32[4,3]" }),
  moves(6, 12, { "tile", X, dims = { 2, 1 }, gives = "f32[4,3]" }),
  moves(6, 12, { "repeat_interleave", X, repeats = 2, dim = 0, gives = "f32[4,3]" }),
  moves(6, 6, { "flip", X, dims = { 1 }, gives = X }),
  moves(6, 6, { "roll", X, shifts = { 1 }, gives = X }),
  moves(12, 12, { "roll", X, shifts = { 1, 1 }, dims = { 0, 1 }, gives = X, when = "along two dims" }),
  moves(24, 24, { "pixel_shuffle", "f32[1,4,2,3]", upscale_factor = 2, gives = "f32[1,1,4,6]" }),
  moves(24, 24, { "pixel_unshuffle", "f32[1,1,4,6]", downscale_factor = 2, gives = "f32[1,4,2,3]" }),
  moves(24, 24, { "channel_shuffle native_channel_shuffle", "f32[1,4,2,3]", groups = 2, gives = "f32[1,4,2,3]" }),
  moves(9, 16, { "im2col", "f32[1,1,3,3]", kernel_size = { 2, 2 }, dilation = { 1, 1 }, padding = { 0, 0 },
    stride = { 1, 1 }, gives = "f32[1,4,4]" }),
  moves(3, 9, { "diag diag_embed diagflat", "f32[3]", gives = "f32[3,3]" }),
  moves(12, 24, { "block_diag", PAIR, gives = "f32[4,6]" }),
  moves(12, 12, { "complex", "real: " .. X, "imag: " .. X, gives = "c64[2,3]" }),
  moves(5, 12, { "cartesian_prod", "tensors: f32[2]; f32[3]", gives = "f32[6,2]" }),
  moves(5, 6, { "pad_sequence", "sequences: f32[2]; f32[3]", gives = "f32[3,2]" }),
  moves(3, 6, { "slice_backward", "grad_output: f32[1,3]", input_sizes = { 2, 3 }, dim = 0, start = 0, gives = X }),
  moves(3, 6, { "select_backward", "grad_output: f32[3]", input_sizes = { 2, 3 }, dim = 0, gives = X }),
  moves(2, 6, { "diagonal_backward", "grad_output: f32[2]", input_sizes = { 2, 3 }, dim1 = 0, gives = X }),

  moves(12, 12, { "cat concat concatenate vstack row_stack", PAIR, gives = "f32[4,3]" }),
  moves(12, 12, { "hstack column_stack", PAIR, gives = "f32[2,6]" }),
  moves(12, 12, { "dstack", PAIR, gives = "f32[2,3,2]" }),
  moves(12, 12, { "stack", PAIR, dim = -1, gives = "f32[2,3,2]" }),
  moves(6, 10, { "pad constant_pad_nd", X, pad = { 1, 1 }, gives = "f32[2,5]" }),
  moves(6, 10, { "reflection_pad1d replication_pad1d", X, padding = { 1, 1 }, gives = "f32[2,5]" }),
  moves(6, 10, { "reflection_pad2d replication_pad2d", "f32[1,2,3]", padding = { 1, 1, 0, 0 }, gives = "f32[1,2,5]" }),
  moves(6, 10, { "reflection_pad3d replication_pad3d", "f32[1,1,2,3]", padding = { 1, 1, 0, 0, 0, 0 },
    gives = "f32[1,1,2,5]" }),
}

return calls.rows(list)
