local kit = require("spec.rules.tensorflow_kit")
local cost, refuses = kit.cost, kit.refuses

describe("TensorFlow's optimisers", function()
  it("refuse a gradient that does not fit the variable", function()
    local inputs = { "resource[]<f32[4,3]>", "f32[]", "f32[4,2]" }
    refuses("the shapes [4,3] and [4,2] must be equal", "ResourceApplyGradientDescent", inputs)
  end)

  it("charge a sparse update for the rows of its gradient", function()
    local slot = "resource[]<f32[100000,8]>"
    local update = cost("ResourceSparseApplyAdagrad", { slot, slot, "f32[]", "f32[5,8]", "i32[5]" }, {}, 0)
    assert.costs({ read_bytes = 3 * 160, written_bytes = 2 * 160 }, update)
  end)
end)
