local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.resize", {
  { "rounds a scaled size down", "Resize", { "f32[1,1,5,5]", "", "f32[4]={1,1,0.5,2}" }, gives = { "f32[1,1,2,10]" } },
  { "scales in float32", "Resize", { "f32[10]", "", "f32[1]={0.699999988079071}" }, gives = { "f32[7]" } },
  { "takes an empty scales as absent", "Resize", { "f32[2,2]", "f32[0]", "f32[0]", "i64[2]={3,4}" }, opset = 11,
    gives = { "f32[3,4]" } },
  { "keeps the aspect ratio", "Resize", { "f32[3,4,8]", "", "", "i64[2]={2,2}" },
    { axes = { 1, 2 }, keep_aspect_ratio_policy = "not_larger" }, gives = { "f32[3,1,2]" } },
  { "has its scales in an attribute in opset 7", "Upsample", { "f32[1,1,2,2]" }, { scales = { 1.0, 1.0, 2.0, 3.0 } },
    opset = 7, gives = { "f32[1,1,4,6]" } },
})

describe("Resize", function()
  local doubled = { "f32[1,2,5,5]", "", "f32[4]={1,1,2,2}" }

  it("picks one input for each nearest result", function()
    assert.costs({ ops = 200 }, roofline:op("Resize", doubled))
  end)

  it("weighs two inputs along each axis that changes when linear, and four when cubic", function()
    assert.costs({ ops = 200 * 4 * 2 }, roofline:op("Resize", doubled, { mode = "linear" }))
    assert.costs({ ops = 200 * 16 * 2 }, roofline:op("Resize", doubled, { mode = "cubic" }))
  end)

  it("reads only the inputs that it samples", function()
    local node = roofline:op("Resize", { "f32[1,1,100,100]", "", "", "i64[4]={1,1,5,5}" })
    assert.costs({ read_bytes = 4 * 25 + 32 }, node)
  end)
end)
