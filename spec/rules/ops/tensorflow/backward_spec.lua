local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's index arithmetic for gradients", function()
  it("find the axes that were broadcast", function()
    gives({ "i32[1]={1}", "i32[1]={0}" }, "BroadcastGradientArgs", { "i32[3]={2,1,3}", "i32[2]={4,3}" })
  end)

  it("invert a permutation", function() gives({ "i32[3]={1,2,0}" }, "InvertPermutation", { "i32[3]={2,0,1}" }) end)

  it("find where each part of a concatenation starts", function()
    gives({ "i32[2]={0,0}", "i32[2]={0,3}" }, "ConcatOffset", { "i32[]={1}", "i32[2]={2,3}", "i32[2]={2,4}" })
  end)
end)
