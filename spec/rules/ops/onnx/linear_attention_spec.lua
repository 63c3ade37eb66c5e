local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.linear_attention", {
  { "carries a state for each head", "LinearAttention", { "f32[1,7,16]", "f32[1,7,8]", "f32[1,7,6]" },
    { q_num_heads = 4, kv_num_heads = 2 }, opset = 27, gives = { "f32[1,7,12]", "f32[1,2,4,3]" } },
  { "keeps what the next step needs", "CausalConvWithState", { "f32[2,8,5]", "f32[8,1,4]" }, opset = 27,
    gives = { "f32[2,8,5]", "f32[2,8,3]" } },
})

describe("LinearAttention", function()
  it("updates and queries each head's state once a token", function()
    local x, attrs = "f32[1,10,16]", { q_num_heads = 2, kv_num_heads = 2, update_rule = "linear" }
    local node = roofline:op("LinearAttention", { x, x, x }, attrs, { outputs = { x } })
    assert.costs({ macs = 10 * 2 * (8 * 8) * 2 }, node)
  end)
end)
