local kit = require("spec.engine.kit")

-- At ten operations and ten bytes a nanosecond, a Relu of 100 floats takes 10 + 80.
local RELU_NS = 90

local function chain(engine) return kit.model(engine or kit.engine(), "f32[100]", { "a = Relu(x)", "y = Relu(a)" }) end

local function tensor(name, ...) return { name = name, dtype = "float32", shape = { ... } } end

local function named_chain(options)
  local graph = {
    inputs = { tensor("x", 100) },
    nodes = {
      { op = "Relu", name = "first", inputs = { "x" }, outputs = { tensor("a", 100) }, scope = "stem", device = "gpu" },
      { op = "Relu", name = "second", inputs = { "a" }, outputs = { tensor("y", 100) } },
    },
    outputs = { "y" },
  }
  for key, value in pairs(options or {}) do graph[key] = value end
  return kit.engine():graph(graph)
end

local doubling = { op = "Concat", inputs = { "x", "x" }, attrs = { axis = 0 } }

describe("an edit", function()
  it("replaces a node, which keeps its scope and its device", function()
    local model = named_chain()
    model:replace_node("first", { op = "Neg", inputs = { "x" } })
    local node = model:estimate():node(1)
    assert.same({ "first", "Neg", "stem", "gpu" }, { node.name, node.op, node.scope, node.device })
  end)

  it("inserts a node that takes over the model's output, under the output's name", function()
    local model = named_chain()
    model:insert_node(nil, { op = "Cast", inputs = { "y" }, attrs = { to = 10 }, takes_over = true })
    assert.same({ { name = "y", dtype = "float16", shape = { 100 } } }, model:estimate():summary().outputs)
  end)

  it("adds a weight for a new node to read", function()
    local model = named_chain()
    model:add_weight(tensor("w", 100, 7))
    model:replace_node("second", { op = "MatMul", inputs = { "a", "w" } })
    assert.same({ 700, 700 }, { kit.totals(model).macs, kit.totals(model).params })
  end)

  it("shows in the model's graph table", function()
    local model = named_chain()
    model:remove_node("first")
    local nodes = model:graph().nodes
    assert.same({ 1, "x" }, { #nodes, nodes[1].inputs[1] })
  end)

  it("shows in the graph table before any estimate, and after a later insertion", function()
    local model = named_chain()
    model:replace_node("first", { op = "Neg", inputs = { "x" } })
    assert.equal("Neg", model:copy():graph().nodes[1].op)
    model:insert_node(nil, { op = "Exp", inputs = { "y" }, takes_over = true })
    assert.same({ "Neg", "Relu", "Exp" }, model:estimate():column("op"))
  end)

  it("reads a weight, and not the op of the same name", function()
    local model = named_chain { weights = { tensor("first", 7) } }
    model:replace_node("second", { op = "Neg", inputs = { "first" }, outputs = { tensor("y", 7) } })
    assert.same({ 7 }, model:estimate():node(1).inputs[1].shape)
  end)

  it("keeps a shape that was given for a tensor that has moved", function()
    local model = kit.model(kit.engine(), "f32[100]", { "a = Relu(x)", "b = Mine(a)", "y = Relu(b)" })
    model:set_input("b", { 50 })
    model:remove_node(model:graph().nodes[1].name)
    assert.same({ 50 }, model:estimate():node(2).outputs[1].shape)
  end)

  it("drops a replaced branch's weights", function()
    local function branch() return { weights = { tensor("w", 100) }, nodes = {}, outputs = { "w" } } end
    local model = kit.engine():graph {
      inputs = { tensor("x", 100), { name = "flag", dtype = "bool", shape = {} } },
      nodes = {
        { op = "If", name = "if", inputs = { "flag" }, outputs = { "y" },
          attrs = { then_branch = branch(), else_branch = branch() } },
      },
    }
    assert.equal(200, kit.totals(model).params)
    model:replace_node("if", { op = "Relu", inputs = { "x" } })
    assert.same({ 0, RELU_NS }, { kit.totals(model).params, kit.totals(model).time_ns })
  end)

  it("takes the model's dialect, and reads and keeps TensorFlow's numbered outputs and control inputs", function()
    local model = kit.engine():graph {
      dialect = "tensorflow",
      inputs = { tensor("x", 100) },
      nodes = {
        { op = "Relu", name = "side", inputs = { "x" }, numbered = true },
        { op = "Relu", name = "first", inputs = { "x" }, numbered = true },
        { op = "Relu", name = "second", inputs = { "first:0" }, numbered = true, after = { "side" } },
      },
      outputs = { "second:0" },
    }
    model:replace_node("second", { op = "AddV2", inputs = { "first:0", "first" } })
    assert.same({ "Relu", "Relu", "AddV2" }, model:estimate():column("op"))
    assert.is_false(kit.totals(model).inaccurate)
  end)

  it("that changes a shape stops later declarations from filling in unknown dims", function()
    local rules = kit.new_rules {}
    rules:shape("Vague", function() return { dtype = "float32", shape = { -1 } } end)
    local model = kit.engine(rules):graph {
      inputs = { tensor("x", 100) },
      nodes = {
        { op = "Relu", name = "first", inputs = { "x" }, outputs = { tensor("a", 100) } },
        { op = "Vague", inputs = { "a" }, outputs = { tensor("y", 100) } },
      },
    }
    model:replace_node("first", { op = "Neg", inputs = { "x" } })
    assert.equal(400, model:estimate():node(2).output_bytes)
    model:replace_node("first", doubling)
    assert.equal(4, model:estimate():node(2).output_bytes)
  end)

  it("may not change a type where the file's are final", function()
    local model = named_chain { typed = true }
    assert.error_matches(function()
      model:replace_node("first", { op = "Neg", inputs = { "x" }, outputs = { tensor("a", 200) } })
    end, "types are final, and its readers take float32%[100%]")
    model:replace_node("first", doubling)
    assert.error_matches(function() model:estimate() end, "'first' gives float32%[200%], but the file's types")
  end)

  it("is refused with a misspelt key, a body, a missing output, or on op records", function()
    local model = named_chain()
    local function refuses(node, pattern)
      assert.error_matches(function() model:replace_node("first", node) end, pattern)
    end
    refuses({ op = "Neg", input = { "x" } }, "did you mean 'inputs'")
    refuses({ op = "If", attrs = { then_branch = { nodes = {} } } }, "an edit cannot add a body")
    refuses({ op = "Neg", inputs = { "x" }, outputs = { "" } }, "needs an output 0, which 'second' reads")
    refuses({ op = "Neg", name = "second", inputs = { "x" } }, "two nodes are called 'second'")
    assert.equal(2 * RELU_NS, kit.totals(model).time_ns)
    local records = kit.engine():ops { { op = "Relu", name = "one", inputs = {}, outputs = {} } }
    assert.error_matches(function() records:remove_node("one") end, "op records are no graph to edit")
  end)
end)

describe("a model", function()
  local function counting()
    local rule, calls = kit.counted(function(op) return { ops = op.inputs[1].elements } end)
    return kit.engine(kit.costing("Relu", rule)), calls
  end

  it("asks no rule again about the ops that an edit leaves as they were, and nor does its copy", function()
    local engine, calls = counting()
    local model = chain(engine)
    model:estimate()
    local copy = model:copy()
    copy:insert_node(nil, { op = "Neg", inputs = { "y" }, takes_over = true })
    assert.same({ 3 * RELU_NS, 1 }, { kit.totals(copy).time_ns, calls.n })
  end)

  -- A result that read `ctx.func` is not cached, so this rule runs in every pass over the whole graph.
  local function counting_passes()
    local rules = kit.new_rules {}
    local shape, calls = kit.counted(function(op, ctx) return ctx.func and op.inputs[1]:copy() end)
    rules:shape("Mine", shape)
    rules:shape("Peeking", function(op) return op:producer(1).inputs[1]:copy() end)
    local model = kit.model(kit.engine(rules), "f32[100]", { "a = Mine(x)", "y = Relu(a)" })
    model:estimate()
    return model, model:graph().nodes[2].name, calls
  end

  it("infers only a replacement that keeps the edges and the outputs, and so does its copy", function()
    local model, last, calls = counting_passes()
    local copy = model:copy()
    model:replace_node(last, { op = "Neg", inputs = { "a" } })
    copy:replace_node(last, { op = "Exp", inputs = { "a" } })
    assert.same({ "Neg", "Exp", 1 }, { model:estimate():node(2).op, copy:estimate():node(2).op, calls.n })
  end)

  it("infers only the nodes that a replacement's new output reaches", function()
    local model, last, calls = counting_passes()
    model:insert_node(nil, { op = "Neg", inputs = { "y" }, takes_over = true })
    model:estimate()
    model:replace_node(last, { op = "Cast", inputs = { "a" }, attrs = { to = 10 } })
    assert.same({ 200, 2 }, { model:estimate():node(3).output_bytes, calls.n })
  end)

  it("infers the whole graph for a replacement with other inputs", function()
    local model, last, calls = counting_passes()
    model:replace_node(last, { op = "Add", inputs = { "a", "x" } })
    assert.same({ 800, 2 }, { model:estimate():node(2).read_bytes, calls.n })
  end)

  it("follows a new shape through more nodes than a patch takes", function()
    local nodes = { "t0 = Relu(x)" }
    for i = 1, 100 do nodes[i + 1] = ("%s = Relu(t%d)"):format(i == 100 and "y" or "t" .. i, i - 1) end
    local model = kit.model(kit.engine(), "f32[100]", nodes)
    local first = model:estimate():node(1).name
    model:replace_node(first, { op = "Cast", inputs = { "x" }, attrs = { to = 10 } })
    assert.equal(200, model:estimate():node(101).output_bytes)
  end)

  it("shows a replacement's shape rule its producer", function()
    local model, last = counting_passes()
    model:replace_node(last, { op = "Peeking", inputs = { "a" } })
    assert.same({ 100 }, model:estimate():node(2).outputs[1].shape)
  end)

  it("can be edited again after a replacement's cost rule has failed", function()
    local model = chain(kit.engine(kit.costing("Neg", function() error("no good") end)))
    local last = model:graph().nodes[2].name
    model:estimate()
    model:replace_node(last, { op = "Neg", inputs = { "a" } })
    assert.error_matches(function() model:estimate() end, "no good")
    model:replace_node(last, { op = "Relu", inputs = { "a" } })
    assert.equal(2 * RELU_NS, kit.totals(model).time_ns)
  end)

  it("asks no rule again about a size that it has seen", function()
    local engine, calls = counting()
    local model = chain(engine)
    for _, size in ipairs { 100, 200, 100, 200 } do
      model:set_input("x", { size })
      assert.equal(2 * RELU_NS * size // 100, kit.totals(model).time_ns)
    end
    assert.equal(2, calls.n)
  end)

  it("has a copy with its rewrites, which stay when the original's go", function()
    local model = chain()
    model:rewrite("precision", { mode = "float16" })
    local copy = model:copy()
    model:clear_rewrites()
    assert.same({ "precision" }, copy:estimate():summary().rewrites)
    assert.is_nil(model:estimate():summary().rewrites)
  end)
end)
