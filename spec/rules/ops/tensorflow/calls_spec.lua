local kit = require("spec.rules.tensorflow_kit")
local cost = kit.cost

describe("TensorFlow's calls", function()
  it("mark a call whose body an op record lacks", function()
    assert.costs({ reason = "the body is not given" }, cost("PartitionedCall", { "f32[2]" }, { f = "g" }, { "f32[2]" }))
  end)

  it("charge nothing for a return that is given its former dialect", function()
    assert.costs({ time_ns = 0, inaccurate = false }, cost("func:return", { "f32[1000]" }, {}, 0))
  end)
end)
