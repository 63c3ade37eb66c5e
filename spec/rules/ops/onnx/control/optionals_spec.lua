local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.control.optionals", {
  { "is false of nothing", "OptionalHasElement", {}, gives = { "bool[]={false}" } },
  { "gives what is held", "OptionalGetElement", { "optional[]<f32[4]>" }, gives = { "f32[4]" } },
})
