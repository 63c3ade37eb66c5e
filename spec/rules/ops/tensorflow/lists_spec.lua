local kit = require("spec.rules.tensorflow_kit")
local cost = kit.cost

describe("TensorFlow's tensor lists", function()
  it("stack to their length and the shape of what was written", function()
    local report = kit.graph({ "item: f32[8,16]" }, {
      kit.const("declared", "i32[2]={-1,16}"), kit.const("length", "i32[]={5}"), kit.const("index", "i32[]={0}"),
      "empty = TensorListReserve(declared, length)",
      "list = TensorListSetItem(empty, index, item)",
      "y = TensorListStack(list, declared)",
    }, { "y" })
    assert.gives({ "f32[5,8,16]" }, report.nodes.y)
  end)

  it("grow by a push", function()
    local report = kit.graph({ "rows: f32[4,3]", "row: f32[3]" }, {
      kit.const("any", "i32[]={-1}"),
      "four = TensorListFromTensor(rows, any)",
      "five = TensorListPushBack(four, row)",
      "y = TensorListStack(five, any)",
    }, { "y" })
    assert.gives({ "f32[5,3]" }, report.nodes.y)
  end)

  it("are copied when they are stacked", function()
    local stack = cost("TensorListStack", { "variant[]<f32[3]>={5}", "i32[1]={3}" })
    assert.costs({ read_bytes = 60, written_bytes = 60 }, stack)
  end)
end)
