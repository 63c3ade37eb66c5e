-- What depends on more than one node. Each tensor is 100 floats: 400 bytes.
local kit = require("spec.engine.kit")

-- The input is given up, so that it is freed like any other tensor.
local function estimate(nodes, rules, weights)
  local model = kit.model(kit.engine(rules), "f32[100]", nodes, weights)
  model:donate("x")
  return model:estimate()
end

describe("peak memory", function()
  it("frees a tensor after its last use", function()
    assert.equal(800, estimate { "a = Relu(x)", "b = Relu(a)", "y = Relu(b)" }:summary().totals.peak_bytes)
  end)

  it("keeps a tensor alive for its views", function()
    local report = estimate { "view = Identity(x)", "a = Relu(x)", "b = Relu(a)", "y = Add(b, view)" }
    assert.same({ 400, 800, 1200, 1200 }, report:column("live_bytes"))
    assert.same({ { name = "x", bytes = 400 }, { name = "a", bytes = 400 }, { name = "b", bytes = 400 } },
      report:live_at_peak())
  end)

  it("counts a weight once, however often it is used", function()
    local totals = estimate({ "a = Add(x, w)", "y = Add(a, w)" }, nil, { w = "f32[100]" }):summary().totals
    assert.same({ 100, 400, 1200 }, { totals.params, totals.param_bytes, totals.peak_bytes })
  end)

  it("holds a workspace only while its op runs", function()
    local hungry = kit.costing("Exp", function() return { workspace_bytes = 1000 } end)
    assert.same({ 1800, 800 }, estimate({ "a = Exp(x)", "y = Relu(a)" }, hungry):column("live_bytes"))
  end)
end)

describe("a schedule", function()
  it("mends an order that is not valid", function()
    assert.same({ "a", "y" }, estimate { "y = Relu(a)", "a = Relu(x)" }:column("name"))
  end)

  it("refuses a cycle", function()
    assert.error_matches(function() estimate { "a = Relu(y)", "y = Relu(a)" } end, "cycle: node 'y' needs 'a'")
  end)

  it("has the most expensive chain as its critical path", function()
    assert.same({ 2, 3, 4 }, estimate { "a = Relu(x)", "b = Relu(x)", "c = Relu(b)", "y = Add(a, c)" }:critical_path())
  end)

  it("needs no recursion along a long graph", function()
    local nodes = { "t50000 = Relu(x)" }
    for i = 49999, 1, -1 do nodes[50001 - i] = ("t%d = Relu(t%d)"):format(i, i + 1) end
    table.insert(nodes, 1, "y = Relu(t1)")
    assert.equal(50001 * 100, estimate(nodes):summary().totals.ops)
  end)
end)

describe("fusion", function()
  local function fusing(rule)
    local rules = kit.new_rules()
    rules:fuse({ "Relu", { "Abs", "Add" } }, rule)
    return rules
  end

  it("gives the first op the time of all the operations, and leaves each its counts", function()
    local report = estimate({ "a = Relu(x)", "y = Abs(a)" }, fusing())
    assert.same({ { 100, 0 }, { 100, 100 }, "a" },
      { report:column("time_ns"), report:column("ops"), report:node(2).fused_into })
  end)

  it("may say what the whole kernel costs", function()
    local report = estimate({ "a = Relu(x)", "y = Abs(a)" }, fusing(function() return { time_ns = 7 } end))
    assert.equal(7, report:summary().totals.time_ns)
  end)

  it("leaves alone a result that something else reads", function()
    assert.is_nil(estimate({ "a = Relu(x)", "b = Abs(a)", "y = Mul(a, b)" }, fusing()):node(2).fused_into)
  end)

  it("tells equal chains apart by which operands are the same tensor", function()
    local rules = fusing(function(ops) return ops[2].inputs[2] == ops[1].inputs[1] end)
    local report = estimate({ "a = Relu(x)", "b = Add(a, x)", "c = Relu(b)", "y = Add(c, x)" }, rules)
    assert.same({ [2] = "a" }, report:column("fused_into"))
  end)

  it("can be asked for by the later op's own work", function()
    local rules = kit.costing("Abs", function() return { fused_into = 1 } end)
    assert.same({ [2] = "a", [3] = "a" }, estimate({ "a = Relu(x)", "b = Abs(a)", "y = Abs(b)" },
      rules):column("fused_into"))
  end)
end)

describe("a body", function()
  local function calling(how, attrs)
    local rules = kit.new_rules()
    rules:shape("my:Call", function(op, ctx)
      if op.attrs.other then ctx:enter(op.attrs.other, {}, how) end
      return ctx:enter(op.attrs.body, {}, how)[1]
    end)
    return estimate({ kit.node("y = my:Call()", attrs) }, rules)
  end
  local once, twice = kit.body({}, { "r = Relu(x)" }, { "r" }), kit.body({}, { "r = Relu(x)", "s = Relu(r)" }, { "s" })

  it("comes before its call, and counts for every run", function()
    local report = calling({ times = 3 }, { body = once })
    assert.same({ { "y/r", "y" }, { 3, 1 }, { 90, 0 } },
      { report:column("name"), report:column("runs"), report:column("time_ns") })
    assert.equal(270, report:summary().totals.time_ns)
  end)

  it("counts only if it is the most expensive alternative, and passes a guess on", function()
    local report = calling({ alternative = true, guess = "a toss-up" }, { body = once, other = twice })
    assert.equal(180, report:summary().totals.time_ns)
    assert.same({ "a toss-up", "a toss-up", "a toss-up" }, report:column("reason"))
  end)
end)

describe("an annotation", function()
  it("can repeat the nodes that it walks to", function()
    local rules = kit.new_rules()
    rules:annotate("Abs", function(op) op:producer(1):runs(4) end)
    assert.same({ 4, 1 }, estimate({ "a = Relu(x)", "y = Abs(a)" }, rules):column("runs"))
  end)
end)

describe("a measured cost", function()
  it("beats the rule, but leaves the mark on its counts, and one that matches nothing is reported", function()
    local model = kit.model(kit.engine(), "f32[100]", { "y = my:Op(x)" })
    model:measure { y = 12, elsewhere = 1 }
    local summary = model:estimate():summary()
    assert.same({ 12, 1, true }, { summary.totals.time_ns, summary.totals.measured_nodes, summary.totals.inaccurate })
    assert.equal(0, summary.totals.inaccurate_ns)
    assert.same({ "elsewhere" }, summary.unmatched_measurements)
  end)
end)

describe("groups", function()
  it("add up the nodes that share a field or a key", function()
    local report = estimate { "a = Relu(x)", "b = Relu(a)", "y = Add(a, b)" }
    local relus = report:groups("op")[1]
    assert.same({ "Relu", 2, 180, { memory = 180 } }, { relus.name, relus.nodes, relus.time_ns, relus.bounds })
    assert.equal(90 + 130, report:groups({ "k", "other", "k" }, { 1, 3 })[1].time_ns)
  end)
end)
