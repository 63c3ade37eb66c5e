local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function node(op, inputs, output, attrs)
  return { op = op, inputs = inputs, outputs = { output }, attrs = attrs }
end

local function one_op(op, inputs, attrs, outputs)
  local names, declared, results = {}, {}, {}
  for i, tensor in ipairs(inputs) do
    names[i] = tensor == "" and "" or "in" .. i
    declared[#declared + 1] = tensor ~= "" and names[i] .. ": " .. tensor or nil
  end
  for i = 1, outputs or 1 do
    results[i] = "out" .. i
  end
  return {
    inputs = declared,
    weights = { "w: f32[3,3]", "one: i64[]={1}" },
    nodes = { { op = op, inputs = names, outputs = results, attrs = attrs } },
    outputs = results,
  }
end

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
