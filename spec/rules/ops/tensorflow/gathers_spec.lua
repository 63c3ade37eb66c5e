local kit = require("spec.rules.tensorflow_kit")
local cost, gives = kit.cost, kit.gives

describe("TensorFlow's gathers", function()
  it("share batch dims between table and indices", function()
    gives({ "f32[4,2,6]" }, "GatherV2", { "f32[4,5,6]", "i32[4,2]", "i32[]={1}" }, { batch_dims = 1 })
  end)

  it("read a variable's shape from its handle", function()
    gives({ "f32[2,3,4]" }, "ResourceGather", { "resource[]<f32[9,4]>", "i32[2,3]" })
  end)

  it("are charged for their output only", function()
    local gather = cost("GatherV2", { "f32[100000,8]", "i32[5]", "i32[]={0}" })
    assert.costs({ ops = 40, read_bytes = 160, written_bytes = 160 }, gather)
  end)
end)
