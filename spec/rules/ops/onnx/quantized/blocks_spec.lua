local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.quantized.blocks", {
  { "takes its width from N", "com.microsoft:MatMulNBits", { "f16[2,7,64]", "u8[10,2,16]", "f16[20]" },
    { K = 64, N = 10, bits = 4, block_size = 32 }, gives = { "f16[2,7,10]" } },
  { "unpacks bytes", "com.microsoft:GatherBlockQuantized", { "u8[100,16]", "i64[3]", "f16[100,1]" }, { bits = 4 },
    gives = { "f16[3,32]" } },
})

describe("a quantised product", function()
  it("reads packed weights and dequantises each once", function()
    local inputs, attrs = { "f16[1,2,64]", "u8[10,2,16]", "f16[20]" }, { K = 64, N = 10, bits = 4, block_size = 32 }
    local node = roofline:op("com.microsoft:MatMulNBits", inputs, attrs, { outputs = { "f16[1,2,10]" } })
    assert.costs({ macs = 2 * 640, ops = 2560 + 640, read_bytes = 256 + 320 + 40 }, node)
  end)
end)

describe("a quantised gather", function()
  it("reads half a byte an element and a scale a block", function()
    local inputs, attrs = { "u8[1000,32]", "i64[3]", "f16[1000,2]" }, { bits = 4, block_size = 32 }
    local node = roofline:op("com.microsoft:GatherBlockQuantized", inputs, attrs, { outputs = { "f16[3,64]" } })
    assert.costs({ read_bytes = 96 + 6 * 2, written_bytes = 384 }, node)
  end)
end)
