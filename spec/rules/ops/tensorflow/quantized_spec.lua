local kit = require("spec.rules.tensorflow_kit")
local gives, window = kit.gives, kit.window

describe("TensorFlow's quantised layers", function()
  it("give a quantised result with its range", function()
    local range = "f32[]"
    local inputs = { "quint8[1,9,9,4]", "quint8[3,3,4,8]", range, range, range, range }
    gives({ "qint32[1,7,7,8]", range, range }, "QuantizedConv2D", inputs, window("VALID", 1))
  end)
end)
