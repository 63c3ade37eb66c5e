local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's datasets", function()
  it("take a batch's shapes from the iterator's attributes", function()
    local attrs = { output_types = { "int64" }, output_shapes = { kit.tensor("i64[32,?]") } }
    gives({ "i64[32,?]" }, "IteratorGetNext", { "resource[]" }, attrs)
  end)
end)
