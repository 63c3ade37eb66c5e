local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.arithmetic", {
  { "broadcasts both ways", "Add", { "f32[2,1,4]", "f32[3,1]" }, gives = { "f32[2,3,4]" } },
  { "takes a known dim over an unknown one", "Add", { "f32[?,?]", "f32[3,1]" }, gives = { "f32[3,?]" } },
  { "has no rank where an input has none", "Add", { "f32[*]", "f32[3]" }, gives = { "f32[*]" } },
  { "stretches from an axis before opset 7", "Add", { "f32[2,3,4]", "f32[3]" }, { broadcast = 1, axis = 1 },
    opset = 6, gives = { "f32[2,3,4]" } },
  { "refuses shapes that do not broadcast", "Add", { "f32[2,3]", "f32[4]" },
    fails = "the shapes [2,3] and [4] do not broadcast" },
  { "names a missing operand", "Add", { "f32[2]" }, fails = "input 2 is missing" },
  { "folds with broadcasting", "Mul", { "i64[2,1]={2,3}", "i64[2]={1,10}" }, gives = { "i64[2,2]={2,20,3,30}" } },
  { "rounds integers towards zero", "Div", { "i64[2]={7,-7}", "i64[]={2}" }, gives = { "i64[2]={3,-3}" } },
  { "takes the sign of the divisor", "Mod", { "i64[]={-7}", "i64[]={3}" }, gives = { "i64[]={2}" } },
  { "takes the sign of the dividend with fmod", "Mod", { "i64[]={-7}", "i64[]={3}" }, { fmod = 1 },
    gives = { "i64[]={-1}" } },
  { "takes halves to the even neighbour", "Round", { "f32[3]={0.5,1.5,-2.5}" }, gives = { "f32[3]={0,2,-2}" } },
})

describe("an elementwise op", function()
  it("counts the elements of its result and reads a broadcast input once", function()
    assert.costs({ ops = 32, macs = 0, read_bytes = 4 * (32 + 8) }, roofline:op("Add", { "f32[4,8]", "f32[8]" }))
  end)
end)

describe("arithmetic on shapes", function()
  it("is free when the result is known", function()
    assert.costs({ family = "shape", time_ns = 0 }, roofline:op("Sqrt", { "f32[]={64}" }))
  end)

  it("does not include an op with one known input", function()
    assert.costs({ ops = 4 }, roofline:op("Mul", { "f32[4]", "f32[]={2}" }))
  end)
end)
