-- Ops that left the standard, and others that onnxruntime keeps in the default domain.
local cost = require("spec.support.function_costs")

local X = "f32[2,3]"

return {
  { "Affine", { X }, { alpha = 2.5, beta = 0.5 }, opset = 9, gives = { X }, ops = 6 * 2 },
  { "Scale", { X }, { scale = 2.5 }, opset = 9, gives = { X }, ops = 6 },
  { "ScaledTanh", { X }, { alpha = 2.5, beta = 0.5 }, opset = 9, gives = { X }, ops = 6 * (cost.tanh + 2) },
  { "ParametricSoftplus", { X }, { alpha = 2.5, beta = 0.5 }, opset = 9, gives = { X }, ops = 6 * (cost.softplus + 2) },
  { "ImageScaler", { "f32[1,2,3,4]" }, { scale = 2.5, bias = { 0.5, 1.5 } }, opset = 9,
    gives = { "f32[1,2,3,4]" }, ops = 24 * 2 },
  -- The border is left, top, right, bottom.
  { "Crop", { "f32[1,2,8,9]" }, { border = { 1, 2, 3, 4 } }, opset = 9, gives = { "f32[1,2,2,5]" }, read = 20 * 4 },
  { "DynamicSlice", { "f32[4,10]", "i64[1]={1}", "i64[1]={4}", "i64[1]={1}" }, opset = 9,
    gives = { "f32[4,3]" }, read = 12 * 4 },
  { "ConstantFill", {}, { shape = { 20, 30 } }, opset = 8, gives = { "f32[20,30]" }, read = 0, written = 600 * 4 },
  { "MemcpyFromHost", { X }, gives = { X }, read = 6 * 4, written = 6 * 4 },
  { "MemcpyToHost", { X }, gives = { X }, read = 6 * 4, written = 6 * 4 },
}
