local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

cases("the shapes of ops.onnx.microsoft.grouped_attention", {
  { "grows its cache to the total length", "com.microsoft:GroupQueryAttention",
    { "f32[1,1,64]", "", "", "f32[1,2,9,8]", "f32[1,2,9,8]", "i32[1]", "i32[]={10}" },
    { num_heads = 4, kv_num_heads = 2 }, gives = { "f32[1,1,32]", "f32[1,2,10,8]", "f32[1,2,10,8]" } },
  { "keeps a longer buffer", "com.microsoft:GroupQueryAttention",
    { "f32[1,1,32]", "f32[1,1,16]", "f32[1,1,16]", "f32[1,2,99,8]", "f32[1,2,99,8]", "i32[1]", "i32[]={10}" },
    { num_heads = 4, kv_num_heads = 2 }, gives = { "f32[1,1,32]", "f32[1,2,99,8]", "f32[1,2,99,8]" } },
})

describe("GroupQueryAttention", function()
  local heads, buffer = { num_heads = 4, kv_num_heads = 2 }, "f32[1,2,4096,8]"

  local function step(total)
    local inputs = { "f32[1,1,64]", "", "", buffer, buffer, "i32[1]", total }
    return record("GroupQueryAttention", inputs, heads, "f32[1,1,32]", buffer, buffer)
  end

  it("attends to the filled part of its cache", function()
    assert.costs({ macs = 4 * 100 * 16, inaccurate = false }, step("i32[]={100}"))
  end)

  it("reads the old tokens and writes only the new one", function()
    assert.costs({ read_bytes = 256 + 2 * 99 * 64 + 8, written_bytes = 128 + 2 * 64 }, step("i32[]={100}"))
  end)

  it("is marked when the fill depends on data", function()
    assert.matches("total_sequence_length", step("i32[]").reason)
  end)
end)
