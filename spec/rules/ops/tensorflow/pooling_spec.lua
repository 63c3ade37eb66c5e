local kit = require("spec.rules.tensorflow_kit")
local cost, gives = kit.cost, kit.gives

describe("TensorFlow's pools", function()
  it("pool volumes", function()
    local attrs = { padding = "VALID", ksize = { 1, 2, 2, 2, 1 }, strides = { 1, 2, 2, 2, 1 } }
    gives({ "f32[1,2,4,4,3]" }, "MaxPool3D", { "f32[1,5,8,8,3]" }, attrs)
  end)

  it("refuse an empty window in an op record", function()
    assert.error_matches(function()
      cost("AvgPool", { "f32[1,2,2,3]" }, { ksize = { 1, 0, 0, 1 } }, { "f32[1,2,2,3]" })
    end, "ksize: positive entries expected, got 0")
  end)
end)
