local kit = require("spec.engine.kit")
local opcost = require("opcost")

local function relu(node, more)
  local graph = { inputs = { { name = "x", dtype = "float32", shape = { 100 } } }, outputs = { "y" } }
  graph.nodes = { { op = "Relu", inputs = { "x" }, outputs = { "y" } } }
  for key, value in pairs(node or {}) do graph.nodes[1][key] = value end
  for key, value in pairs(more or {}) do graph[key] = value end
  return graph
end

local function refuses(words, graph)
  assert.error_matches(function() kit.engine():graph(graph) end, words, nil, true)
end

describe("a graph table", function()
  it("may be of any dialect", function()
    for _, dialect in ipairs(opcost.dialects) do
      assert.equal(dialect, kit.engine():graph(relu({}, { dialect = dialect })):graph().dialect)
    end
  end)

  it("gives a node its scope and its device", function()
    local node = kit.engine():graph(relu { scope = "net.act", device = "gpu:1" }):estimate():node(1)
    assert.same({ "net.act", "gpu:1" }, { node.scope, node.device })
  end)

  it("may not have a misspelt key or dialect", function()
    refuses("unknown node field 'atrs' (did you mean 'attrs'?)", relu { atrs = {} })
    refuses("unknown graph field 'wieghts' (did you mean 'weights'?)", relu({}, { wieghts = {} }))
    refuses("unknown reference field 'prot' (did you mean 'port'?)", relu { inputs = { { node = "a", prot = 1 } } })
    refuses("unknown dialect 'onxx' (did you mean 'onnx'?)", relu({}, { dialect = "onxx" }))
    refuses("'shpae' (did you mean 'shape'?)", relu({}, { inputs = { { name = "x", dtype = "float32", shpae = {} } } }))
  end)

  it("is refused for the first misspelt key by name", function()
    local node, tensor = {}, { name = "x", dtype = "float32" }
    for i = 10, 99 do node["key" .. i], tensor["key" .. i] = true, true end
    refuses("'key10'", relu(node))
    refuses("'key10'", relu({}, { inputs = { tensor } }))
  end)
end)

describe("model:graph", function()
  local FILES = {
    "examples/bert_base.onnx",
    "spec/fuzz/seeds/text/control.ModelProto.txtpb",
    "spec/fuzz/seeds/text/loop.GraphDef.txtpb",
    "spec/fuzz/seeds/text/call.SavedModel.txtpb",
    "spec/fuzz/seeds/mlir/functions.mlir",
    "spec/fuzz/seeds/mlir/executor.mlir",
    "spec/fuzz/seeds/mlir/stablehlo.mlir",
  }

  for _, file in ipairs(FILES) do
    it("gives a table with the same report as " .. file, function()
      local engine = kit.engine()
      local model = engine:open(file)
      assert.equal(model:estimate():json(), engine:graph(model:graph()):estimate():json())
    end)

    it("gives the graph that a rewrite makes of " .. file, function()
      local engine = kit.engine()
      local model = engine:open(file)
      local before = kit.totals(model)
      model:rewrite(function(graph)
        for _, node in ipairs(graph:nodes()) do graph:set(node, { device = "second" }) end
      end)
      local rebuilt = engine:graph(model:graph()):estimate()
      assert.same(kit.totals(model), rebuilt:summary().totals)
      assert.equal(before.time_ns, rebuilt:summary().totals.time_ns)
      assert.equal("second", rebuilt:node(1).device)
    end)
  end

  it("keeps symbolic dims", function()
    local model = kit.model(kit.engine(), "f32[batch,100]", { "y = Relu(x)" })
    model:bind_dim("batch", 4)
    assert.same({ "batch", 100 }, model:graph().inputs[1].shape)
  end)

  it("refuses op records", function()
    local model = kit.engine():open("spec/fuzz/seeds/records/lines.jsonl")
    assert.error_matches(function() model:graph() end, "op records are no graph")
  end)
end)
