local op_cases = require("spec.support.op_cases")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")

local function refuses(words, row)
  assert.error_matches(function() op_cases.check(roofline, row) end, words, 1, true)
end

local GEMM_INPUTS = { "f32[2,3]", "f32[3,5]", "f32[5]" }
local TWO_RELUS = {
  inputs = { "x: f32[4]", "z: f32[7]" },
  nodes = {
    { op = "Relu", name = "first", inputs = { "x" }, outputs = { "a" } },
    { op = "Relu", name = "second", inputs = { "z" }, outputs = { "b" } },
  },
  outputs = { "a", "b" },
}

describe("a case", function()
  it("counts multiply-accumulates apart from the other operations", function()
    op_cases.check(roofline, { "Gemm", GEMM_INPUTS, gives = { "f32[2,5]" }, macs = 2 * 5 * 3, ops = 2 * 5 })
    refuses("ops: expected 70, got 10", { "Gemm", GEMM_INPUTS, gives = { "f32[2,5]" }, ops = 70 })
  end)

  it("fails on a wrong shape", function()
    refuses("expected f32[5,2], got f32[2,5]", { "Gemm", GEMM_INPUTS, gives = { "f32[5,2]" }, macs = 30 })
  end)

  it("fails on the wrong contents of a handle", function()
    op_cases.check(roofline, { "SequenceConstruct", { "f32[3]" }, gives = { "sequence[]<f32[3]>" }, ops = 0 })
    refuses("what output 1 holds", { "SequenceConstruct", { "f32[3]" }, gives = { "sequence[]<f32[4]>" }, ops = 0 })
  end)

  it("fails on a mark that it does not expect", function()
    refuses("inaccurate: expected false, got true", { "Relu", { "f32[?]" }, gives = { "f32[?]" }, ops = 1 })
  end)

  it("must have outputs and a count", function()
    refuses("must say what the op `gives`", { "Relu", { "f32[4]" }, ops = 4 })
    refuses("at least one count", { "Relu", { "f32[4]" }, gives = { "f32[4]" } })
  end)

  it("has no misspelt field", function()
    refuses("did you mean 'written'", { "Relu", { "f32[4]" }, gives = { "f32[4]" }, ops = 4, writen = 16 })
  end)

  it("looks at the last node of its op in a graph, or at the one that it names", function()
    op_cases.check(roofline, { "Relu", graph = TWO_RELUS, gives = { "f32[7]" }, ops = 7 })
    op_cases.check(roofline, { "Relu", graph = TWO_RELUS, node = "first", gives = { "f32[4]" }, ops = 4 })
    refuses("no such Abs node", { "Abs", graph = TWO_RELUS, gives = { "f32[7]" }, ops = 7 })
  end)

  it("may count the whole of its graph", function()
    refuses("ops: expected 7, got 11", { "Relu", graph = TWO_RELUS, gives = { "f32[7]" }, totals = { ops = 7 } })
  end)
end)

describe("the table of cases", function()
  it("names the ops of an index that it lacks", function()
    local index = { Relu = "a", Abs = "a", ["my:Op"] = "b" }
    assert.same({ "Abs", "my:Op" }, op_cases.missing(index, { { rows = { { "Relu" } } } }))
  end)
end)
