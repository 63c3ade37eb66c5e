local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.padding", {
  { "adds on the chosen axes", "Pad", { "f32[2,3]", "i64[2]={1,2}", "", "i64[1]={-1}" }, gives = { "f32[2,6]" } },
  { "crops with negative pads", "Pad", { "f32[5]" }, { pads = { -1, -2 } }, opset = 2, gives = { "f32[2]" } },
  { "calls them paddings in opset 1", "Pad", { "f32[5]" }, { paddings = { 1, 1 } }, opset = 1, gives = { "f32[7]" } },
  { "sets the chosen axes", "CenterCropPad", { "f32[9,9,3]", "i64[1]={4}" }, { axes = { 1 } },
    gives = { "f32[9,4,3]" } },
  { "repeats values", "Tile", { "i64[2]={1,2}", "i64[1]={2}" }, gives = { "i64[4]={1,2,1,2}" } },
  { "has a count and an axis in opset 1", "Tile", { "f32[2,3]", "f32[]={2}", "f32[]={1}" }, opset = 1,
    gives = { "f32[2,6]" } },
})
