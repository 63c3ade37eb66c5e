local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.products", {
  { "broadcasts batches", "MatMul", { "f32[5,1,2,3]", "f32[4,3,7]" }, gives = { "f32[5,4,2,7]" } },
  { "drops the dim of a vector on the left", "MatMul", { "f32[3]", "f32[4,3,7]" }, gives = { "f32[4,7]" } },
  { "drops the dim of a vector on the right", "MatMul", { "f32[4,2,3]", "f32[3]" }, gives = { "f32[4,2]" } },
  { "refuses unequal inner dims", "MatMul", { "f32[2,3]", "f32[4,5]" }, fails = "cannot multiply [2,3] by [4,5]" },
  { "transposes both operands", "Gemm", { "f32[3,2]", "f32[5,3]" }, { transA = 1, transB = 1 },
    gives = { "f32[2,5]" } },
  { "flattens its input in old opsets", "Gemm", { "f32[2,6,1,1]", "f32[5,6]", "f32[5]" },
    { transB = 1, broadcast = 1 }, opset = 6, gives = { "f32[2,5]" } },
})

describe("a product", function()
  it("does one multiply-accumulate for each result and inner step", function()
    assert.costs({ macs = 2 * 5 * 3, ops = 60 }, roofline:op("MatMul", { "f32[2,3]", "f32[3,5]" }))
  end)

  it("takes a batch from the right operand alone", function()
    assert.costs({ macs = 7 * 2 * 5 * 3 }, roofline:op("MatMul", { "f32[2,3]", "f32[7,3,5]" }))
  end)

  it("sees a vector as a row or a column", function()
    assert.costs({ macs = 3 * 5 }, roofline:op("MatMul", { "f32[3]", "f32[3,5]" }))
    assert.costs({ macs = 7 * 2 * 3 }, roofline:op("MatMul", { "f32[7,2,3]", "f32[3]" }))
  end)

  it("contracts the first dim of a transposed left operand", function()
    assert.costs({ macs = 2 * 5 * 3 }, roofline:op("Gemm", { "f32[3,2]", "f32[5,3]" }, { transA = 1, transB = 1 }))
  end)

  it("counts a bias as operations, not multiply-accumulates", function()
    assert.costs({ macs = 30, ops = 60 + 10 }, roofline:op("Gemm", { "f32[2,3]", "f32[3,5]", "f32[5]" }))
  end)

  it("refuses a count beyond 64 bits", function()
    local huge = "f32[4000000,4000000]"
    assert.error_matches(function() roofline:op("MatMul", { huge, huge }) end, "overflow")
  end)
end)
