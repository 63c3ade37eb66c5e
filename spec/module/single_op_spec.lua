-- engine:estimate_op: one op with no model around it.
local json = require("opcost.json")
local opcost = require("opcost")

local function f32(...) return { dtype = "float32", shape = { ... } } end

local PRODUCT = { op = "MatMul", inputs = { f32(10, 100), f32(100, 10) } }

describe("One op", function()
  local engine
  before_each(function() engine = opcost.new { device = { gigaops = 10, gb_per_sec = 10, record_launch_ns = 50 } } end)

  it("costs what its record does", function()
    local record = { op = "Clip", name = "clip", inputs = { f32(100), json.null, f32() }, outputs = { f32(100) } }
    local node, recorded = engine:estimate_op(record), engine:ops { record }:estimate():node(1)
    assert.same({ "clip", recorded.time_ns, 404 }, { node.name, node.time_ns, node.read_bytes })
  end)

  it("has its outputs inferred", function()
    local node = engine:estimate_op(PRODUCT, { infer = true })
    assert.same({ { 10, 10 }, 2000 + 840 + 50 }, { node.outputs[1].shape, node.time_ns })
  end)

  it("lacks a benchmark's bias in a graph", function()
    assert.equal(2000 + 840, engine:estimate_op(PRODUCT, { in_graph = true }).time_ns)
  end)

  it("shows its rule which inputs are weights", function()
    local rules = require("opcost.rules").new {}
    rules:cost("MatMul", function(op) return { ops = op.inputs[2].weight and 1 or 0 } end)
    engine:set_rules(rules)
    assert.equal(0, engine:estimate_op(PRODUCT).ops)
    assert.equal(1, engine:estimate_op(PRODUCT, { weights = { 2 } }).ops)
    assert.equal(1, engine:estimate_op(PRODUCT, { weights = { 2 }, in_graph = true }).ops)
  end)

  it("is refused for a misspelt field or option", function()
    assert.error_matches(function() engine:estimate_op { op = "Relu", atrs = {} } end, "did you mean 'attrs'")
    assert.error_matches(function() engine:estimate_op(PRODUCT, { ingraph = true }) end, "did you mean 'in_graph'")
  end)
end)
