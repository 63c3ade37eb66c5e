local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.contractions", {
  { "follows its equation", "Einsum", { "f32[2,3,4]", "f32[2,4,5]" }, { equation = "bij, bjk -> bki" },
    gives = { "f32[2,5,3]" } },
  { "sorts the letters of an implicit output", "Einsum", { "f32[7,2,3]" }, { equation = "...ji" },
    gives = { "f32[7,3,2]" } },
  { "broadcasts under an ellipsis", "Einsum", { "f32[5,1,3]", "f32[4,3]" }, { equation = "...i,...i->..." },
    gives = { "f32[5,4]" } },
  { "refuses a label of two sizes", "Einsum", { "f32[2,3]", "f32[4,5]" }, { equation = "ij,jk" },
    fails = "einsum label 'j' is both 3 and 4" },
  { "has a row for each pick", "GroupedMatMul", { "f32[6,3]", "f32[4,3,5]", "i64[6,2]" }, opset = 29,
    gives = { "f32[6,2,5]" } },
  { "drops the matrix", "Det", { "f32[5,3,3]" }, gives = { "f32[5]" } },
})

describe("Einsum", function()
  local function einsum(equation, ...) return roofline:op("Einsum", { ... }, { equation = equation }) end

  it("multiplies the sizes of all the labels of a pair", function()
    assert.costs({ macs = 7 * 2 * 3 * 5 }, einsum("...ij,...jk", "f32[7,2,3]", "f32[7,3,5]"))
  end)

  it("contracts three operands from the left", function()
    assert.costs({ macs = 2 * 3 * 5 + 2 * 5 * 7 }, einsum("ij,jk,kl->il", "f32[2,3]", "f32[3,5]", "f32[5,7]"))
  end)

  it("counts an outer product as a product", function()
    assert.costs({ macs = 15 }, einsum("i,j->ij", "f32[3]", "f32[5]"))
  end)

  it("is elementwise when nothing is contracted", function()
    assert.costs({ macs = 0, ops = 15 }, einsum("ij,ij->ij", "f32[3,5]", "f32[3,5]"))
  end)

  it("is a reduction or a copy of a lone operand", function()
    assert.costs({ family = "reduction", ops = 15 }, einsum("ij->i", "f32[3,5]"))
    assert.costs({ family = "copy", read_bytes = 60 }, einsum("ij->ji", "f32[3,5]"))
    assert.costs({ family = "copy", read_bytes = 20 }, einsum("ii->i", "f32[5,5]"))
  end)
end)

describe("GroupedMatMul", function()
  it("multiplies by the chosen groups and reads no others", function()
    local inputs = { "f32[1,8]", "f32[64,8,5]", "i64[1,2]" }
    local node = roofline:op("GroupedMatMul", inputs, {}, { outputs = { "f32[1,2,5]" } })
    assert.costs({ macs = 2 * 8 * 5, read_bytes = 32 + 2 * 160 + 16 }, node)
  end)
end)

describe("Det", function()
  it("costs an LU factorisation a matrix", function()
    assert.costs({ ops = 5 * 2 * 27 // 3 }, roofline:op("Det", { "f32[5,3,3]" }))
  end)
end)
