local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's selections", function()
  it("take a flag for each row in the old Select", function()
    gives({ "f32[2,3]" }, "Select", { "bool[2]", "f32[?,3]", "f32[?,3]" })
  end)
end)
