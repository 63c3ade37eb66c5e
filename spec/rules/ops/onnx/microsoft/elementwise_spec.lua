local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.microsoft.elementwise", {
  { "halves the last dim", "com.microsoft:BiasSplitGelu", { "f32[2,3,8]", "f32[8]" }, gives = { "f32[2,3,4]" } },
})
