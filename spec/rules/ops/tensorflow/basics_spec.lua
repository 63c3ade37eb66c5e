local kit = require("spec.rules.tensorflow_kit")
local gives, refuses = kit.gives, kit.refuses

describe("TensorFlow's shape values", function()
  it("carry an unknown batch through Shape, StridedSlice and Pack into Reshape", function()
    local report = kit.graph({ "x: f32[?,3,4]" }, {
      kit.const("zero", "i32[1]={0}"), kit.const("one", "i32[1]={1}"), kit.const("rest", "i32[]={-1}"),
      "shape = Shape(x)",
      kit.node("batch = StridedSlice(shape, zero, one, one)", { shrink_axis_mask = 1 }),
      "target = Pack(batch, rest)",
      "y = Reshape(x, target)",
    }, { "y" })
    assert.gives({ "f32[?,12]" }, report.nodes.y)
  end)

  it("are int32 unless the op says otherwise", function()
    gives({ "i32[2]={2,3}" }, "Shape", { "f32[2,3]" })
    gives({ "i64[]={6}" }, "Size", { "f32[2,3]" }, { out_type = "int64" })
  end)

  it("pass through arithmetic", function()
    gives({ "i32[2]={3,-4}" }, "FloorDiv", { "i32[2]={7,-7}", "i32[]={2}" })
    gives({ "i32[]={24}" }, "Prod", { "i32[3]={2,3,4}", "i32[1]={0}" })
  end)

  it("are not followed for a huge Fill or Range", function()
    gives({ "i32[1000000,1000000]" }, "Fill", { "i32[2]={1000000,1000000}", "i32[]={0}" })
    gives({ "i64[1000000000000]" }, "Range", { "i64[]={0}", "i64[]={1000000000000}", "i64[]={1}" })
  end)
end)

describe("TensorFlow's views and constants", function()
  it("add a dim for a bitcast to a narrower dtype", function()
    gives({ "u8[2,4]" }, "Bitcast", { "f32[2]" }, { type = "uint8" })
  end)

  it("name an input that is missing", function() refuses("input 2 is missing", "Reshape", { "f32[2]" }) end)

  it("count neither scalars nor indices as parameters", function()
    local nodes = { kit.const("scale", "f32[]={2}"), kit.const("axes", "i32[2]={0,1}") }
    local report = kit.graph({}, nodes, { "scale", "axes" })
    assert.equal(0, report.totals.params)
  end)
end)
