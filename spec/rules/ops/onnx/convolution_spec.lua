local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.convolution", {
  { "strides over a padded image", "Conv", { "f32[1,3,224,224]", "f32[64,3,7,7]" },
    { strides = { 2, 2 }, pads = { 3, 3, 3, 3 } }, gives = { "f32[1,64,112,112]" } },
  { "reaches further when dilated", "Conv", { "f32[1,4,10]", "f32[6,2,3]" }, { dilations = { 2 }, group = 2 },
    gives = { "f32[1,6,6]" } },
  { "rounds up with SAME padding", "Conv", { "f32[1,1,7]", "f32[1,1,3]" },
    { auto_pad = "SAME_UPPER", strides = { 2 } }, gives = { "f32[1,1,4]" } },
  { "takes its rank from the weights", "Conv", { "f32[*]", "f32[8,3,3,3]" }, gives = { "f32[?,8,?,?]" } },
  { "refuses the wrong channels", "Conv", { "f32[1,4,8]", "f32[8,3,3]" },
    fails = "the input [1,4,8] has 4 channels, but the weights [8,3,3] take 3" },
  { "refuses a zero stride", "Conv", { "f32[1,1,8]", "f32[1,1,3]" }, { strides = { 0 } },
    fails = "a stride must be positive, got 0" },
  { "refuses a kernel larger than the input", "Conv", { "f32[1,1,2]", "f32[1,1,5]" },
    fails = "a window of 5 does not fit a padded dim of 2" },
  { "refuses an attribute of the wrong kind", "Conv", { "f32[1,1,8]", "f32[1,1,3]" }, { strides = "2" },
    fails = "'strides' must be a list of integers" },
  { "undoes a stride", "ConvTranspose", { "f32[1,4,5]", "f32[4,3,3]" },
    { strides = { 2 }, pads = { 1, 1 }, output_padding = { 1 } }, gives = { "f32[1,3,10]" } },
  { "obeys output_shape", "ConvTranspose", { "f32[1,4,3]", "f32[4,1,3]" },
    { strides = { 2 }, output_shape = { 8 }, group = 2 }, gives = { "f32[1,2,8]" } },
})

describe("a convolution", function()
  it("meets every weight at each position, padding included", function()
    local node = roofline:op("Conv", { "f32[2,3,8,8]", "f32[4,3,3,3]", "f32[4]" }, { pads = { 1, 1, 1, 1 } })
    assert.costs({ macs = 2 * 64 * 108, ops = 2 * 2 * 64 * 108 + 2 * 4 * 64 }, node)
  end)

  it("divides by its groups once", function()
    assert.costs({ macs = 6 * 8 * 2 * 3 }, roofline:op("Conv", { "f32[1,6,10]", "f32[6,2,3]" }, { group = 3 }))
  end)

  it("does no work in the gaps of a dilated kernel", function()
    assert.costs({ macs = 6 * 3 }, roofline:op("Conv", { "f32[1,1,10]", "f32[1,1,3]" }, { dilations = { 2 } }))
  end)

  it("works in three dims", function()
    assert.costs({ macs = 5 * 27 * 2 * 8 }, roofline:op("Conv", { "f32[1,2,4,4,4]", "f32[5,2,2,2,2]" }))
  end)

  it("counts for each input value when transposed", function()
    local node = roofline:op("ConvTranspose", { "f32[1,6,4]", "f32[6,5,2]", "f32[10]" }, { strides = { 2 }, group = 2 })
    assert.costs({ macs = 24 * 5 * 2, ops = 2 * 240 + 10 * 8 }, node)
  end)
end)
