local kit = require("spec.rules.tensorflow_kit")
local gives, refuses = kit.gives, kit.refuses

describe("TensorFlow's products", function()
  it("multiply transposed matrices", function()
    gives({ "f32[2,4]" }, "MatMul", { "f32[3,2]", "f32[4,3]" }, { transpose_a = true, transpose_b = true })
  end)

  it("refuse matrices that do not meet", function()
    refuses("the inner dims are 3 and 4", "MatMul", { "f32[2,3]", "f32[4,5]" })
  end)
end)
