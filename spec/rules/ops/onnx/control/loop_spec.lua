local kit = require("spec.rules.ops.onnx.control.kit")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")
local node, one_op = kit.node, kit.one_op

local STEP_MACS = 2 * 3 * 3 -- of x, which is [2,3], times w

describe("Loop", function()
  local function loop(most, condition, nodes, carry)
    table.insert(nodes, carry or node("MatMul", { "x", "w" }, "y"))
    table.insert(nodes, node("Identity", { "x" }, "each"))
    local body = {
      inputs = { "i: i64[]", "go: bool[]", "x: f32[*]" },
      nodes = nodes,
      outputs = { "again", "y", "each" },
    }
    return roofline:graph(one_op("Loop", { most, condition, "f32[2,3]" }, { body = body }, 2))
  end
  local function always() return { node("Identity", { "go" }, "again") } end
  local function up_to(count, ...)
    return {
      node("Constant", {}, "n", { value_int = count }),
      node("Add", { "i", "one" }, "next"),
      node("Less", { "next", "n" }, "again"),
      ...
    }
  end

  it("counts its body once for each trip", function()
    assert.costs({ macs = 7 * STEP_MACS, inaccurate = false }, loop("i64[]={7}", "", always()).totals)
  end)

  it("stacks what each trip gives", function()
    assert.gives({ "f32[2,3]", "f32[7,2,3]" }, loop("i64[]={7}", "bool[]={true}", always()))
  end)

  it("makes no trip if its condition starts false", function()
    assert.costs({ macs = 0 }, loop("i64[]={7}", "bool[]={false}", always()).totals)
  end)

  it("finds a million trips from a counter and a condition", function()
    assert.costs({ macs = 1000000 * STEP_MACS }, loop("", "bool[]={true}", up_to(1000000)).totals)
  end)

  it("stops at its limit before its condition fails", function()
    assert.costs({ macs = 20 * STEP_MACS }, loop("i64[]={20}", "bool[]={true}", up_to(50)).totals)
  end)

  it("is not upset by a body that would fail beyond the last trip", function()
    local table_of_seven = node("Constant", {}, "table", { value_ints = { 1, 2, 3, 4, 5, 6, 7 } })
    local nodes = up_to(7, table_of_seven, node("Gather", { "table", "i" }, "entry"))
    table.insert(nodes, node("Cast", { "entry" }, "factor", { to = 1 }))
    local report = loop("", "bool[]={true}", nodes, node("Mul", { "x", "factor" }, "y"))
    assert.gives({ "f32[2,3]", "f32[7,2,3]" }, report)
  end)

  it("counts every trip allowed, marked, where data may end it sooner", function()
    local report = loop("i64[]={7}", "bool[]", always())
    assert.costs({ macs = 7 * STEP_MACS, inaccurate = true }, report.totals)
    assert.gives({ "f32[2,3]", "f32[?,2,3]" }, report)
  end)

  it("counts one marked trip where only data ends it", function()
    for _, most in ipairs { "", "i64[]", "i64[]={9223372036854775807}" } do
      assert.costs({ macs = STEP_MACS, inaccurate = true }, loop(most, "bool[]", always()).totals)
    end
  end)

  it("counts the trips that a counter allows, where data may end it sooner", function()
    local nodes = up_to(9)
    nodes[3].outputs = { "below" }
    table.insert(nodes, node("And", { "below", "go" }, "again"))
    assert.costs({ macs = 9 * STEP_MACS, inaccurate = true }, loop("", "bool[]", nodes).totals)
  end)

  it("names the input whose value would settle its trips", function()
    local sizes = loop("i64[]", "", always()).unknown_sizes
    assert.same({ { node = "Loop_4", op = "Loop", tensor = "in1", trips = true } }, sizes)
  end)

  it("follows a tensor that grows on each trip", function()
    local report = loop("i64[]={4}", "", always(), node("Concat", { "x", "w" }, "y", { axis = 0 }))
    assert.same({ 2 + 4 * 3, 3 }, report.outputs[1].shape)
  end)

  it("knows the length of a sequence that a long loop fills", function()
    local body = {
      inputs = { "i: i64[]", "go: bool[]", "list: sequence[]" },
      nodes = { node("SequenceInsert", { "list", "w" }, "longer") },
      outputs = { "go", "longer" },
    }
    local description = one_op("Loop", { "i64[]={5000}", "", "sequence[]={0}" }, { body = body })
    table.insert(description.nodes, node("ConcatFromSequence", { "out1" }, "all", { axis = 0 }))
    description.outputs = { "all" }
    assert.gives({ "f32[15000,3]" }, roofline:graph(description))
  end)

  local function nested_three_deep(trips)
    local grow = node("Concat", { "x", "w" }, "y", { axis = 0 })
    for _ = 1, 2 do
      local body = { inputs = { "i: i64[]", "go: bool[]", "x: f32[*]" }, nodes = { grow }, outputs = { "go", "y" } }
      grow = node("Loop", { "in1", "", "x" }, "y", { body = body })
    end
    return loop(("i64[]={%d}"):format(trips), "", always(), grow)
  end

  it("follows a tensor that grows in nested loops", function()
    assert.same({ 2 + 3 * 5 * 5 * 5, 3 }, nested_three_deep(5).outputs[1].shape)
  end)

  it("gives up following a quarter of a million nested trips, and says so", function()
    local report = nested_three_deep(63)
    assert.is_true(report.totals.inaccurate)
    assert.same({ -1, 3 }, report.outputs[1].shape)
  end)

  it("forgets the dim that grows where the trips are unknown", function()
    local report = loop("i64[]", "", always(), node("Concat", { "x", "w" }, "y", { axis = 0 }))
    assert.same({ -1, 3 }, report.outputs[1].shape)
  end)
end)

describe("a loop", function()
  it("is marked when an op record leaves its body out", function()
    local entry = roofline:op("Loop", { "i64[]", "", "f32[100]" }, {}, { outputs = { "f32[100]" } })
    assert.costs({ reason = "the body is not given" }, entry)
  end)
end)
