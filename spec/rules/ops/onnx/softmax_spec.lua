local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.softmax", {
  { "refuses an axis beyond the rank", "Softmax", { "f32[2,3]" }, { axis = 2 },
    fails = "axis 2 is out of range for [2,3]" },
})
