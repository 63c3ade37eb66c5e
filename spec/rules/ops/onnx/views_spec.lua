local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.views", {
  { "copies a 0 and works out a -1", "Reshape", { "f32[2,3,4]", "i64[2]={0,-1}" }, gives = { "f32[2,12]" } },
  { "cancels an unknown dim that it copies", "Reshape", { "f32[?,3,4]", "i64[2]={0,-1}" }, gives = { "f32[?,12]" } },
  { "takes 0 as it is with allowzero", "Reshape", { "f32[0,3]", "i64[2]={3,0}" }, { allowzero = 1 },
    gives = { "f32[3,0]" } },
  { "knows only the rank of an unknown target", "Reshape", { "f32[6]", "i64[2]" }, gives = { "f32[?,?]" } },
  { "has its target in an attribute before opset 5", "Reshape", { "f32[6]" }, { shape = { 3, 2 } }, opset = 1,
    gives = { "f32[3,2]" } },
  { "names both shapes where they do not fit", "Reshape", { "f32[8,512]", "i64[2]={1,512}" },
    fails = "cannot reshape [8,512] to [1,512]" },
  { "refuses a -1 that does not divide", "Reshape", { "f32[7]", "i64[2]={2,-1}" },
    fails = "cannot reshape [7] to [2,-1]" },
  { "refuses a size beyond 64 bits", "Reshape", { "f32[2]", "i64[2]={4294967296,4294967296}" },
    fails = "overflows 64 bits" },
  { "may split after the last dim", "Flatten", { "f32[2,3]" }, { axis = 2 }, gives = { "f32[6,1]" } },
  { "drops every 1 by default", "Squeeze", { "f32[1,3,1]" }, gives = { "f32[3]" } },
  { "has no rank where an unknown dim may be 1", "Squeeze", { "f32[1,?]" }, gives = { "f32[*]" } },
  { "refuses a dim that is not 1", "Squeeze", { "f32[2,3]" }, { axes = { 1 } }, opset = 11,
    fails = "cannot squeeze axis 1 of [2,3]" },
  { "counts axes in the result", "Unsqueeze", { "i64[2]={4,5}", "i64[2]={-1,0}" }, gives = { "i64[1,2,1]={4,5}" } },
  { "moves values", "Transpose", { "i64[2,3]={1,2,3,4,5,6}" }, gives = { "i64[3,2]={1,4,2,5,3,6}" } },
  { "refuses an axis twice", "Transpose", { "f32[2,3]" }, { perm = { 0, 0 } }, fails = "names axis 0 twice" },
  { "broadcasts both ways", "Expand", { "f32[3,1]", "i64[3]={2,1,4}" }, gives = { "f32[2,3,4]" } },
})

describe("a view", function()
  it("needs no memory of its own", function()
    local report = roofline:graph {
      inputs = { "x: f32[10,10]" },
      nodes = { { op = "Flatten", inputs = { "x" }, outputs = { "y" } } },
      outputs = { "y" },
    }
    assert.costs({ time_ns = 0, peak_bytes = 400 }, report.totals)
  end)
end)

describe("a copy", function()
  it("reads and writes each element of a Transpose", function()
    assert.costs({ ops = 0, read_bytes = 400, written_bytes = 400 }, roofline:op("Transpose", { "f32[4,25]" }))
  end)

  it("is not needed to transpose a weight", function()
    assert.costs({ time_ns = 0 }, roofline:op("Transpose", { "f32[4,25]" }, {}, { weights = { 1 } }))
  end)

  it("is not needed to move a dim of 1", function()
    assert.costs({ time_ns = 0 }, roofline:op("Transpose", { "f32[2,1,4,25]" }, { perm = { 0, 2, 1, 3 } }))
  end)

  it("is needed only by an Expand that grows its input", function()
    assert.costs({ time_ns = 0 }, roofline:op("Expand", { "f32[4,25]", "i64[3]={1,4,25}" }))
    assert.costs({ written_bytes = 800 }, roofline:op("Expand", { "f32[4,25]", "i64[3]={2,4,25}" }))
  end)
end)
