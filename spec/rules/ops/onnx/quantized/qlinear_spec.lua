local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.quantized.qlinear", {
  { "skips scales and zero points", "com.microsoft:QLinearConcat",
    { "f32[]", "u8[]", "u8[2]", "f32[]", "u8[]", "u8[3]", "f32[]", "u8[]" }, { axis = 0 }, gives = { "u8[5]" } },
})
