local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's decoders", function()
  it("decode an image to the channels asked for", function()
    gives({ "u8[?,?,3]" }, "DecodeJpeg", { "string[]" }, { channels = 3 })
  end)
end)
