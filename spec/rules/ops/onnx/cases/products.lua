return {
  { "MatMul", { "f32[7,2,3]", "f32[3,5]" }, gives = { "f32[7,2,5]" }, macs = 7 * 2 * 5 * 3, ops = 0 },
}
