local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.scans", {
  { "folds a vector", "CumSum", { "i64[3]={1,2,3}", "i64[]={0}" }, gives = { "i64[3]={1,3,6}" } },
})

describe("ops along an axis", function()
  it("add once an element in a running sum", function()
    assert.costs({ family = "scan", ops = 100 }, roofline:op("CumSum", { "f32[4,25]", "i64[]={1}" }))
  end)
end)
