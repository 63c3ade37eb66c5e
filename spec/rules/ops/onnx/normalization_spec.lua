local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.normalization", {
  { "gives running statistics", "BatchNormalization", { "f32[2,3,4]", "f32[3]", "f32[3]", "f32[3]", "f32[3]" },
    { training_mode = 1 }, gives = { "f32[2,3,4]", "f32[3]", "f32[3]" } },
  { "keeps statistics in float32", "LayerNormalization", { "f16[2,3,4]", "f16[3,4]" }, { axis = 1 },
    gives = { "f16[2,3,4]", "f32[2,1,1]", "f32[2,1,1]" } },
})

describe("a normalisation", function()
  local batch = { "f32[2,5,10]", "f32[5]", "f32[5]", "f32[5]", "f32[5]" }

  it("only scales and shifts with stored statistics", function()
    assert.costs({ ops = 2 * 100 }, roofline:op("BatchNormalization", batch))
  end)

  it("gathers statistics in training", function()
    assert.costs({ ops = 7 * 100 }, roofline:op("BatchNormalization", batch, { training_mode = 1 }, { outputs = 3 }))
  end)

  it("saves the mean and the shift in its RMS form", function()
    assert.costs({ ops = 7 * 100 }, roofline:op("LayerNormalization", { "f32[10,10]", "f32[10]", "f32[10]" }))
    assert.costs({ ops = 4 * 100 }, roofline:op("RMSNormalization", { "f32[10,10]", "f32[10]" }))
  end)

  it("adds up the window of an LRN", function()
    assert.costs({ ops = 100 * (21 + 5) }, roofline:op("LRN", { "f32[1,25,2,2]" }, { size = 5 }))
  end)

  it("counts a softmax as a maximum, a subtraction, an exponential, a sum and a scale", function()
    for _, opset in ipairs { 11, 13 } do
      assert.costs({ ops = 100 * 12 }, roofline:op("Softmax", { "f32[4,5,5]" }, {}, { opset = opset }))
    end
  end)
end)
