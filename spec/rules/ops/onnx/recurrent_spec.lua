local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.recurrent", {
  { "has a dim of directions", "LSTM", { "f32[7,2,3]", "f32[2,20,3]", "f32[2,20,5]" },
    { direction = "bidirectional" }, gives = { "f32[7,2,2,5]", "f32[2,2,5]", "f32[2,2,5]" } },
  { "may have the batch first", "GRU", { "f32[2,7,3]", "f32[1,15,3]", "f32[1,15,5]" },
    { layout = 1, hidden_size = 5 }, gives = { "f32[2,7,1,5]", "f32[2,1,5]" } },
})

describe("a recurrent layer", function()
  it("runs four gates a step and row in an LSTM", function()
    local node = roofline:op("LSTM", { "f32[7,3,10]", "f32[1,20,10]", "f32[1,20,5]" }, { hidden_size = 5 })
    assert.costs({ macs = 7 * 3 * 20 * (10 + 5), ops = 2 * 6300 + 7 * 3 * 5 * (71 + 4) }, node)
  end)

  it("runs twice when bidirectional", function()
    local attrs = { hidden_size = 5, direction = "bidirectional" }
    local node = roofline:op("GRU", { "f32[7,3,10]", "f32[2,15,10]", "f32[2,15,5]" }, attrs)
    assert.costs({ macs = 2 * 7 * 3 * 15 * (10 + 5) }, node)
  end)
end)
