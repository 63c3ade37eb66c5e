local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.ml.features", {
  { "takes the dtype of its values", "ai.onnx.ml:LabelEncoder", { "string[3]" }, { values_floats = { 0.5 } },
    opset = 2, gives = { "f32[3]" } },
  { "adds a dim of categories", "ai.onnx.ml:OneHotEncoder", { "i64[5,1]" }, { cats_int64s = { 1, 2, 4 } }, opset = 1,
    gives = { "f32[5,1,3]" } },
  { "picks along the last dim", "ai.onnx.ml:ArrayFeatureExtractor", { "f32[5,4]", "i64[2]" }, opset = 1,
    gives = { "f32[5,2]" } },
  { "adds up its widths", "ai.onnx.ml:FeatureVectorizer", { "f32[5,4]", "f32[5,2]" }, { inputdimensions = { 4, 2 } },
    opset = 1, gives = { "f32[5,6]" } },
})
