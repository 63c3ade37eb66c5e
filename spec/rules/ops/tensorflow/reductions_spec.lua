local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's reductions", function()
  it("reduce nothing over an empty list of axes", function() gives({ "f32[2,3]" }, "Sum", { "f32[2,3]", "i32[0]" }) end)
end)
