local opcost = require("opcost")
local spec = require("opcost.spec")

local NAMES = {
  "a100", "a100-40gb", "a100-pcie", "b200", "epyc-9654", "h100", "h100-pcie", "h200", "l4", "l40s", "mi300x",
  "rtx-pro-6000-maxq", "rtx3090", "rtx4090", "rtx5090",
  "t4", "tpu-v4", "tpu-v5e", "tpu-v5p", "v100", "v100-pcie", "xeon-8480",
}

describe("a shipped device", function()
  for _, name in ipairs(NAMES) do
    it("names its sources: " .. name, function()
      assert.is_true(#opcost.new { device = name }:device().sources > 0)
    end)
  end

  it("has the memory that its runtime reports, not the marketed gigabytes", function()
    local GIGABYTES = {
      a100 = 85.1, ["a100-40gb"] = 42.3, ["a100-pcie"] = 85.1, b200 = 191.5, h100 = 84.9, ["h100-pcie"] = 84.9,
      h200 = 150.1, l4 = 23.7, l40s = 47.7, mi300x = 206.1, rtx4090 = 25.4, t4 = 15.8, ["tpu-v4"] = 34.4,
      ["tpu-v5e"] = 17.2, ["tpu-v5p"] = 103, v100 = 34.1, ["v100-pcie"] = 34.1,
      ["rtx-pro-6000-maxq"] = 102, rtx3090 = 25.4, rtx5090 = 33.7,
    }
    for name, gigabytes in pairs(GIGABYTES) do
      assert.near(gigabytes, opcost.new { device = name }:device().memory_bytes / 1e9, 0.05, name)
    end
  end)

  it("runs float64 on an L4 at a 64th of its float32 rate", function()
    local square = "f64[1000,1000]"
    local node = spec.rules("roofline", { device = "l4" }):op("MatMul", { square, square })
    assert.near(64, node.compute_ns / (2e9 / 30300), 0.1)
  end)

  it("gives its rates in operations and bytes a nanosecond", function()
    local square = "f16[1000,1000]"
    local node = spec.rules("roofline", { device = "v100" }):op("MatMul", { square, square })
    assert.costs({ compute_ns = 2e9 // 125e3, memory_ns = math.ceil(6e6 / 900) }, node)
  end)
end)
