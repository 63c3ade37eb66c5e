local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.quantized.layers", {
  { "accumulates in int32", "MatMulInteger", { "u8[2,3]", "i8[3,5]" }, gives = { "i32[2,5]" } },
  { "finds its weights fourth", "QLinearConv",
    { "u8[1,3,8]", "f32[]", "u8[]", "i8[4,3,3]", "f32[]", "i8[]", "f32[]", "u8[]" }, gives = { "u8[1,4,6]" } },
  { "may have the channels last", "com.microsoft:QLinearConv",
    { "u8[1,8,3]", "f32[]", "u8[]", "i8[4,3,3]", "f32[]", "i8[]", "f32[]", "u8[]" }, { channels_last = 1 },
    gives = { "u8[1,6,4]" } },
  { "gives floats with no output scale", "com.microsoft:QGemm",
    { "u8[2,3]", "f32[]", "u8[]", "i8[5,3]", "f32[]", "i8[]" }, { transB = 1 }, gives = { "f32[2,5]" } },
})

describe("a quantised product", function()
  it("quantises each result", function()
    local inputs = { "u8[2,3]", "f32[]", "u8[]", "u8[3,5]", "f32[]", "u8[]", "f32[]", "u8[]" }
    assert.costs({ macs = 30, ops = 60 + 10 * 4 }, roofline:op("QLinearMatMul", inputs))
  end)
end)

describe("a quantised convolution", function()
  it("may have its channels last", function()
    local inputs = { "u8[1,8,8,3]", "f32[]", "u8[]", "i8[4,3,3,3]", "f32[]", "i8[]", "f32[]", "u8[]" }
    local more = { outputs = { "u8[1,6,6,4]" } }
    assert.costs({ macs = 36 * 108 }, roofline:op("com.microsoft:QLinearConv", inputs, { channels_last = 1 }, more))
  end)
end)
