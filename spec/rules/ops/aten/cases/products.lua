local calls = require("spec.rules.ops.aten.calls")
local cost = require("spec.support.function_costs")

local A, B, Y = "f32[2,3]", "f32[3,5]", "f32[2,5]"
local QUERY, KEY, VALUE = "query: f32[2,4,5,8]", "key: f32[2,4,7,8]", "value: f32[2,4,7,8]"
local ATTENDED, SCORES = "f32[2,4,5,8]", 2 * 4 * 5 * 7
local GRADIENTS = "f32[2,4,5,8]; f32[2,4,7,8]; f32[2,4,7,8]"
local SEQUENCES = "input: f32[5,2,3]" -- ten tokens
local LSTM_UNIT = 3 * cost.sigmoid + 2 * cost.tanh + 4
local SQUARE = "f32[6,6]"

local function cubic(factor, call)
  call.gives, call.ops = call.gives or SQUARE, math.floor(6 * 6 * 6 * factor + 0.5)
  return call
end

return calls.rows {
  { "matmul linalg_matmul", "f32[4,2,3]", "other: " .. B, gives = "f32[4,2,5]", macs = 4 * 2 * 5 * 3, ops = 0 },
  { "mm", A, "mat2: " .. B, gives = Y, macs = 30, ops = 0, read = (6 + 15) * 4, written = 10 * 4 },
  { "_int_mm", "i8[2,3]", "mat2: i8[3,5]", gives = "i32[2,5]", macs = 30 },
  { "bmm", "f32[4,2,3]", "mat2: f32[4,3,5]", gives = "f32[4,2,5]", macs = 4 * 30 },
  { "mv", A, "vec: f32[3]", gives = "f32[2]", macs = 6 },
  { "dot", "f32[3]", "tensor: f32[3]", gives = "f32[]", macs = 3 },
  { "vdot", "f32[3]", "other: f32[3]", gives = "f32[]", macs = 3 },
  { "linear", "input: " .. A, "weight: f32[5,3]", "bias: f32[5]", gives = Y, macs = 30, ops = 10 },
  -- Each of the 21 operands' elements is cast: read in 4 bytes, written in 2, and read again in 2.
  { "linear", "input: " .. A, "weight: f32[5,3]", gives = "bf16[2,5]", macs = 30, ops = 21, read = 21 * (4 + 2),
    written = (21 + 10) * 2, when = "under autocast" },
  { "addmm(_)", Y, "mat1: " .. A, "mat2: " .. B, gives = Y, macs = 30, ops = 10, read = (10 + 6 + 15) * 4 },
  { "addmm", Y, "mat1: " .. A, "mat2: " .. B, beta = 0, gives = Y, ops = 0, read = (6 + 15) * 4, when = "beta 0" },
  { "_addmm_activation", "f32[5]", "mat1: " .. A, "mat2: " .. B, gives = Y, macs = 30, ops = 10 * 2 },
  { "baddbmm(_)", "f32[4,2,5]", "batch1: f32[4,2,3]", "batch2: f32[4,3,5]", gives = "f32[4,2,5]",
    macs = 120, ops = 40 },
  { "addbmm(_)", Y, "batch1: f32[4,2,3]", "batch2: f32[4,3,5]", gives = Y, macs = 120 },
  { "addmv(_)", "f32[2]", "mat: " .. A, "vec: f32[3]", gives = "f32[2]", macs = 6, ops = 2 },
  { "_scaled_mm _scaled_mm_v2", "float8_e4m3fn[2,3]", "mat2: float8_e4m3fn[3,5]", out_dtype = "bfloat16",
    gives = "bf16[2,5]", macs = 30, ops = 10, read = 21 },
  { "_weight_int8pack_mm", A, "mat2: i8[5,3]", "scales: f32[5]", gives = Y, macs = 30, ops = 15 },
  { "_weight_int4pack_mm _weight_int4pack_mm_for_cpu", "f32[2,32]", "mat2: u8[16,16]", gives = "f32[2,16]",
    macs = 2 * 16 * 32, ops = 16 * 32 },
  { "inner", A, "other: f32[5,3]", gives = Y, macs = 30 },
  { "tensordot", "f32[2,3,4]", "other: f32[4,5,3]", dims_self = { 1, 2 }, dims_other = { 2, 0 },
    gives = Y, macs = 120 },
  { "linalg_vecdot", "x: " .. A, "y: " .. A, gives = "f32[2]", macs = 6 },
  { "einsum", "tensors: f32[2,3]; f32[3,5]", equation = "ik, kj -> ij", gives = Y, macs = 30 },
  { "einsum", "tensors: f32[2]; f32[5]", equation = "i,j->ij", gives = Y, macs = 0, ops = 10, when = "outer" },
  { "einsum", "tensors: f32[2,3]; f32[3,5]", equation = "ik,kj->j", gives = "f32[5]", macs = 15,
    when = "summed first" },
  { "einsum", "tensors: f32[10,2]; f32[2,10]; f32[10,3]", equation = "ab,bc,cd->ad", path = { 1, 2, 0, 1 },
    gives = "f32[10,3]", macs = 2 * 10 * 3 + 10 * 2 * 3, when = "along a path" },
  { "matrix_power linalg_matrix_power", SQUARE, n = 5, gives = SQUARE, macs = 3 * 6 * 6 * 6 }, -- x^2, x^4 and x^4 x
  { "bilinear", "input1: " .. A, "input2: f32[2,4]", "weight: f32[5,3,4]", gives = Y, macs = 2 * 5 * 4 * (3 + 1) },
  { "_trilinear", "i1: " .. A, "i2: f32[5,3,4]", "i3: f32[2,4]", expand1 = { 1, 3 }, expand2 = { 0 },
    expand3 = { 1, 2 }, sumdim = { 2, 3 }, gives = Y, macs = 2 * 5 * 4 * (3 + 1) },
  -- From the right it takes 2 * 10 * 3 + 10 * 2 * 3; from the left it would take 500.
  { "linalg_multi_dot", "tensors: f32[10,2]; f32[2,10]; f32[10,3]", gives = "f32[10,3]", macs = 120 },
  { "chain_matmul", "matrices: f32[10,2]; f32[2,10]; f32[10,3]", gives = "f32[10,3]", macs = 120 },
  { "_grouped_mm _scaled_grouped_mm", "bf16[10,8]", "mat2: bf16[4,8,16]", "offs: i32[4]", gives = "bf16[10,16]",
    macs = 10 * 16 * 8 },
  { "_grouped_mm", "bf16[2,8]", "mat2: bf16[4,8,16]", "offs: i32[4]", gives = "bf16[2,16]",
    read = (2 * 8 + 2 * 8 * 16) * 2 + 4 * 4, when = "with fewer rows than groups" },
  { "cdist _cdist_forward", "x1: " .. A, "x2: f32[5,3]", p = 2.0, gives = Y, macs = 0, ops = 10 * (9 + cost.sqrt) },
  { "cdist _euclidean_dist", "x1: " .. A, "x2: f32[30,3]", gives = "f32[2,30]", macs = 180, when = "of many rows" },
  { "pdist _pdist_forward", "f32[5,3]", gives = "f32[10]", ops = 10 * (9 + cost.sqrt) },

  { "conv1d", "input: f32[2,4,8]", "weight: f32[6,2,3]", groups = 2, gives = "f32[2,6,6]", macs = 72 * 2 * 3, ops = 0 },
  { "conv2d", "input: f32[3,8,8]", "weight: f32[4,3,3,3]", "bias: f32[4]", padding = "same", gives = "f32[4,8,8]",
    macs = 256 * 27, ops = 256, when = "with no batch" },
  { "conv3d", "input: f32[1,2,5,5,5]", "weight: f32[4,2,3,3,3]", stride = { 2 }, gives = "f32[1,4,2,2,2]",
    macs = 32 * 2 * 27 },
  { "convolution _convolution", "input: f32[1,3,8,8]", "weight: f32[4,3,3,3]", padding = { 0, 0 }, groups = 1,
    output_padding = { 0, 0 }, gives = "f32[1,4,6,6]", macs = 144 * 27 },
  { "cudnn_convolution", "f32[1,3,8,8]", "weight: f32[4,3,3,3]", gives = "f32[1,4,6,6]", macs = 144 * 27 },
  -- Each element of the input meets all the weights of its channel.
  { "convolution", "input: f32[1,4,3]", "weight: f32[4,5,2]", stride = { 2 }, padding = { 0 }, output_padding = { 0 },
    transposed = true, gives = "f32[1,5,6]", macs = 12 * 10, when = "transposed" },
  { "conv_transpose1d", "input: f32[1,4,3]", "weight: f32[4,5,2]", "bias: f32[10]", stride = { 2 }, groups = 2,
    gives = "f32[1,10,6]", macs = 12 * 10, ops = 60 },
  { "conv_transpose2d", "input: f32[1,4,3,3]", "weight: f32[4,5,2,2]", gives = "f32[1,5,4,4]", macs = 36 * 20 },
  { "cudnn_convolution_transpose", "f32[1,4,3,3]", "weight: f32[4,5,2,2]", gives = "f32[1,5,4,4]", macs = 36 * 20 },
  { "conv_transpose3d", "input: f32[1,4,1,1,3]", "weight: f32[4,5,1,1,2]", gives = "f32[1,5,1,1,4]", macs = 12 * 10 },
  { "convolution_backward", "grad_output: f32[2,6,6]", "input: f32[2,4,8]", "weight: f32[6,2,3]", groups = 2,
    bias_sizes = { 6 }, padding = { 0 }, output_padding = { 0 }, output_mask = { true, true, true },
    gives = "f32[2,4,8]; f32[6,2,3]; f32[6]", macs = 2 * 72 * 2 * 3, ops = 72 },
  { "convolution_backward", "grad_output: f32[2,6,6]", "input: f32[2,4,8]", "weight: f32[6,2,3]", groups = 2,
    padding = { 0 }, output_padding = { 0 }, output_mask = { false, true, false },
    gives = "f32[6,2,3]", macs = 72 * 2 * 3, ops = 0, when = "of the weights alone" },
  { "torchvision:deform_conv2d", "input: f32[1,3,8,8]", "weight: f32[4,3,3,3]", "offset: f32[1,18,6,6]",
    "mask: f32[1,1]", "bias: f32[4]", pad_h = 0, pad_w = 0, gives = "f32[1,4,6,6]", macs = 144 * 27,
    ops = 144 + 36 * 27 * 8 },

  { "scaled_dot_product_attention", QUERY, KEY, VALUE, is_causal = true, gives = ATTENDED,
    macs = SCORES * 16, ops = SCORES * cost.attention_score },
  { "scaled_dot_product_attention", QUERY, "key: f32[2,2,7,8]", "value: f32[2,2,7,3]", "attn_mask: bool[5,7]",
    enable_gqa = true, dropout_p = 0.5, gives = "f32[2,4,5,3]", macs = SCORES * (8 + 3),
    ops = SCORES * (cost.attention_score + 1 + cost.dropout), when = "with grouped heads, a mask and dropout" },
  { "_scaled_dot_product_attention_math", QUERY, KEY, VALUE, gives = ATTENDED .. "; f32[2,4,5,7]", macs = SCORES * 16 },
  { [[
    _scaled_dot_product_flash_attention _scaled_dot_product_flash_attention_for_cpu
    _scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention
  ]], QUERY, KEY, VALUE, gives = ATTENDED, macs = SCORES * 16 },
  { [[
    _scaled_dot_product_flash_attention_backward _scaled_dot_product_flash_attention_for_cpu_backward
    _scaled_dot_product_cudnn_attention_backward
  ]], "grad_out: " .. ATTENDED, QUERY, KEY, VALUE, gives = GRADIENTS, macs = 5 * SCORES * 8 },
  { "_scaled_dot_product_efficient_attention_backward", "grad_out_: " .. ATTENDED, QUERY, KEY, VALUE,
    gives = GRADIENTS, macs = 5 * SCORES * 8 },
  { "higher_order:flex_attention", "arg1: f32[2,4,5,8]", "arg2: f32[2,4,7,8]", "arg3: f32[2,4,7,8]", gives = ATTENDED,
    macs = SCORES * 16, marked = true },
  { "_native_multi_head_attention", "query: f32[2,5,8]", "key: f32[2,5,8]", "value: f32[2,5,8]",
    "qkv_weight: f32[24,8]", "proj_weight: f32[8,8]", embed_dim = 8, num_head = 2, gives = "f32[2,5,8]",
    macs = 10 * 4 * 64 + 2 * 2 * 25 * 8 },
  { "_transformer_encoder_layer_fwd", "src: f32[2,5,8]", "qkv_weight: f32[24,8]", "proj_weight: f32[8,8]",
    "ffn_weight_1: f32[16,8]", "ffn_weight_2: f32[8,16]", embed_dim = 8, num_heads = 2, gives = "f32[2,5,8]",
    macs = 10 * 8 * 64 + 2 * 2 * 25 * 8 },

  -- Each token meets every matrix once.
  { "lstm", SEQUENCES, "hx: f32[2,2,4]; f32[2,2,4]", "params: f32[16,3]; f32[16,4]; f32[16,4]; f32[16,4]",
    num_layers = 2, gives = "f32[5,2,4]; f32[2,2,4]; f32[2,2,4]", macs = 10 * 16 * (3 + 4 + 4 + 4),
    ops = 2 * 10 * 4 * (LSTM_UNIT + 4) },
  { "lstm", SEQUENCES, "hx: f32[1,2,2]; f32[1,2,4]", "params: f32[16,3]; f32[16,2]; f32[2,4]",
    gives = "f32[5,2,2]; f32[1,2,2]; f32[1,2,4]", macs = 10 * (16 * (3 + 2) + 2 * 4), when = "with a projection" },
  { "gru", SEQUENCES, "hx: f32[2,2,4]", "params: f32[12,3]; f32[12,4]; f32[12,3]; f32[12,4]", bidirectional = true,
    gives = "f32[5,2,8]; f32[2,2,4]", macs = 10 * 2 * 12 * (3 + 4) },
  { "rnn_tanh rnn_relu", SEQUENCES, "hx: f32[1,5,4]", "params: f32[4,3]; f32[4,4]; f32[4]; f32[4]", has_biases = true,
    batch_first = true, gives = "f32[5,2,4]; f32[1,5,4]", macs = 10 * 4 * (3 + 4) },
  { "mkldnn_rnn_layer", SEQUENCES, "weight0: f32[16,3]", "weight1: f32[16,4]",
    gives = "f32[5,2,4]", macs = 10 * 16 * 7 },
  { "lstm_cell", "input: " .. A, "hx: f32[2,4]; f32[2,4]", "w_ih: f32[16,3]", "w_hh: f32[16,4]",
    gives = "f32[2,4]; f32[2,4]", macs = 2 * 16 * 7, ops = 2 * 4 * (LSTM_UNIT + 4) },
  { "gru_cell", "input: " .. A, "hx: f32[2,4]", "w_ih: f32[12,3]", "w_hh: f32[12,4]", gives = "f32[2,4]", macs = 168 },
  { "rnn_tanh_cell rnn_relu_cell", "input: " .. A, "hx: f32[2,4]", "w_ih: f32[4,3]", "w_hh: f32[4,4]",
    gives = "f32[2,4]", macs = 2 * 4 * 7 },

  cubic(1 / 3, { "cholesky linalg_cholesky", SQUARE }),
  cubic(1 / 3, { "linalg_cholesky_ex", SQUARE, gives = SQUARE .. "; i32[]" }),
  cubic(2, { "inverse cholesky_inverse", SQUARE }),
  cubic(2, { "linalg_inv linalg_inv_ex", "A: " .. SQUARE }),
  cubic(2 / 3, { "det logdet slogdet", SQUARE, gives = "f32[]" }),
  cubic(2 / 3, { "linalg_det linalg_slogdet _linalg_det _linalg_slogdet", "A: " .. SQUARE, gives = "f32[]" }),
  cubic(2 / 3, { "linalg_lu linalg_lu_factor linalg_lu_factor_ex", "A: " .. SQUARE }),
  cubic(8 / 3, { "qr", SQUARE }),
  cubic(8 / 3, { "linalg_qr", "A: " .. SQUARE }),
  cubic(8 / 3, { "linalg_svdvals", "A: " .. SQUARE, gives = "f32[6]" }),
  cubic(21, { "svd pinverse linalg_pinv", SQUARE }),
  cubic(21, { "linalg_svd _linalg_svd", "A: " .. SQUARE }),
  cubic(4 / 3, { "linalg_eigvalsh", SQUARE, gives = "f32[6]" }),
  cubic(9, { "linalg_eigh", SQUARE, gives = "f32[6]; " .. SQUARE }),
  cubic(9, { "_linalg_eigh", "A: " .. SQUARE, gives = "f32[6]; " .. SQUARE }),
  cubic(10, { "linalg_eigvals", SQUARE, gives = "c64[6]" }),
  cubic(25, { "linalg_eig", SQUARE, gives = "c64[6]; c64[6,6]" }),
  cubic(12, { "matrix_exp linalg_matrix_exp", SQUARE }),
  cubic(2 / 3 + 2, { "linalg_solve linalg_solve_ex _linalg_solve_ex", "A: " .. SQUARE, "B: " .. SQUARE }),
  cubic(2 + 2, { "linalg_lstsq", SQUARE, "b: " .. SQUARE }),
  cubic(2, { "linalg_lu_solve", "LU: " .. SQUARE, "B: " .. SQUARE }),
  cubic(2, { "cholesky_solve", SQUARE, "input2: " .. SQUARE }),
  cubic(1, { "linalg_solve_triangular", SQUARE, "B: " .. SQUARE }),
  cubic(1, { "triangular_solve", SQUARE, "A: " .. SQUARE }),
}
