local cost = require("spec.support.function_costs")

return {
  { "MatMul", { "f32[7,2,3]", "f32[3,5]" }, gives = { "f32[7,2,5]" },
    macs = 7 * 2 * 5 * 3, ops = 0, read = (7 * 2 * 3 + 3 * 5) * 4, written = 7 * 2 * 5 * 4 },
  { "MatMul", { "f32[4,1,2,3]", "f32[6,3,5]" }, when = "with batches that broadcast",
    gives = { "f32[4,6,2,5]" }, macs = 4 * 6 * 2 * 5 * 3 },
  { "MatMul", { "f32[3]", "f32[7,3,5]" }, when = "of a vector", gives = { "f32[7,5]" }, macs = 7 * 5 * 3 },
  { "Gemm", { "f32[3,2]", "f32[5,3]", "f32[5]" }, { transA = 1, transB = 1 },
    gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 },
  { "Einsum", { "f32[7,2,3]", "f32[7,5,3]" }, { equation = "bik,bjk->bij" },
    gives = { "f32[7,2,5]" }, macs = 7 * 2 * 5 * 3, ops = 0 },
  { "Einsum", { "f32[2,3]" }, { equation = "ij->i" }, when = "as a sum", gives = { "f32[2]" }, macs = 0, ops = 2 * 3 },
  -- Two tokens choose one of four matrices each, so at most two are read.
  { "GroupedMatMul", { "f32[2,3]", "f32[4,3,5]", "i64[2,1]" }, opset = 29,
    gives = { "f32[2,1,5]" }, macs = 2 * 5 * 3, ops = 0, read = 2 * 3 * 4 + 2 * 3 * 5 * 4 + 2 * 8 },
  -- An LU factorisation is 2/3 n^3 operations.
  { "Det", { "f32[5,3,3]" }, gives = { "f32[5]" }, ops = 5 * 2 * 27 // 3 },

  { "Conv", { "f32[1,3,8,8]", "f32[4,3,3,3]" }, gives = { "f32[1,4,6,6]" }, macs = 4 * 6 * 6 * 3 * 3 * 3, ops = 0 },
  { "Conv", { "f32[2,4,9]", "f32[6,2,3]", "f32[6]" },
    { group = 2, strides = { 2 }, dilations = { 2 }, pads = { 1, 1 } }, when = "in groups, strided and dilated",
    gives = { "f32[2,6,4]" }, macs = 2 * 6 * 4 * 2 * 3, ops = 2 * 6 * 4 },
  -- Each input element meets each of its weights once.
  { "ConvTranspose", { "f32[1,3,4,4]", "f32[3,5,3,3]", "f32[5]" }, { strides = { 2, 2 } },
    gives = { "f32[1,5,9,9]" }, macs = 3 * 4 * 4 * 5 * 3 * 3, ops = 5 * 9 * 9 },
  -- Each input value under the kernel is sampled from four pixels, with a multiply and an add for each.
  { "DeformConv", { "f32[1,3,5,5]", "f32[4,3,2,2]", "f32[1,8,4,4]" },
    gives = { "f32[1,4,4,4]" }, macs = 4 * 4 * 4 * 3 * 2 * 2, ops = 3 * 4 * 4 * 2 * 2 * (4 * 2) },
  { "CausalConvWithState", { "f32[2,6,5]", "f32[6,1,4]", "f32[6]" }, { activation = "silu" }, opset = 29,
    gives = { "f32[2,6,5]", "f32[2,6,3]" }, macs = 2 * 6 * 5 * 4, ops = 2 * 6 * 5 * (1 + cost.silu) },
}
