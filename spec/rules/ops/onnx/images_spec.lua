local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.images", {
  { "spreads channels", "DepthToSpace", { "f32[1,8,2,3]" }, { blocksize = 2 }, gives = { "f32[1,2,4,6]" } },
  { "refuses a ragged image", "SpaceToDepth", { "f32[1,1,5,4]" }, { blocksize = 2 },
    fails = "5 is not a multiple of 2" },
  { "undoes a pool", "MaxUnpool", { "f32[1,1,3]", "i64[1,1,3]" }, { kernel_shape = { 2 }, strides = { 2 } },
    gives = { "f32[1,1,6]" } },
  { "folds blocks into an image", "Col2Im", { "f32[1,12,16]", "i64[2]={5,5}", "i64[2]={2,2}" },
    gives = { "f32[1,3,5,5]" } },
})
