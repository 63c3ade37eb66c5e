local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.quantized.packing", {
  { "rounds up to whole words", "Pack", { "u8[2,3]" }, { bits = 5 }, opset = 29, gives = { "u8[2,2]" } },
})
