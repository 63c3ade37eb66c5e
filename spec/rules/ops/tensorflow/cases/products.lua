-- Matrix products and Einstein summation.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local A, B, C = "f32[2,3]", "f32[3,5]", "f32[2,5]"

return kit.rows {
  { { "MatMul", "SparseMatMul" }, { A, B },
    gives = { C }, macs = 2 * 5 * 3, ops = 0, read = (6 + 15) * 4, written = 10 * 4 },
  { "MatMul", { "f32[3,2]", "f32[5,3]" }, { transpose_a = true, transpose_b = true },
    gives = { C }, macs = 2 * 5 * 3, when = "transposed" },
  { "_FusedMatMul", { A, B, "f32[5]" }, { fused_ops = { "BiasAdd", "Relu" } },
    gives = { C }, macs = 2 * 5 * 3, ops = 10 * 2 },
  { "BatchMatMul", { "f32[4,2,3]", "f32[4,5,3]" }, { adj_y = true }, gives = { "f32[4,2,5]" }, macs = 4 * 2 * 5 * 3 },
  { "BatchMatMulV2", { "f32[7,1,2,3]", "f32[4,3,5]" }, gives = { "f32[7,4,2,5]" }, macs = 7 * 4 * 2 * 5 * 3 },
  { "BatchMatMulV3", { "i8[4,2,3]", "i8[3,5]" }, { Tout = "int32" }, gives = { "i32[4,2,5]" }, macs = 4 * 2 * 5 * 3 },

  { { "Einsum", "XlaEinsum" }, { "f32[4,2,3]", "f32[4,3,5]" }, { equation = "bij,bjk->bik" },
    gives = { "f32[4,2,5]" }, macs = 4 * 2 * 5 * 3, ops = 0 },
  { "Einsum", { "f32[7,4,3]", B }, { equation = "...j,jk->...k" },
    gives = { "f32[7,4,5]" }, macs = 7 * 4 * 5 * 3, when = "with an ellipsis" },
  { "Einsum", { A }, { equation = "ij->i" }, gives = { "f32[2]" }, macs = 0, ops = 6, when = "as a sum" },

  -- The message says: contract axes 2 and 1, and batch axes 0 and 0.
  { { "XlaDot", "XlaDotV2" }, { "f32[4,2,3]", "f32[4,3,5]" },
    { dimension_numbers = "\x0a\x01\x02\x12\x01\x01\x1a\x01\x00\x22\x01\x00" },
    gives = { "f32[4,2,5]" }, macs = 4 * 2 * 5 * 3, ops = 0 },
}
