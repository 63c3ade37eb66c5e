local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.reductions", {
  { "has its axes in an attribute before opset 18", "ReduceMean", { "f32[2,3,4]" }, { axes = { -1 } }, opset = 13,
    gives = { "f32[2,3,1]" } },
  { "reduces all by default", "ReduceSum", { "i64[2,2]={1,2,3,4}" }, { keepdims = 0 }, gives = { "i64[]={10}" } },
  { "may leave its input alone", "ReduceSum", { "f32[2,3]" }, { noop_with_empty_axes = 1 }, gives = { "f32[2,3]" } },
  { "keeps only the 1s where the axes are unknown", "ReduceSum", { "f32[2,1]", "i64[1]" }, gives = { "f32[?,1]" } },
  { "folds along an axis", "ReduceProd", { "i64[2,2]={1,2,3,4}", "i64[1]={0}" }, { keepdims = 0 },
    gives = { "i64[2]={3,8}" } },
  { "refuses an axis beyond the rank", "ReduceMax", { "f32[2]", "i64[1]={1}" },
    fails = "axis 1 is out of range for rank 1" },
  { "gives indices", "ArgMax", { "f32[2,3]" }, { axis = 1, keepdims = 0 }, gives = { "i64[2]" } },
})

describe("arithmetic on shapes", function()
  it("does not include an op that only ends in a short integer vector", function()
    assert.costs({ ops = 2 * 1000 }, roofline:op("ArgMax", { "f32[1000]" }))
  end)
end)

describe("a reduction", function()
  it("takes its axes from an attribute or from an input", function()
    assert.costs({ ops = 100 + 4 }, roofline:op("ReduceMean", { "f32[4,25]" }, { axes = { 1 } }, { opset = 13 }))
    assert.costs({ ops = 100 + 4 }, roofline:op("ReduceMean", { "f32[4,25]", "i64[1]={-1}" }))
  end)

  it("reduces everything when it has no axes", function()
    assert.costs({ ops = 100 + 1 }, roofline:op("ReduceMean", { "f32[4,25]" }))
  end)

  it("squares each element of a norm and takes one root a result", function()
    assert.costs({ ops = 2 * 100 + 4 * 4 }, roofline:op("ReduceL2", { "f32[4,25]", "i64[1]={1}" }))
  end)

  it("is marked when its axes depend on data", function()
    assert.costs({ ops = 100, inaccurate = true }, roofline:op("ReduceSum", { "f32[4,25]", "i64[1]" }))
  end)
end)
