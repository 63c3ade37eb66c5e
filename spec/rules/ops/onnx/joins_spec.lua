local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.joins", {
  { "leaves the last part short", "Split", { "f32[7]" }, { num_outputs = 3 },
    gives = { "f32[3]", "f32[3]", "f32[1]" } },
  { "cuts values", "Split", { "i64[3]={1,2,3}" }, { split = { 1, 2 } }, opset = 11,
    gives = { "i64[1]={1}", "i64[2]={2,3}" } },
  { "refuses lengths that do not add up", "Split", { "f32[7]", "i64[1]={5}" },
    fails = "cannot split a dim of 7 into [5]" },
  { "joins values", "Concat", { "i64[2,1]={1,2}", "i64[2,2]={3,4,5,6}" }, { axis = -1 },
    gives = { "i64[2,3]={1,3,4,2,5,6}" } },
  { "learns the other dims from any input", "Concat", { "f32[?,2]", "f32[3,?]" }, { axis = 1 },
    gives = { "f32[3,?]" } },
  { "refuses unequal other dims", "Concat", { "f32[2,3]", "f32[4,3]" }, { axis = 1 },
    fails = "cannot join [2,3] and [4,3] along axis 1" },
})

describe("arithmetic on shapes", function()
  it("is free on short integer vectors of unknown value", function()
    assert.costs({ time_ns = 0 }, roofline:op("Concat", { "i64[1]", "i64[3]" }, { axis = 0 }))
  end)
end)

describe("a copy", function()
  it("moves every part of a Concat", function()
    local node = roofline:op("Concat", { "f32[10]", "f32[30]" }, { axis = 0 })
    assert.costs({ read_bytes = 160, written_bytes = 160 }, node)
  end)
end)
