local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's rearrangements", function()
  it("pad both ends of each dim", function() gives({ "f32[5,6]" }, "Pad", { "f32[2,3]", "i32[2,2]={1,2,0,3}" }) end)

  it("take the rank from unknown pads", function() gives({ "f32[?,?]" }, "Pad", { "f32[*]", "i32[2,2]" }) end)

  it("keep the rank of an unknown transpose", function()
    gives({ "f32[?,?]" }, "Transpose", { "f32[2,3]", "i32[2]" })
  end)

  it("put the depth of a one-hot code on its axis", function()
    gives({ "f32[2,5,3]" }, "OneHot", { "i32[2,3]", "i32[]={5}", "f32[]", "f32[]" }, { axis = 1 })
  end)
end)
