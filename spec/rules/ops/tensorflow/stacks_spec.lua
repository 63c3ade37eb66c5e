local kit = require("spec.rules.tensorflow_kit")

describe("TensorFlow's stacks", function()
  it("tell a stack's pop the shape and the sizes that were pushed", function()
    local report = kit.graph({ "x: f32[4,3]", "most: i32[]" }, {
      "sizes = Shape(x)",
      "stack = StackV2(most)",
      "pushed = StackPushV2(stack, sizes)",
      kit.node("popped = StackPopV2(stack)", { elem_type = "int32" }),
      "y = Fill(popped, most)",
    }, { "pushed", "y" })
    assert.gives({ "i32[4,3]" }, report.nodes.y)
  end)
end)
