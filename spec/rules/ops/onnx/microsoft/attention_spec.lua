local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

cases("the shapes of ops.onnx.microsoft.attention", {
  { "extends its cache", "com.microsoft:Attention", { "f32[2,3,8]", "f32[8,24]", "f32[24]", "", "f32[2,2,4,5,2]" },
    { num_heads = 4 }, gives = { "f32[2,3,8]", "f32[2,2,4,8,2]" } },
  { "may have wider values", "com.microsoft:Attention", { "f32[2,3,8]", "f32[8,20]" },
    { num_heads = 2, qkv_hidden_sizes = { 4, 4, 12 } }, gives = { "f32[2,3,12]" } },
  { "takes keys and values in heads", "com.microsoft:MultiHeadAttention",
    { "f32[2,3,8]", "f32[2,4,9,2]", "f32[2,4,9,2]" }, { num_heads = 4 }, gives = { "f32[2,3,8]" } },
  { "takes all three packed", "com.microsoft:MultiHeadAttention", { "f32[2,3,4,3,2]" }, { num_heads = 4 },
    gives = { "f32[2,3,8]" } },
})

describe("onnxruntime's attention", function()
  it("includes the projection to queries, keys and values", function()
    local node = record("Attention", { "f32[2,10,32]", "f32[32,96]", "f32[96]" }, { num_heads = 4 }, "f32[2,10,32]")
    assert.costs({ macs = 20 * 32 * 96 + 2 * 10 * 10 * 32 * 2 }, node)
  end)

  it("counts the same however the keys and values are laid out", function()
    for _, inputs in ipairs {
      { "f32[2,10,32]", "f32[2,10,32]", "f32[2,10,32]" },
      { "f32[2,10,32]", "f32[2,4,10,8]", "f32[2,4,10,8]" },
      { "f32[2,10,32]", "f32[2,10,4,2,8]" },
      { "f32[2,10,4,3,8]" },
    } do
      local node = record("MultiHeadAttention", inputs, { num_heads = 4 }, "f32[2,10,32]")
      assert.costs({ macs = 2 * 10 * 10 * 32 * 2 }, node)
    end
  end)
end)
