local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's block rearrangements", function()
  it("move blocks from space to batch and back", function()
    gives({ "f32[12,3,2,3]" }, "SpaceToBatchND", { "f32[2,4,6,3]", "i32[2]={2,3}", "i32[2,2]={1,1,0,0}" })
    gives({ "f32[2,4,6,3]" }, "BatchToSpaceND", { "f32[12,3,2,3]", "i32[2]={2,3}", "i32[2,2]={1,1,0,0}" })
  end)

  it("move depth to space with channels first", function()
    gives({ "f32[1,2,6,6]" }, "DepthToSpace", { "f32[1,8,3,3]" }, { block_size = 2, data_format = "NCHW" })
  end)
end)
