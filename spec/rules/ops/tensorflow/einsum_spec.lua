local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's Einsum", function()
  it("broadcasts the dims under an ellipsis", function()
    gives({ "f32[5,2,4]" }, "Einsum", { "f32[5,2,3]", "f32[1,3,4]" }, { equation = "...ij,...jk->...ik" })
  end)
end)
