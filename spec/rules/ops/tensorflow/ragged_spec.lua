local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's ragged tensors", function()
  it("become dense with one row for each split but the last", function()
    local inputs = { "i64[3]={-1,5,-1}", "f32[7,2]", "f32[]", "i64[4]" }
    gives({ "f32[3,5,2]" }, "RaggedTensorToTensor", inputs, { row_partition_types = { "ROW_SPLITS" } })
  end)
end)
