local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.attention", {
  { "unpacks heads and extends the cache", "Attention",
    { "f32[2,1,32]", "f32[2,1,16]", "f32[2,1,6]", "", "f32[2,2,9,8]", "f32[2,2,9,3]" },
    { q_num_heads = 4, kv_num_heads = 2 },
    gives = { "f32[2,1,12]", "f32[2,2,10,8]", "f32[2,2,10,3]", "f32[2,4,1,10]" } },
  { "refuses keys of another head size", "Attention", { "f32[1,2,3,8]", "f32[1,2,3,4]", "f32[1,2,3,4]" },
    fails = "do not fit" },
})

describe("Attention", function()
  local inputs = { "f32[2,4,10,16]", "f32[2,4,14,16]", "f32[2,4,14,24]" }
  local scores = 2 * 4 * 10 * 14

  it("multiplies for the scores and for the values, and scales and softmaxes each score", function()
    assert.costs({ macs = scores * (16 + 24), ops = scores * (2 * 40 + 13) }, roofline:op("Attention", inputs))
  end)

  it("gives no discount for a causal mask", function()
    assert.costs({ macs = scores * 40 }, roofline:op("Attention", inputs, { is_causal = 1 }))
  end)

  it("works for each query head when keys and values are shared", function()
    local grouped = { "f32[2,10,64]", "f32[2,14,16]", "f32[2,14,24]" }
    assert.costs({ macs = scores * 40 }, roofline:op("Attention", grouped, { q_num_heads = 4, kv_num_heads = 1 }))
  end)

  it("attends to past tokens too", function()
    local token, past = "f32[1,2,1,8]", "f32[1,2,99,8]"
    local node = roofline:op("Attention", { token, token, token, "", past, past }, {}, { outputs = 3 })
    assert.costs({ macs = 2 * 100 * 16 }, node)
  end)
end)

describe("RotaryEmbedding", function()
  it("reads only its tokens' rows of the angle tables", function()
    local node = roofline:op("RotaryEmbedding", { "f32[1,2,3,8]", "f32[4096,4]", "f32[4096,4]", "i64[1,3]" })
    assert.costs({ ops = 48 * 3, read_bytes = 4 * 48 + 2 * 4 * 12 + 8 * 3 }, node)
  end)
end)
