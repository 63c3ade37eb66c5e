local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's image ops", function()
  it("resize to float32 but for the nearest neighbour", function()
    gives({ "f32[1,8,6,3]" }, "ResizeBilinear", { "u8[1,4,4,3]", "i32[2]={8,6}" })
    gives({ "u8[1,8,6,3]" }, "ResizeNearestNeighbor", { "u8[1,4,4,3]", "i32[2]={8,6}" })
  end)
end)
