local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.pools", {
  { "counts a partial window with ceil_mode", "MaxPool", { "f32[1,1,6]" },
    { kernel_shape = { 3 }, strides = { 2 }, ceil_mode = 1 }, gives = { "f32[1,1,3]", "i64[1,1,3]" } },
  { "drops a window that starts in the padding", "AveragePool", { "f32[1,1,2]" },
    { kernel_shape = { 3 }, strides = { 3 }, pads = { 1, 1 }, ceil_mode = 1 }, gives = { "f32[1,1,1]" } },
  { "keeps the rank", "GlobalAveragePool", { "f32[2,3,?,5]" }, gives = { "f32[2,3,1,1]" } },
})

describe("a pool", function()
  local window = { kernel_shape = { 2, 2 }, strides = { 2, 2 } }

  it("compares each element of each window", function()
    assert.costs({ ops = 3 * 16 * 4 }, roofline:op("MaxPool", { "f32[1,3,8,8]" }, window))
  end)

  it("scales each average once", function()
    assert.costs({ ops = 3 * 16 * (4 + 1) }, roofline:op("AveragePool", { "f32[1,3,8,8]" }, window))
  end)

  it("is a reduction when global", function()
    assert.costs({ family = "reduction", ops = 3 * (64 + 1) }, roofline:op("GlobalAveragePool", { "f32[1,3,8,8]" }))
  end)
end)
