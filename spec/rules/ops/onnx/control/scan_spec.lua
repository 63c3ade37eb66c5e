local kit = require("spec.rules.ops.onnx.control.kit")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")
local node, one_op = kit.node, kit.one_op

local STEP_MACS = 2 * 3 * 3 -- of x, which is [2,3], times w

describe("Scan", function()
  local body = {
    inputs = { "sum: f32[*]", "x: f32[*]" },
    nodes = { node("MatMul", { "x", "w" }, "each"), node("Add", { "sum", "each" }, "more") },
    outputs = { "more", "each" },
  }

  it("runs once for each slice along its axes", function()
    local attrs = { body = body, num_scan_inputs = 1, scan_input_axes = { 1 }, scan_output_axes = { -1 } }
    local report = roofline:graph(one_op("Scan", { "f32[2,3]", "f32[2,5,3]" }, attrs, 2))
    assert.gives({ "f32[2,3]", "f32[2,3,5]" }, report)
    assert.costs({ macs = 5 * STEP_MACS }, report.totals)
  end)

  it("has a batch in front in opset 8", function()
    local description = one_op("Scan", { "", "f32[4,2,3]", "f32[4,5,2,3]" }, { body = body, num_scan_inputs = 1 }, 2)
    description.opset = 8
    local report = roofline:graph(description)
    assert.gives({ "f32[4,2,3]", "f32[4,5,2,3]" }, report)
    assert.costs({ macs = 4 * 5 * STEP_MACS }, report.totals)
  end)
end)

describe("SequenceMap", function()
  it("counts its body once for each element", function()
    local body = { inputs = { "x: f32[*]" }, nodes = { node("MatMul", { "x", "w" }, "y") }, outputs = { "y" } }
    local report = roofline:graph(one_op("SequenceMap", { "sequence[]<f32[2,3]>={5}" }, { body = body }))
    assert.costs({ macs = 5 * STEP_MACS }, report.totals)
  end)
end)
