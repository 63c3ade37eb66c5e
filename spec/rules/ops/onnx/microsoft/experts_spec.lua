local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

describe("MoE", function()
  it("runs and reads only the chosen experts", function()
    local node = record("MoE", { "f32[1,8]", "f32[1,64]", "f32[64,16,8]", "", "f32[64,8,16]" }, { k = 2 }, "f32[1,8]")
    assert.costs({ macs = 2 * 256, read_bytes = 32 + 256 + 2 * 256 * 4 }, node)
  end)
end)
