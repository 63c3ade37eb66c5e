local disk = require("spec.support.disk")
local kit = require("spec.engine.kit")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")

local function net(dialect)
  local graph = kit.body({ x = "f32[2,3]" }, { "a = MatMul(x, w)", "y = Relu(a)" }, { "y" })
  graph.weights = { w = "f32[3,5]" }
  graph.dialect = dialect
  return graph
end

local function rewritten(rewrite, params) return roofline:rewrite(rewrite, net(), params) end

-- A rewrite in the sandbox. Its first line names the two nodes of `net`, and `body` starts on line 2.
local function file(body)
  local source = "return function(graph) local product, relu = table.unpack(graph:nodes())\n%s\nend"
  return { name = "mine.lua", source = source:format(body) }
end

-- `assert.error_matches` would cut the file and the line off the message.
local function refuses(pattern, body, rules)
  rules = rules or roofline
  local ok, message = pcall(rules.rewrite, rules, file(body), net())
  assert.is_false(ok)
  assert.matches(pattern, message)
end

describe("a rewrite", function()
  after_each(kit.tidy)

  it("sees families, roles and inferred tensors in any dialect", function()
    for _, dialect in ipairs { "onnx", "tensorflow" } do
      local seen
      roofline:rewrite(function(graph)
        local node = graph:nodes()[1]
        local result = node.outputs[1]
        seen = { node.family, node.geometry.k, node.operands.weights.name, result.shape, result.consumers[1].type }
      end, net(dialect))
      assert.same({ "product", 3, "w", { 2, 5 }, "Relu" }, seen)
    end
  end)

  it("sees families under a rule set that has none, with roofline's parameters", function()
    local grappler = spec.rules("grappler", { dialect = "tensorflow" })
    local inputs = { "table: resource[]", "keys: i64[8]", "default: f32[]", "x: f32[8]" }
    local graph = kit.body(inputs, { "a = LookupTableFindV2(table, keys, default)", "y = Add(a, x)" }, { "y" })
    local family
    grappler:rewrite(function(edited) family = edited:nodes()[2].family end, graph)
    assert.equal("elementwise", family)
  end)

  it("replaces a node, which keeps its name", function()
    local report = rewritten(file "graph:replace(relu, { op = 'Tanh' })")
    assert.runs({ "MatMul", "Tanh" }, report)
    assert.equal("y", report.nodes[2].name)
  end)

  it("drops a node that has lost its readers", function()
    assert.runs({ "MatMul" }, rewritten(file "graph:redirect(relu.outputs[1], relu.inputs[1])"))
  end)

  it("puts a chain of nodes on an edge", function()
    assert.runs({ "MatMul", "Neg", "Add", "Relu" }, rewritten(file [[
      graph:redirect(product.outputs[1], function(old)
        local negated = graph:add { op = "Neg", inputs = { old } }
        return graph:add({ op = "Add", inputs = { old, negated.outputs[1] } }).outputs[1]
      end)]]))
  end)

  it("has later shapes inferred again when it splits a weight", function()
    local report = rewritten(file "graph:set(product.operands.weights, { shape = { 3, 1 } })")
    assert.gives({ "f32[2,1]" }, report.nodes[2])
    assert.costs({ macs = 2 * 3 * 1, params = 3 }, report.totals)
  end)

  it("adds nodes that run last and keep an earlier tensor alive, although nothing reads them", function()
    local report = rewritten(file [[
      local flipped = graph:add { op = "Transpose", inputs = { product.operands.source } }
      graph:add { op = "MatMul", inputs = { flipped.outputs[1], relu.outputs[1] }, scope = "backward" }]])
    assert.runs({ "MatMul", "Relu", "Transpose", "MatMul" }, report)
    assert.gives({ "f32[3,5]" }, report.nodes[4])
    assert.costs({ macs = 3 * 2 * 5, scope = "backward" }, report.nodes[4])
  end)

  it("adds an op of another domain, which a rule then costs", function()
    local exchange = spec.rules { "roofline", kit.costing("mine:Exchange", function() return { time_ns = 7 } end) }
    local report = exchange:rewrite(file [[
      local result = relu.outputs[1]
      local node = graph:add { op = "Exchange", domain = "mine", inputs = { result }, outputs = { result } }
      graph:set(node, { device = "link" })
      graph:set_outputs(node.outputs)]], net())
    assert.gives({ "f32[2,5]" }, report.nodes[3])
    assert.costs({ time_ns = 7, device = "link" }, report.nodes[3])
  end)

  it("adds inputs, weights and constants, of which only the weights are params", function()
    local report = rewritten(file [[
      local state = graph:add_input { name = "state", dtype = "float32", shape = { 5 } }
      local scale = graph:add_weight { name = "scale", dtype = "float32", shape = { 5 } }
      local one = graph:add_constant { dtype = "float32", shape = {}, value = { 1 } }
      graph:add { op = "Sum", inputs = { state, scale, one } }]])
    assert.costs({ params = 15 + 5 }, report.totals)
  end)

  it("marks a guess, and leaves each note once", function()
    local report = rewritten(file "graph:set(relu, { inaccurate = 'a guess' }) graph:note('Look.') graph:note('Look.')")
    assert.costs({ inaccurate = true, reason = "a guess" }, report.nodes[2])
    assert.same({ "Look." }, report.rewrite_notes)
  end)

  it("edits the body of a loop", function()
    local model = kit.engine():open("spec/fuzz/seeds/text/control.ModelProto.txtpb")
    local owner
    model:rewrite(function(graph)
      for _, node in ipairs(graph:nodes()) do
        if node.owner and node.owner.type == "Loop" and not owner then
          owner = node.owner.name
          graph:add { op = "Identity", name = "added", inputs = node.outputs }
        end
      end
    end)
    local names = table.concat(model:estimate():column("name"), " ")
    assert.truthy(names:find(owner .. "/added", 1, true), names)
  end)

  it("sets a dtype that holds against inference, while the shape still follows the inputs", function()
    local report = rewritten(file [[
      graph:set(product.outputs[1], { dtype = "float16" })
      graph:set(product.operands.weights, { shape = { 3, 1 } })]])
    assert.gives({ "f16[2,1]" }, report.nodes[2])
  end)

  it("tells a tensor's only reader, a view's source and the stages that run", function()
    local graph = kit.body({ x = "f32[2,3]" }, { "a = Identity(x)", "b = Mul(a, a)", "y = Add(b, x)" }, { "y" })
    local function run(edited, _, ctx)
      local view, square, sum = table.unpack(edited:nodes())
      assert.equal(square, view.outputs[1].sole_consumer)
      assert.is_nil(view.inputs[1].sole_consumer)
      assert.is_nil(sum.outputs[1].sole_consumer)
      assert.equal(view.inputs[1], view.viewed)
      local stages = { precision = false, partitioning = false, training = true, parallelism = false, runtime = false }
      assert.same(stages, ctx.stages)
    end
    assert.same({ "(function)" }, roofline:rewrite({ stage = "training", run = run }, graph).rewrites)
  end)

  it("runs by itself where a rule set asks for it and the model has one of its ops", function()
    local folder = kit.folder { ["tanh.lua"] = file("graph:replace(relu, { op = 'Tanh' })").source }
    local function asking_for(op)
      local source = "local rules = require('opcost.rules').new {} rules:options { rewrites = { %s } } return rules"
      local entry = ("{ name = %q, ops = { %q } }"):format(folder .. "/tanh.lua", op)
      return spec.rules { "roofline", { name = "asking", source = source:format(entry) } }
    end
    assert.runs({ "MatMul", "Tanh" }, asking_for("Relu"):graph(net()))
    assert.runs({ "MatMul", "Relu" }, asking_for("Conv"):graph(net()))
  end)

  it("says that it changed nothing", function()
    assert.same({ "The rewrite mine.lua changed nothing." }, rewritten(file "").rewrite_notes)
  end)

  it("runs by stage, and sees the families of what the one before it added", function()
    local model, seen = roofline:model(net()), {}
    for _, stage in ipairs { "own", "parallelism", "precision", "training" } do
      local function run(graph)
        local last = table.remove(graph:nodes())
        seen[#seen + 1] = stage .. " " .. last.geometry.computes
        graph:add { op = "Erf", inputs = last.outputs }
      end
      model:rewrite { stage = stage ~= "own" and stage or nil, run = run }
    end
    model:estimate()
    assert.same({ "precision relu", "training erf", "parallelism erf", "own erf" }, seen)
  end)

  it("runs again after a dim is bound, and no more once it is cleared", function()
    local model, rows = kit.model(kit.engine(), "f32[batch,100]", { "y = Relu(x)" }), {}
    model:rewrite(function(graph) rows[#rows + 1] = graph:inputs()[1].shape[1] end)
    for _, batch in ipairs { 2, 3 } do
      model:bind_dim("batch", batch)
      model:estimate()
    end
    model:clear_rewrites()
    assert.is_nil(model:estimate():summary().rewrites)
    assert.same({ 2, 3 }, rows)
  end)

  it("gets parameters with the types of their defaults", function()
    local seen
    local rewrite = { params = { bits = 8, on = false } }
    function rewrite.run(_, params) seen = { params.bits, params.on } end
    rewritten(rewrite, { bits = "4", on = "true" })
    assert.same({ 4, true }, seen)
    assert.error_matches(function() rewritten(rewrite, { bist = 4 }) end, "'bist' %(did you mean 'bits'")
    assert.error_matches(function() rewritten(rewrite, { bits = "few" }) end, "'bits' must be a number")
  end)

  it("is found by its name on the search path", function()
    local folder, rules = kit.folder {}, spec.rules("roofline")
    assert(require("lfs").mkdir(folder .. "/rewrites"))
    disk.write(folder .. "/rewrites/tanh.lua", file("graph:replace(relu, { op = 'Tanh' })").source)
    rules.engine:add_path(folder)
    assert.runs({ "MatMul", "Tanh" }, rules:rewrite("tanh", net()))
  end)

  it("lowers a product of any dialect, in the example", function()
    for _, dialect in ipairs { "onnx", "tensorflow" } do
      local report = roofline:rewrite("examples/half_products.lua", net(dialect))
      assert.runs({ "Cast", "MatMul", "Cast", "Relu" }, report)
      assert.costs({ param_bytes = 15 * 2 }, report.totals)
    end
  end)

  it("does what the manual's spec says", function()
    local source = disk.read("docs/rewrites.md"):match("```lua\n(.-)```")
    local report = rewritten { name = "narrow.lua", source = source }
    assert.runs({ "Cast", "MatMul", "Relu" }, report)
    assert.costs({ param_bytes = 3 * 5 }, report.totals)
  end)
end)

describe("a faulty rewrite", function()
  it("is refused for a cycle, with the node and the line", function()
    refuses("mine.lua:2: node 'a' now depends on its own output", "graph:set_input(product, 1, relu.outputs[1])")
  end)

  it("is refused for a removed node that is still read", function()
    refuses("mine.lua:2: node 'a' was removed, but node 'y' still reads it", "graph:remove(product)")
  end)

  it("is refused for shapes that no longer fit", function()
    local body = "graph:set(product.operands.weights, { shape = { 4, 5 } })"
    refuses("node 'a' %(MatMul%)", body)
    refuses("mine.lua:2", body)
  end)

  it("is refused for a new node whose inputs do not fit", function()
    local body = "graph:add { op = 'MatMul', name = 'bad', inputs = { relu.outputs[1], relu.outputs[1] } }"
    refuses("mine.lua:2: .*node 'bad' %(MatMul%)", body)
  end)

  it("is refused for a misspelt name", function()
    refuses("mine.lua:2: unknown node field 'famly' %(did you mean 'family'", "return relu.famly")
    refuses("mine.lua:2: unknown graph method 'remvoe' %(did you mean 'remove'", "graph:remvoe(relu)")
    refuses("mine.lua:2: .*'imputs' %(did you mean 'inputs'", "graph:add { op = 'Relu', imputs = {} }")
  end)

  it("cannot write to a node, or reach outside the sandbox", function()
    refuses("mine.lua:2: nodes and tensors are read%-only", "relu.scope = 'x'")
    refuses("mine.lua:2: 'io' is not defined", "io.write('x')")
  end)

  it("is stopped in an endless loop, and leaves the engine usable", function()
    local rules = spec.rules("roofline")
    rules.engine:set_limits { instructions = 1000000 }
    refuses("mine.lua:2: still running", "while true do end", rules)
    assert.runs({ "MatMul", "Relu" }, rules:graph(net()))
  end)

  it("is stopped when it adds nodes without end", function()
    local rules = spec.rules("roofline")
    rules.engine:set_limits { instructions = 0, memory_bytes = 8 << 20 }
    local endless = file "while true do graph:add { op = 'Relu', inputs = relu.outputs } end"
    assert.error_matches(function() rules:rewrite(endless, net()) end, "memory")
  end)

  it("cannot use its graph after it has ended", function()
    local kept
    rewritten(function(graph) kept = graph end)
    assert.error_matches(function() kept:nodes() end, "only while their rewrite runs")
  end)
end)

describe("assert.runs", function()
  it("shows both lists of ops", function()
    local report = roofline:graph(net())
    assert.error_matches(function() assert.runs({ "Relu" }, report) end, "expected Relu, got MatMul Relu")
  end)
end)
