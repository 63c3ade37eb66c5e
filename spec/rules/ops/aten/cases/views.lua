local calls = require("spec.rules.ops.aten.calls")

local X, TRANSPOSED = "f32[2,3]", "f32[3,2]/1,3"

local function free(call)
  call.ops, call.read, call.written = 0, 0, 0
  return call
end

local function copied(call)
  call.ops, call.read, call.written = 0, 6 * 4, 6 * 4
  return call
end

return calls.rows {
  free { "view _unsafe_view resize_", X, size = { 6 }, gives = "f32[6]" },
  free { "_reshape_alias", X, size = { 6 }, stride = { 1 }, gives = "f32[6]" },
  free { "view_as reshape_as", X, "other: f32[6]", gives = "f32[6]" },
  free { "resize_as_", X, "the_template: f32[6]", gives = "f32[6]" },
  free { "unflatten", "f32[6]", dim = 0, sizes = { 2, 3 }, gives = X },
  free { "squeeze(_)", "f32[2,1,3]", gives = X },
  free { "unsqueeze(_)", X, dim = 0, gives = "f32[1,2,3]" },
  free { [[
    alias detach(_) lift lift_fresh lift_fresh_copy resolve_conj resolve_neg conj _conj _neg_view positive
    requires_grad_ atleast_1d atleast_2d contiguous
  ]], X, gives = X },
  free { "prims:view_of", "a: " .. X, gives = X },
  free { "atleast_3d", X, gives = "f32[2,3,1]" },

  free { "permute", X, dims = { 1, 0 }, gives = TRANSPOSED },
  free { "t(_) mT mH adjoint matrix_H numpy_T", X, gives = TRANSPOSED },
  free { "transpose(_) swapdims(_)", X, dim0 = 0, dim1 = -1, gives = TRANSPOSED },
  free { "swapaxes(_)", X, axis0 = 0, axis1 = 1, gives = TRANSPOSED },
  free { "movedim moveaxis", X, source = 0, destination = 1, gives = TRANSPOSED },
  free { "slice", X, dim = 1, step = 2, gives = "f32[2,2]/3,2" },
  free { "narrow", X, dim = 1, start = 0, length = 2, gives = "f32[2,2]/3,1" },
  free { "select", X, dim = 1, index = 0, gives = "f32[2]/3" },
  free { "split unsafe_split", X, split_size = 1, gives = "f32[1,3]; f32[1,3]" },
  free { "split_with_sizes unsafe_split_with_sizes", X, split_sizes = { 1, 1 }, gives = "f32[1,3]; f32[1,3]" },
  free { "chunk unsafe_chunk", X, chunks = 2, gives = "f32[1,3]; f32[1,3]" },
  free { "tensor_split vsplit", X, sections = 2, gives = "f32[1,3]; f32[1,3]" },
  free { "hsplit", "f32[6]", sections = 2, gives = "f32[3]; f32[3]" },
  free { "dsplit", "f32[1,1,6]", sections = 2, gives = "f32[1,1,3]; f32[1,1,3]" },
  free { "unbind", X, gives = "f32[3]; f32[3]" },
  free { "expand broadcast_to", "f32[3]", size = { 2, 3 }, gives = "f32[2,3]/0,1" },
  free { "expand_as", "f32[3]", "other: " .. X, gives = "f32[2,3]/0,1" },
  free { "prims:broadcast_in_dim", "a: f32[3]", shape = { 2, 3 }, broadcast_dimensions = { 1 },
    gives = "f32[2,3]/0,1" },
  free { "broadcast_tensors", "tensors: f32[2,1]; f32[3]", gives = "f32[2,3]/1,0; f32[2,3]/0,1" },
  free { "meshgrid", "tensors: f32[2]; f32[3]", gives = "f32[2,3]/1,0; f32[2,3]/0,1" },
  free { "as_strided(_)", X, size = { 3, 2 }, stride = { 1, 3 }, gives = TRANSPOSED },
  free { "unfold", "f32[4]", dimension = 0, size = 3, step = 1, gives = "f32[2,3]/1,1" },
  free { "diagonal", X, gives = "f32[2]/4" },
  free { "linalg_diagonal", "A: " .. X, gives = "f32[2]/4" },
  free { "view_as_real", "c64[3]", gives = "f32[3,2]" },
  free { "view_as_complex", "f32[3,2]", gives = "c64[3]" },
  free { "real imag", "c64[3]", gives = "f32[3]/2" },

  free { "reshape", X, shape = { 6 }, gives = "f32[6]" },
  free { "reshape", "f32[4,2]/1,4", shape = { 2, 2, 2 }, gives = "f32[2,2,2]/2,1,4",
    when = "that strides can express" },
  copied { "reshape", TRANSPOSED, shape = { 6 }, gives = "f32[6]", when = "that strides cannot express" },
  free { "flatten ravel", X, gives = "f32[6]" },
  copied { "flatten ravel", TRANSPOSED, gives = "f32[6]", when = "of a transpose" },
  copied { "contiguous", TRANSPOSED, gives = "f32[3,2]", when = "of a transpose" },
  copied { "contiguous", "f32[1,2,3,1]", memory_format = "channels_last", gives = "f32[1,2,3,1]/6,1,2,2",
    when = "to channels-last" },
  free { "to", TRANSPOSED, dtype = "float32", gives = TRANSPOSED, when = "its own dtype" },
  copied { "to", X, dtype = "float32", copy = true, gives = X, when = "a copy" },
  { "to", X, dtype = "float16", gives = "f16[2,3]", ops = 6, read = 6 * 4, written = 6 * 2 },
  { "type_as", X, "other: f16[9]", gives = "f16[2,3]", ops = 6, read = 6 * 4, written = 6 * 2 },

  free { "item _local_scalar_dense", "f32[1]", gives = "f32[]" },
  free { "is_nonzero sym_is_contiguous", "f32[1]", gives = "bool[]" },
  free { "_shape_as_tensor", X, gives = "i64[2]" },
  free { "_assert_async", "bool[]", gives = "" },
  free { "_functional_assert_async", "bool[]", "dep_token: f32[0]", gives = "f32[0]" },
  free { "_linalg_check_errors", "info: i32[]", gives = "" },
  free { "_print", s = "text", gives = "" },
}
