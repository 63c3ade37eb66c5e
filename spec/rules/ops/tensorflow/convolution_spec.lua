local kit = require("spec.rules.tensorflow_kit")
local cost, gives, refuses, window = kit.cost, kit.gives, kit.refuses, kit.window

local OPERANDS = { "f32[1,9,9,4]", "f32[3,3,4,8]" }

describe("TensorFlow's convolutions", function()
  it("round up with SAME padding", function() gives({ "f32[1,5,5,8]" }, "Conv2D", OPERANDS, window("SAME", 2)) end)

  it("reach further when dilated", function()
    gives({ "f32[1,5,5,8]" }, "Conv2D", OPERANDS, window("VALID", 1, { dilations = { 1, 2, 2, 1 } }))
  end)

  it("take explicit padding in the order of the data format", function()
    local attrs = window("EXPLICIT", 1, { data_format = "NCHW", explicit_paddings = { 0, 0, 0, 0, 1, 2, 0, 0 } })
    gives({ "f32[1,8,10,7]" }, "Conv2D", { "f32[1,4,9,9]", "f32[3,3,4,8]" }, attrs)
  end)

  it("know the rank and the channels of an unknown image", function()
    gives({ "f32[?,?,?,8]" }, "Conv2D", { "f32[*]", "f32[3,3,4,8]" }, window("SAME", 1))
  end)

  it("multiply the channels when depthwise", function()
    gives({ "f32[1,9,9,32]" }, "DepthwiseConv2dNative", OPERANDS, window("SAME", 1))
  end)

  it("refuse channels that the filter does not divide", function()
    refuses("does not fit the 6 channels", "Conv2D", { "f32[1,9,9,6]", "f32[3,3,4,8]" }, window("SAME", 1))
  end)

  it("refuse a stride of 0", function() refuses("a stride must be positive", "Conv2D", OPERANDS, window("SAME", 0)) end)

  it("name a missing attribute", function() refuses("the attribute 'padding' is missing", "Conv2D", OPERANDS) end)

  it("count a depthwise convolution's multiplier", function()
    local conv = cost("DepthwiseConv2dNative", { "f32[1,2,2,3]", "f32[3,3,3,2]" }, window("SAME", 1))
    assert.costs({ macs = 4 * 6 * 9 }, conv)
  end)

  it("count the lanes of a vectorised format", function()
    local attrs = window("SAME", 1, { data_format = "NCHW_VECT_C", filter_format = "OIHW_VECT_I" })
    local conv = cost("FusedConv2DBiasActivation", { "qint8[1,2,3,3,4]", "qint8[4,2,1,1,4]", "f32[4]" }, attrs)
    assert.costs({ macs = 9 * 4 * 8 }, conv)
  end)

  it("need no attributes in an op record", function()
    assert.costs({ macs = 4 * 5 * 3 }, cost("Conv2D", { "f32[1,2,2,3]", "f32[1,1,3,5]" }, {}, { "f32[1,2,2,5]" }))
  end)
end)
