local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.strings", {
  { "reaches its highest index", "TfIdfVectorizer", { "i64[2,6]" }, { ngram_indexes = { 0, 6, 2 } },
    gives = { "f32[2,7]" } },
  { "adds an unknown dim", "StringSplit", { "string[2]" }, gives = { "string[2,?]", "i64[2]" } },
})

describe("an op on strings", function()
  it("is marked, since their lengths are not known", function()
    assert.matches("lengths of the strings", roofline:op("StringConcat", { "string[4]", "string[4]" }).reason)
  end)
end)
