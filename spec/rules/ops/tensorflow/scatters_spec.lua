local kit = require("spec.rules.tensorflow_kit")
local cost = kit.cost

describe("TensorFlow's scatters", function()
  it("are charged for the rows of a variable that they change", function()
    local scatter = cost("ResourceScatterAdd", { "resource[]<f32[100000,8]>", "i32[5]", "f32[5,8]" }, {}, 0)
    assert.costs({ read_bytes = 320, written_bytes = 160 }, scatter)
  end)
end)
