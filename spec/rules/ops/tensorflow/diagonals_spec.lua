local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's diagonal ops", function()
  it("make room for a diagonal above the main one", function()
    gives({ "f32[2,4,4]" }, "MatrixDiagV3", { "f32[2,3]", "i32[]={1}", "i32[]={-1}", "i32[]={-1}", "f32[]" })
  end)

  it("stack a band of diagonals", function()
    gives({ "f32[4,3]" }, "MatrixDiagPartV3", { "f32[3,4]", "i32[2]={-1,2}", "f32[]" })
  end)
end)
