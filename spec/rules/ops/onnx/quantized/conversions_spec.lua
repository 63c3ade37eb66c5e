local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.quantized.conversions", {
  { "takes the zero point's dtype", "QuantizeLinear", { "f32[4]", "f32[]", "i4[]" }, gives = { "i4[4]" } },
  { "gives uint8 by default", "QuantizeLinear", { "f32[4]", "f32[]" }, gives = { "u8[4]" } },
  { "takes the scale's dtype", "DequantizeLinear", { "i8[4]", "f16[]" }, gives = { "f16[4]" } },
  { "gives a scale and a zero point", "DynamicQuantizeLinear", { "f32[4]" }, gives = { "u8[4]", "f32[]", "u8[]" } },
})

describe("quantisation", function()
  it("weighs a multiply, a maximum, a minimum and a rounding", function()
    assert.costs({ ops = 400, written_bytes = 100 }, roofline:op("QuantizeLinear", { "f32[100]", "f32[]" }))
  end)

  it("is undone with one multiply", function()
    assert.costs({ ops = 100, read_bytes = 50 + 4 }, roofline:op("DequantizeLinear", { "int4[100]", "f32[]" }))
  end)

  it("first finds the range when dynamic", function()
    assert.costs({ ops = 600 }, roofline:op("DynamicQuantizeLinear", { "f32[100]" }, {}, { outputs = 3 }))
  end)
end)
