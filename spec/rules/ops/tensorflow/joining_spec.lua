local kit = require("spec.rules.tensorflow_kit")
local gives, refuses = kit.gives, kit.refuses

describe("splits", function()
  it("give equal parts", function()
    gives({ "f32[2,3]", "f32[2,3]" }, "Split", { "i32[]={-1}", "f32[2,6]" }, { num_split = 2 })
  end)

  it("give what is left to the size of -1", function()
    gives({ "f32[1]", "f32[5]" }, "SplitV", { "f32[6]", "i32[2]={1,-1}", "i32[]={0}" }, { num_split = 2 })
  end)

  it("unpack a vector into its values", function()
    gives({ "i32[]={4}", "i32[]={5}" }, "Unpack", { "i32[2]={4,5}" }, { num = 2 })
  end)

  it("refuse a dim that does not divide", function()
    refuses("7 is not a multiple of 2", "Split", { "i32[]={0}", "f32[7]" }, { num_split = 2 })
  end)

  it("refuse more parts than a node can have", function()
    refuses("'num' must be from 0 to 65535", "Unpack", { "f32[*]" }, { num = 1 << 40 })
  end)
end)
