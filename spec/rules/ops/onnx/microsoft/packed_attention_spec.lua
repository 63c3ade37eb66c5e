local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

describe("attention over a batch without padding", function()
  it("shares the tokens evenly among the sequences, and is marked", function()
    local x = "f32[20,32]"
    local node = record("PackedMultiHeadAttention", { x, x, x, "", "i32[2,16]", "i32[3]" }, { num_heads = 4 }, x)
    assert.costs({ macs = 2 * 10 * 10 * 32 * 2, inaccurate = true }, node)
  end)

  it("reads only the blocks that a paged sequence names", function()
    local x, pool = "f32[1,8]", "f32[1000,16,1,8]"
    local inputs = { x, x, x, pool, pool, "i32[2]", "i32[1]", "i32[1,3]" }
    local node = record("PagedAttention", inputs, { num_heads = 1, kv_num_heads = 1 }, x)
    assert.costs({ macs = 3 * 16 * 16, read_bytes = 96 + 2 * 3 * 512 + 24 }, node)
  end)
end)
