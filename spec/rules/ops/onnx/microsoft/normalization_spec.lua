local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

cases("the shapes of ops.onnx.microsoft.normalization", {
  { "looks up each token", "com.microsoft:EmbedLayerNormalization",
    { "i32[2,7]", "", "f16[99,8]", "f16[64,8]", "", "f16[8]", "f16[8]" }, gives = { "f16[2,7,8]", "i32[2]" } },
  { "also gives the sum", "com.microsoft:SkipLayerNormalization", { "f16[2,8]", "f16[2,8]", "f16[8]" },
    gives = { "f16[2,8]", "f32[2,1]", "f32[2,1]", "f16[2,8]" } },
})

describe("a fused op", function()
  it("adds the skip and the bias before a layer normalisation", function()
    local x, row = "f32[1,10,10]", "f32[10]"
    assert.costs({ ops = 100 * (7 + 2) }, record("SkipLayerNormalization", { x, x, row, row, row }, {}, x))
  end)

  it("reads one row of each embedding table a token", function()
    local inputs = { "i32[1,3]", "", "f32[30000,8]", "f32[512,8]", "", "f32[8]", "f32[8]" }
    assert.costs({ read_bytes = 12 + 2 * 96 + 64 }, record("EmbedLayerNormalization", inputs, {}, "f32[1,3,8]"))
  end)
end)
