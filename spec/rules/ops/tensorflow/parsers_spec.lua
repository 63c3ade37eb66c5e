local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's parsers", function()
  it("parse sparse features, then dense ones", function()
    local attrs = { sparse_types = { "string" }, Tdense = { "float32" }, dense_shapes = { kit.tensor("f32[3]") } }
    gives({ "i64[?,2]", "string[?]", "i64[2]", "f32[4,3]" }, "ParseExampleV2", { "string[4]" }, attrs)
  end)
end)
