local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.retired", {
  { "cuts its border", "Crop", { "f32[1,1,9,9]" }, { border = { 1, 2, 3, 4 } }, opset = 1, gives = { "f32[1,1,3,5]" } },
})
