local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.training", {
  { "gives new weights and states", "ai.onnx.preview.training:Adam",
    { "f32[]", "i64[]", "f32[2]", "f32[2]", "f32[2]", "f32[2]" }, opset = 1, gives = { "f32[2]", "f32[2]", "f32[2]" } },
  { "has a loss for each label", "SoftmaxCrossEntropyLoss", { "f32[2,5,3]", "i64[2,3]" }, { reduction = "none" },
    gives = { "f32[2,3]", "f32[2,5,3]" } },
})

describe("a loss", function()
  it("reads one log-probability a label", function()
    local node = roofline:op("NegativeLogLikelihoodLoss", { "f32[4,1000]", "i64[4]" })
    assert.costs({ ops = 8, read_bytes = 16 + 32 }, node)
  end)

  it("takes the log-softmax of raw scores first", function()
    assert.costs({ ops = 4000 * 12 + 8 }, roofline:op("SoftmaxCrossEntropyLoss", { "f32[4,1000]", "i64[4]" }))
  end)
end)

describe("an optimiser", function()
  it("works on each element of each weight", function()
    local a, b = "f32[10]", "f32[90]"
    local inputs, outputs = { "f32[]", "i64[]", a, b, a, b, a, b }, { a, b, a, b }
    assert.costs({ ops = 100 * 7 }, roofline:op("ai.onnx.preview.training:Momentum", inputs, {}, { outputs = outputs }))
  end)
end)
