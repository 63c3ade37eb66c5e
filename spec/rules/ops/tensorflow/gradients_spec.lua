local kit = require("spec.rules.tensorflow_kit")
local cost, gives, window = kit.cost, kit.gives, kit.window

describe("TensorFlow's gradients of layers", function()
  it("take an image's unknown batch from the gradient", function()
    gives({ "f32[2,?,?,4]" }, "Conv2DBackpropInput", { "i32[4]", "f32[3,3,4,8]", "f32[2,5,5,8]" }, window("SAME", 2))
  end)

  it("give both gradients of a convolution the forward one's products", function()
    local image, filter, result, attrs = "f32[1,4,4,3]", "f32[3,3,3,5]", "f32[1,2,2,5]", window("SAME", 2)
    local forward = { macs = 4 * 5 * 9 * 3 }
    assert.costs(forward, cost("Conv2D", { image, filter }, attrs))
    assert.costs(forward, cost("Conv2DBackpropInput", { "i32[4]={1,4,4,3}", filter, result }, attrs))
    assert.costs(forward, cost("Conv2DBackpropFilter", { image, "i32[4]={3,3,3,5}", result }, attrs))
  end)

  it("count each window of a pool's gradient", function()
    local attrs = window("VALID", 2, { ksize = { 1, 2, 2, 1 } })
    assert.costs({ ops = 4 * 4 }, cost("MaxPoolGrad", { "f32[1,4,4,1]", "f32[1,2,2,1]", "f32[1,2,2,1]" }, attrs))
  end)
end)
