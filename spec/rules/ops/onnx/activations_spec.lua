local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.activations", {
  { "folds with one bound", "Clip", { "i64[2]={-3,9}", "", "i64[]={4}" }, gives = { "i64[2]={-3,4}" } },
  { "has its bounds in attributes before opset 11", "Clip", { "f32[2]={-3,9}" }, { min = 0.0, max = 6.0 }, opset = 6,
    gives = { "f32[2]={0,6}" } },
  { "has a boolean mask", "Dropout", { "f32[2]" }, gives = { "f32[2]", "bool[2]" } },
  { "has a float mask before opset 10", "Dropout", { "f32[2]" }, opset = 9, gives = { "f32[2]", "f32[2]" } },
})

describe("a loop", function()
  it("costs its body on each trip and nothing more", function()
    local body = {
      inputs = { "i: i64[]", "go: bool[]", "h: f32[100]" },
      nodes = { { op = "Relu", inputs = { "h" }, outputs = { "next" } } },
      outputs = { "go", "next" },
    }
    local report = roofline:graph {
      inputs = { "x: f32[100]", "trips: i64[]={9}" },
      nodes = { { op = "Loop", inputs = { "trips", "", "x" }, outputs = { "y" }, attrs = { body = body } } },
      outputs = { "y" },
    }
    assert.costs({ ops = 900, read_bytes = 3600, inaccurate = false }, report.totals)
  end)
end)

describe("an elementwise op", function()
  it("weighs a sigmoid as an exponential, an add and a division", function()
    assert.costs({ ops = 100 * (8 + 1 + 4) }, roofline:op("Sigmoid", { "f32[100]" }))
  end)

  it("weighs Gelu by its approximation", function()
    assert.costs({ ops = 100 * 16 }, roofline:op("Gelu", { "f32[100]" }))
    assert.costs({ ops = 100 * 21 }, roofline:op("Gelu", { "f32[100]" }, { approximate = "tanh" }))
  end)

  it("takes its weight from a layer above", function()
    local mine = require("opcost.rules").new { extends = "roofline" }
    mine:elementwise { Gelu = 3 }
    assert.costs({ ops = 300, family = "elementwise" }, spec.rules(mine):op("Gelu", { "f32[100]" }))
  end)
end)

describe("Dropout", function()
  it("is a view at inference", function()
    assert.costs({ time_ns = 0 }, roofline:op("Dropout", { "f32[100]", "f32[]", "bool[]={false}" }))
  end)

  it("draws, compares, scales and selects in training", function()
    local node = roofline:op("Dropout", { "f32[100]", "f32[]", "bool[]={true}" })
    assert.costs({ ops = 100 * (12 + 3), inaccurate = false }, node)
  end)

  it("is marked when its mode depends on data", function()
    assert.matches("training_mode", roofline:op("Dropout", { "f32[100]", "f32[]", "bool[]" }).reason)
  end)
end)
