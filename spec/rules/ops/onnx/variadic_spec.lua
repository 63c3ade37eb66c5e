local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.variadic", {
  { "folds three inputs", "Max", { "i64[]={1}", "i64[2]={5,0}", "i64[]={2}" }, gives = { "i64[2]={5,2}" } },
})

describe("an elementwise op", function()
  it("adds once for each input of a Sum after the first", function()
    assert.costs({ ops = 2 * 100 }, roofline:op("Sum", { "f32[100]", "f32[100]", "f32[100]" }))
  end)
end)
