local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.gathers", {
  { "puts the indices' dims in place of the axis", "Gather", { "f32[2,9,4]", "i64[5,6]" }, { axis = 1 },
    gives = { "f32[2,5,6,4]" } },
  { "folds from the end", "Gather", { "i64[3]={7,8,9}", "i64[]={-1}" }, gives = { "i64[]={9}" } },
  { "refuses an index beyond a known value", "Gather", { "i64[2]={7,8}", "i64[]={2}" },
    fails = "index 2 is out of range for a dim of 2" },
  { "shares batch dims", "GatherND", { "f32[2,3,4]", "i64[2,1]" }, { batch_dims = 1 }, gives = { "f32[2,4]" } },
  { "assigns to one entry of a value", "ScatterND", { "i64[3]={1,2,3}", "i64[1,1]={1}", "i64[1]={9}" },
    gives = { "i64[3]={1,9,3}" } },
})

describe("a gather", function()
  it("moves twice its output's bytes and does one operation an element", function()
    local expected = { ops = 60, read_bytes = 120, written_bytes = 120 }
    assert.costs(expected, roofline:op("Gather", { "f16[5000,20]", "i64[3]" }))
    assert.costs(expected, roofline:op("GatherElements", { "f16[5000,20]", "i64[3,20]" }))
    assert.costs(expected, roofline:op("GatherND", { "f16[50,100,20]", "i64[3,2]" }))
  end)
end)

describe("a scatter", function()
  local inputs = { "f32[100,10]", "i64[3,1]", "f32[3,10]" }

  it("writes a whole new tensor and does one operation an update", function()
    assert.costs({ ops = 30, written_bytes = 4000 }, roofline:op("ScatterND", inputs))
  end)

  it("also combines with a reduction", function()
    assert.costs({ ops = 60 }, roofline:op("ScatterND", inputs, { reduction = "add" }))
  end)

  it("touches only the new tokens of a cache", function()
    local node = roofline:op("TensorScatter", { "f32[1,2,1000,8]", "f32[1,2,1,8]" }, {}, { opset = 24 })
    assert.costs({ read_bytes = 64, written_bytes = 64 }, node)
  end)
end)
