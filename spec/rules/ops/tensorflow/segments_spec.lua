local kit = require("spec.rules.tensorflow_kit")
local gives, refuses = kit.gives, kit.refuses

describe("TensorFlow's segment ops", function()
  it("have as many rows as stated", function()
    gives({ "f32[3,4]" }, "UnsortedSegmentSum", { "f32[6,2,4]", "i32[6,2]", "i32[]={3}" })
  end)

  it("have one row more than the last known id", function()
    gives({ "f32[3,4]" }, "SegmentSum", { "f32[3,4]", "i32[3]={0,0,2}" })
  end)

  it("stitch the values with which a gradient shapes a reduction", function()
    gives({ "i32[3]={2,1,4}" }, "DynamicStitch", { "i32[3]={0,1,2}", "i32[1]={1}", "i32[3]={2,3,4}", "i32[1]={1}" })
  end)

  it("refuse ids that do not match the data", function()
    refuses("the indices [5] do not match the leading dims of [6,4]", "SegmentSum", { "f32[6,4]", "i32[5]" })
  end)
end)
