local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.control.sequences", {
  { "leaves the last chunk short", "SplitToSequence", { "f32[5]", "i64[]={2}" }, gives = { "sequence[]={3}" } },
  { "finds an element from the end", "SequenceAt", { "sequence[]<f32[1];f32[2]>={2}", "i64[]={-1}" },
    gives = { "f32[2]" } },
  { "gives what all share at an unknown place", "SequenceAt", { "sequence[]<f32[1,4];f32[2,4]>={2}", "i64[]" },
    gives = { "f32[?,4]" } },
  { "refuses a place beyond the end", "SequenceAt", { "sequence[]<f32[1]>={1}", "i64[]={1}" },
    fails = "position 1 is outside a sequence of 1" },
  { "adds up its elements", "ConcatFromSequence", { "sequence[]<f32[1,4];f32[2,4]>={2}" }, { axis = 0 },
    gives = { "f32[3,4]" } },
  { "stacks a long sequence", "ConcatFromSequence", { "sequence[]<f32[4]>={1000}" }, { axis = 1, new_axis = 1 },
    gives = { "f32[4,1000]" } },
  { "shortens it", "SequenceErase", { "sequence[]<f32[1];f32[2]>={2}" }, gives = { "sequence[]={1}" } },
})

describe("a sequence", function()
  it("is built without a copy", function()
    assert.costs({ time_ns = 0 }, roofline:op("SequenceConstruct", { "f32[100]", "f32[100]" }))
  end)

  it("is filled by copying when a tensor is split", function()
    assert.costs({ read_bytes = 400, written_bytes = 400 }, roofline:op("SplitToSequence", { "f32[4,25]" }))
  end)
end)
