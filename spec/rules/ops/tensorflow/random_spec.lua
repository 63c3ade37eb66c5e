local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's random ops", function()
  it("draw random numbers in the stated shape", function()
    gives({ "f32[2,3]" }, "StatelessRandomUniformV2", { "i32[2]={2,3}", "u64[1]", "u64[2]", "i32[]" })
    gives({ "f32[2,5]" }, "RandomGamma", { "i32[1]={2}", "f32[5]" })
  end)
end)
