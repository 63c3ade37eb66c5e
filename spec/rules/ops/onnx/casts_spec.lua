local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.casts", {
  { "truncates towards zero", "Cast", { "f32[2]={2.9,-2.9}" }, { to = 7 }, gives = { "i64[2]={2,-2}" } },
  { "names its dtype in opset 1", "Cast", { "f32[2]" }, { to = "FLOAT16" }, opset = 1, gives = { "f16[2]" } },
  { "names a missing attribute", "Cast", { "f32[2]" }, fails = "the attribute 'to' is missing" },
})

describe("Cast", function()
  it("converts each element", function()
    assert.costs({ ops = 100, read_bytes = 400, written_bytes = 200 }, roofline:op("Cast", { "f32[100]" }, { to = 10 }))
  end)

  it("is a view when the dtype stays", function()
    assert.costs({ family = "view", time_ns = 0 }, roofline:op("Cast", { "f32[100]" }, { to = 1 }))
  end)

  it("does not read the tensor that CastLike takes its dtype from", function()
    assert.costs({ read_bytes = 400 }, roofline:op("CastLike", { "f32[100]", "f16[5000]" }))
  end)
end)
