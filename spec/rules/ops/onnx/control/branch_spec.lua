local kit = require("spec.rules.ops.onnx.control.kit")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")
local node, one_op = kit.node, kit.one_op

describe("If", function()
  local function branch(condition, otherwise)
    local description = one_op("If", { condition }, {
      then_branch = { nodes = { node("MatMul", { "x", "w" }, "a") }, outputs = { "a" } },
      else_branch = { nodes = { otherwise or node("Concat", { "x", "x" }, "b", { axis = 0 }) }, outputs = { "b" } },
    })
    table.insert(description.inputs, "x: f32[2,3]")
    return roofline:graph(description)
  end

  it("counts only the branch taken", function()
    local report = branch("bool[]={false}")
    assert.gives({ "f32[4,3]" }, report)
    assert.costs({ macs = 0, inaccurate = false }, report.totals)
  end)

  it("gives what both branches share where data decides", function() assert.gives({ "f32[?,3]" }, branch("bool[]")) end)

  it("marks a branch that data decides", function() assert.costs({ inaccurate = true }, branch("bool[]").totals) end)

  it("rules out a branch that the shapes contradict", function()
    assert.gives({ "f32[2,3]" }, branch("bool[]", node("MatMul", { "x", "x" }, "b")))
  end)
end)
