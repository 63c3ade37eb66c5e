local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.constants", {
  { "counts down", "Range", { "i64[]={10}", "i64[]={3}", "i64[]={-3}" }, gives = { "i64[3]={10,7,4}" } },
  { "does not list a huge range", "Range", { "i64[]={0}", "i64[]={1000000000000}", "i64[]={1}" },
    gives = { "i64[1000000000000]" } },
  { "refuses a zero step", "Range", { "i64[]={0}", "i64[]={4}", "i64[]={0}" },
    fails = "a range cannot have a step of 0" },
  { "clamps its range", "Shape", { "f32[2,3,4]" }, { start = -2, ["end"] = 9 }, gives = { "i64[2]={3,4}" } },
  { "multiplies the dims", "Size", { "f32[2,3]" }, gives = { "i64[]={6}" } },
  { "reads a list", "Constant", {}, { value_ints = { 4, 5 } }, gives = { "i64[2]={4,5}" } },
  { "is float32 zeros by default", "ConstantOfShape", { "i64[1]={2}" }, gives = { "f32[2]={0,0}" } },
  { "does not fill a huge tensor", "ConstantOfShape", { "i64[2]={1000000,1000000}" },
    gives = { "f32[1000000,1000000]" } },
})

describe("a constant", function()
  it("stays in memory, takes no time and is a parameter", function()
    local report = roofline:graph {
      nodes = { { op = "Constant", outputs = { "c" }, attrs = { value = spec.tensor("f32[100]") } } },
      outputs = { "c" },
    }
    assert.costs({ time_ns = 0, persistent_bytes = 400, params = 100 }, report.totals)
  end)

  it("may be made by ConstantOfShape from a stored shape", function()
    local node = roofline:op("ConstantOfShape", { "i64[2]={10,10}" }, {}, { weights = { 1 } })
    assert.costs({ time_ns = 0, persistent_bytes = 400 }, node)
  end)

  it("is filled on each run if its shape is computed", function()
    local node = roofline:op("ConstantOfShape", { "i64[2]={10,10}" })
    assert.costs({ read_bytes = 0, written_bytes = 400, persistent_bytes = 0 }, node)
  end)
end)
