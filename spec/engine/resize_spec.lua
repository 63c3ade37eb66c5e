-- What a rewrite needs to spread a model over devices.
local kit = require("spec.engine.kit")

local function rewritten(rewrite, nodes)
  local model = kit.model(kit.engine(), "f32[100]", nodes or { "h = Relu(x)", "y = Tanh(h)" })
  model:rewrite(rewrite)
  return model:estimate()
end

describe("graph:resize", function()
  it("changes one tensor, and leaves its reader's outputs as they are", function()
    local report = rewritten(function(graph) graph:resize(graph:nodes()[1].outputs[1], { 25 }) end)
    assert.same({ 25, 100 }, { report:node(2).inputs[1].shape[1], report:node(2).outputs[1].shape[1] })
    assert.is_false(report:summary().totals.inaccurate)
  end)

  it("refuses another rank", function()
    local function flatten(graph) graph:resize(graph:inputs()[1], { 10, 10 }) end
    assert.error_matches(function() rewritten(flatten) end, "a shape of the tensor's own rank expected")
  end)
end)

describe("a stream", function()
  local function second_aside(graph) graph:set(graph:nodes()[2], { stream = "side" }) end

  it("runs beside the others", function()
    local report = rewritten(second_aside, { "a = Neg(x)", "b = Neg(x)", "y = Add(a, b)" })
    assert.same({ 0, 90 }, { report:node(2).start_ns, report:node(3).start_ns })
    assert.equal(90, report:summary().totals.overlapped_ns)
  end)

  it("waits for its inputs", function() assert.equal(0, rewritten(second_aside):summary().totals.overlapped_ns) end)
end)

describe("a rewrite's parts", function()
  it("run at their own stages, under their own names", function()
    local function named(name, stage) return { name = name, stage = stage, run = function() end } end
    local model = kit.model(kit.engine(), "f32[100]", { "y = Relu(x)" })
    model:rewrite { parts = function() return { named("late", "parallelism"), named("early", "partitioning") } end }
    model:rewrite { stage = "training", run = function() end }
    assert.same({ "early", "(function)", "late" }, model:estimate():summary().rewrites)
  end)
end)
