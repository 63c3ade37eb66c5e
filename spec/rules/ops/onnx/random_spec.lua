local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.random", {
  { "has its shape in an attribute", "RandomNormal", {}, { shape = { 2, 3 }, dtype = 10 }, gives = { "f16[2,3]" } },
  { "draws for each row", "Multinomial", { "f32[2,9]" }, { sample_size = 4 }, gives = { "i32[2,4]" } },
})

describe("a random tensor", function()
  it("does not read the tensor that it is shaped like", function()
    assert.costs({ ops = 100 * 14, read_bytes = 0 }, roofline:op("RandomUniformLike", { "f32[100]" }))
  end)
end)
