local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.searches", {
  { "inserts the depth", "OneHot", { "i64[2,3]", "f32[]={10}", "f16[2]" }, { axis = 1 }, gives = { "f16[2,10,3]" } },
  { "keeps k", "TopK", { "f32[2,9]", "i64[1]={3}" }, gives = { "f32[2,3]", "i64[2,3]" } },
  { "refuses more than there is", "TopK", { "f32[2]", "i64[1]={3}" }, fails = "cannot take the top 3 of [2]" },
  { "does not guess how many there are", "NonZero", { "f32[2,3]" }, gives = { "i64[2,?]" } },
  { "counts a known value", "NonZero", { "i64[3]={4,0,5}" }, gives = { "i64[1,2]={0,2}" } },
  { "counts a known condition", "Compress", { "f32[3,2]", "bool[3]={true,false,true}" }, { axis = 0 },
    gives = { "f32[2,2]" } },
  { "knows the length of its inverse", "Unique", { "f32[2,3]" }, gives = { "f32[?]", "i64[?]", "i64[6]", "i64[?]" } },
})

describe("ops along an axis", function()
  it("compare log2(k) times an element in TopK", function()
    assert.costs({ ops = 100 * 3 }, roofline:op("TopK", { "f32[4,25]", "i64[1]={8}" }, {}, { outputs = 2 }))
  end)
end)

describe("a selection", function()
  it("says that its size depends on data", function()
    local node = roofline:op("NonZero", { "f32[100]" })
    assert.costs({ ops = 200, reason = "the size of the result depends on data" }, node)
  end)
end)
