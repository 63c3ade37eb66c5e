local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.slices", {
  { "clamps its end", "Slice", { "f32[10,4]", "i64[1]={-3}", "i64[1]={9223372036854775807}" }, gives = { "f32[3,4]" } },
  { "steps backwards", "Slice", { "i64[5]={1,2,3,4,5}", "i64[1]={-1}", "i64[1]={-9}", "", "i64[1]={-2}" },
    gives = { "i64[3]={5,3,1}" } },
  { "steps backwards from the first element when its start lies before it", "Slice",
    { "i64[3]={7,8,9}", "i64[1]={-100}", "i64[1]={-200}", "", "i64[1]={-1}" }, gives = { "i64[1]={7}" } },
  { "has its bounds in attributes before opset 10", "Slice", { "f32[4,9]" },
    { starts = { 1 }, ends = { -1 }, axes = { 1 } }, opset = 9, gives = { "f32[4,7]" } },
  { "keeps the other dims where a bound is unknown", "Slice", { "f32[4,9]", "i64[1]={0}", "i64[1]", "i64[1]={1}" },
    gives = { "f32[4,?]" } },
  { "refuses a zero step", "Slice", { "f32[4]", "i64[1]={0}", "i64[1]={4}", "", "i64[1]={0}" },
    fails = "a slice cannot have a step of 0" },
})

describe("a copy", function()
  it("reads only what a Slice returns", function()
    local node = roofline:op("Slice", { "f32[1000,10]", "i64[1]={0}", "i64[1]={5}" })
    assert.costs({ read_bytes = 200, written_bytes = 200 }, node)
  end)
end)
