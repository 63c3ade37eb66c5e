local kit = require("spec.rules.tensorflow_kit")

describe("TensorFlow's tensor arrays", function()
  it("pass what is written to a tensor array along its flow", function()
    local report = kit.graph({ "rows: f32[4,3]", "places: i32[4]" }, {
      kit.const("size", "i32[]={4}"),
      "array, flow = TensorArrayV3(size)",
      "written = TensorArrayScatterV3(array, places, rows, flow)",
      kit.node("y = TensorArrayReadV3(array, size, written)", { dtype = "float32" }),
    }, { "y" })
    assert.gives({ "f32[3]" }, report.nodes.y)
  end)
end)
