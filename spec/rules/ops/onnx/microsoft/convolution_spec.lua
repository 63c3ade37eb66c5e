local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

cases("the shapes of ops.onnx.microsoft.convolution", {
  { "has the channels last in its weights too", "com.microsoft:NhwcConv", { "f32[1,8,8,3]", "f32[4,3,2,3]" },
    gives = { "f32[1,6,7,4]" } },
  { "takes its pads from an input", "com.microsoft:ConvTransposeWithDynamicPads",
    { "f32[1,3,4,4]", "f32[3,2,3,3]", "i64[4]={1,0,1,0}" }, gives = { "f32[1,2,4,6]" } },
  { "has no size without its pads", "com.microsoft:ConvTransposeWithDynamicPads",
    { "f32[1,3,4,4]", "f32[3,2,3,3]", "i64[4]" }, gives = { "f32[1,2,?,?]" } },
  { "drops the padding channels", "com.microsoft.nchwc:ReorderOutput", { "f32[1,16,4,4]" }, { channels = 10 },
    gives = { "f32[1,10,4,4]" } },
})

describe("a fused op", function()
  it("adds a bias, a residual and an activation to each result of a convolution", function()
    local y = "f32[1,4,6,6]"
    local node = record("FusedConv", { "f32[1,3,8,8]", "f32[4,3,3,3]", "f32[4]", y }, { activation = "Relu" }, y)
    assert.costs({ macs = 36 * 108, ops = 2 * 36 * 108 + 144 * 3 }, node)
  end)
end)
