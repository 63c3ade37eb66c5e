local kit = require("spec.rules.tensorflow_kit")
local cost, gives = kit.cost, kit.gives

describe("TensorFlow's Fourier transforms", function()
  it("keep half of a real signal's spectrum", function()
    gives({ "c64[2,5]" }, "RFFT", { "f32[2,6]", "i32[1]={8}" })
  end)

  it("count a real transform as half a complex one", function()
    assert.costs({ ops = 5 * 8 * 3 }, cost("FFT", { "c64[8]" }))
    assert.costs({ ops = 5 * 8 * 3 // 2 }, cost("RFFT", { "f32[8]", "i32[1]={8}" }))
  end)
end)
