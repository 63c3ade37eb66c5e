local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function record(op, inputs, attrs, ...)
  return roofline:op("com.microsoft:" .. op, inputs, attrs, { outputs = { ... } })
end

cases("the shapes of ops.onnx.microsoft.products", {
  { "transposes batches", "com.microsoft:FusedMatMul", { "f32[2,7,3]", "f32[7,5,3]" },
    { transBatchA = 1, transB = 1 }, gives = { "f32[7,2,5]" } },
})

describe("a fused op", function()
  it("finds the batch of a FusedMatMul in the middle", function()
    local node = record("FusedMatMul", { "f32[2,7,3]", "f32[7,5,3]" }, { transBatchA = 1, transB = 1 }, "f32[7,2,5]")
    assert.costs({ macs = 7 * 2 * 5 * 3 }, node)
  end)
end)
