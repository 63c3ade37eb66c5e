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

describe("QMoE", function()
  it("reads only the chosen experts' scales and biases", function()
    local inputs = { "f32[1,8]", "f32[1,64]", "u8[64,16,4]", "f32[64,16]", "f32[64,16]", "u8[64,8,8]", "f32[64,8]" }
    local one_expert = 64 + 64 + 64 + 64 + 32
    assert.costs({ read_bytes = 32 + 256 + 2 * one_expert }, record("QMoE", inputs, { k = 2 }, "f32[1,8]"))
  end)
end)
