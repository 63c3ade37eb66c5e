local kit = require("spec.rules.tensorflow_kit")
local cost, gives, refuses = kit.cost, kit.gives, kit.refuses

describe("TensorFlow's linear algebra", function()
  it("gives the thin singular value decomposition", function()
    gives({ "f32[3]", "f32[5,3]", "f32[3,3]" }, "Svd", { "f32[5,3]" })
  end)

  it("refuses to invert an oblong", function() refuses("square matrices expected", "MatrixInverse", { "f32[2,3]" }) end)

  it("counts a solve as a factorisation and two substitutions", function()
    assert.costs({ ops = 18 + 2 * 9 * 4 }, cost("MatrixSolve", { "f32[3,3]", "f32[3,4]" }))
  end)
end)
