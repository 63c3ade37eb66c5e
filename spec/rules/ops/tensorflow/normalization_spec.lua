local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's normalisations", function()
  it("leave a batch normalisation's scratch space unknown", function()
    local vector = "f32[3]"
    local inputs = { "f16[2,4,4,3]", vector, vector, vector, vector }
    gives({ "f16[2,4,4,3]", vector, vector, vector, vector, "f32[*]" }, "FusedBatchNormV3", inputs)
  end)
end)
