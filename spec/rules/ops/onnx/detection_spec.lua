local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.detection", {
  { "takes the grid's size", "GridSample", { "f32[2,3,9,9]", "f32[2,4,5,2]" }, gives = { "f32[2,3,4,5]" } },
  { "has a coordinate for each dim", "AffineGrid", { "f32[2,2,3]", "i64[4]={2,3,4,5}" }, gives = { "f32[2,4,5,2]" } },
  { "has a patch for each region", "RoiAlign", { "f32[1,3,9,9]", "f32[7,4]", "i64[7]" },
    { output_height = 2, output_width = 4 }, gives = { "f32[7,3,2,4]" } },
  { "does not guess how many boxes stay", "NonMaxSuppression", { "f32[1,9,4]", "f32[1,1,9]" }, gives = { "i64[?,3]" } },
})

describe("a detection op", function()
  local rois = { "f32[1,2,50,50]", "f32[3,4]", "i64[3]" }

  it("samples each bin of RoiAlign bilinearly", function()
    local node = roofline:op("RoiAlign", rois, { output_height = 2, output_width = 2, sampling_ratio = 3 })
    assert.costs({ ops = 24 * 9 * 8, inaccurate = false }, node)
  end)

  it("is marked when the boxes decide how many samples there are", function()
    assert.matches("depend on the boxes", roofline:op("RoiAlign", rois).reason)
  end)

  it("sorts the boxes and tests each against the most that can be kept", function()
    local node = roofline:op("NonMaxSuppression", { "f32[1,16,4]", "f32[1,1,16]", "i64[1]={3}" })
    assert.costs({ ops = 16 * (4 + 3 * 14), inaccurate = true }, node)
  end)
end)

describe("DeformConv", function()
  it("samples each input that meets the kernel, then convolves", function()
    local node = roofline:op("DeformConv", { "f32[1,1,3,3]", "f32[5,1,2,2]", "f32[1,8,2,2]" })
    assert.costs({ macs = 5 * 4 * 4, ops = 160 + 16 * 8 }, node)
  end)
end)
