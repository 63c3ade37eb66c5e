local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local attr = samples.attr

local function graph(more) return files.encode("GraphDef", samples.graph_def(more)) end
local function summary(bytes, options) return files.read(bytes, options):estimate():summary() end

describe("a fetch", function()
  it("must name an output that its op has", function()
    local model = files.read('node { name: "x" op: "Placeholder" } node { name: "y" op: "Relu" input: "x" }')
    model:fetch("y:1")
    assert.error_matches(function() model:estimate() end, "node 'y' has no output 1")
  end)
end)

describe("A GraphDef", function()
  it("may list a node before its data and control inputs", function()
    assert.same({ "x", "a", "gate", "b" }, files.names(graph [[node { name: "b" op: "Relu" input: ["^gate", "a:0"] }
      node { name: "a" op: "Relu" input: "x" } node { name: "gate" op: "NoOp" }]]))
  end)

  it("takes a Placeholder's scalar shape as unknown up to version 21", function()
    local function shape(version)
      local text = ("%s versions { producer: %d }"):format(samples.placeholder("x", {}), version)
      return files.read(text):info().inputs[1].shape
    end
    assert.same({}, shape(22))
    assert.not_same({}, shape(21))
  end)

  it("tells the signed two-bit type from the unsigned one", function()
    for given, dtype in pairs { DT_INT2 = "int2", DT_UINT2 = "uint2" } do
      local text = ('node { name: "x" op: "Placeholder" %s }'):format(attr("dtype", "type: " .. given))
      assert.equal(dtype, files.read(text):info().inputs[1].dtype)
    end
  end)

  it("takes the shape of an op with no rule from _output_shapes", function()
    local shapes = attr("_output_shapes", "list { shape { dim { size: 7 } } }")
    local records = files.records(graph(('node { name: "n" op: "Mystery" input: "x" %s }'):format(shapes)))
    assert.same({ 7 }, records.n.outputs[1].shape)
  end)

  it("gives a PlaceholderWithDefault its default until it is bound", function()
    local model = files.read(graph(('node { name: "p" op: "PlaceholderWithDefault" input: "x" %s %s }'):format(
      attr("dtype", "type: DT_FLOAT"), attr("shape", "shape { " .. samples.shape { -1, 3 } .. " }"))))
    assert.same({ 2, 3 }, files.records(model).p.outputs[1].shape)
    model:set_input("p", { 9, 3 })
    assert.same({ 9, 3 }, files.records(model).p.outputs[1].shape)
  end)

  it("may have a cycle through NextIteration and Merge", function()
    assert.equal(3, #files.names(graph [[node { name: "m" op: "Merge" input: ["x", "again"] }
      node { name: "again" op: "NextIteration" input: "m" }]]))
  end)

  for text, expected in pairs {
    ["i: -3"] = -3, ["f: 0.5"] = 0.5, ["b: false"] = false, ['s: "SAME"'] = "SAME", ["type: DT_HALF_REF"] = "float16",
    ["list { i: [1, 2] }"] = { 1, 2 }, ["list { type: [DT_INT32] }"] = { "int32" }, ["list {}"] = {},
    ['func { name: "elsewhere" }'] = "elsewhere",
  } do
    it("gives rules the attribute " .. text, function()
      local bytes = graph(('node { name: "n" op: "Probe" %s }'):format(attr("a", text)))
      assert.same(expected, files.probe(bytes, function(op) return op.attrs.a end))
    end)
  end

  it("keeps from rules the attributes that only name or place a node", function()
    local bytes = graph(('node { name: "n" op: "Probe" %s %s }'):format(
      attr("shared_name", 's: "v"'), attr("k", "i: 1")))
    assert.same({ k = 1 }, files.records(bytes).n.attrs)
  end)

  for message, nodes in pairs {
    ["node 'n': nothing makes its input 'ghost:1'"] = 'node { name: "n" op: "Relu" input: "ghost:1" }',
    ["two nodes are called 'x'"] = 'node { name: "x" op: "NoOp" }',
    ["node 'n' has no op"] = 'node { name: "n" }',
  } do
    it("is refused with: " .. message, function() assert.matches(message, files.refusal(graph(nodes)), 1, true) end)
  end
end)

describe("A TensorFlow function", function()
  local function library(body, result, signature)
    return ([[library { function { signature { name: "F" input_arg { name: "in" type: DT_FLOAT }
      output_arg { name: "out" type: DT_FLOAT } %s } %s ret { key: "out" value: "%s" } } }]]):format(
      signature or "", body, result)
  end
  local function direct(name, more) return ('node { name: "%s" op: "F" input: "x" %s }'):format(name, more or "") end
  local RELU = library('node_def { name: "r" op: "Relu" input: "in" }', "r:activations:0")

  it("is entered where an op has its name", function()
    assert.same({ "x", "call/r", "call" }, files.names(graph(direct("call") .. RELU)))
  end)

  it("is entered where an attribute names it", function()
    local call = ('node { name: "call" op: "PartitionedCall" input: "x" %s %s }'):format(
      attr("f", 'func { name: "F" }'), attr("Tout", "list { type: DT_FLOAT }"))
    assert.same({ "x", "call/r", "call" }, files.names(graph(call .. RELU)))
  end)

  it("finds an output by its name", function()
    local body = 'node_def { name: "m" op: "Merge" input: "in" }'
    local records = files.records(graph(direct("call") .. library(body, "m:value_index:0")))
    assert.equal("int32", records.call.outputs[1].dtype)
  end)

  it("takes a placeholder attribute from each call, else from its default", function()
    local cast = library(('node_def { name: "c" op: "Cast" input: "in" %s }'):format(attr("DstT", 'placeholder: "To"')),
      "c:y:0", 'attr { name: "To" default_value { type: DT_INT8 } }')
    local records = files.records(graph(direct("a", attr("To", "type: DT_HALF")) .. direct("b") .. cast))
    assert.same({ "float16", "int8" }, { records["a/c"].outputs[1].dtype, records["b/c"].outputs[1].dtype })
  end)

  it("runs its control results", function()
    local body = 'node_def { name: "effect" op: "Relu" input: "in" } control_ret { key: "e" value: "effect" }'
    assert.is_table(files.records(graph(direct("call") .. library(body, "in")))["call/effect"])
  end)

  it("is entered once where it calls itself, and the inner call is marked", function()
    local bytes = graph(direct("call") .. library('node_def { name: "inner" op: "F" input: "in" }', "inner:out:0"))
    assert.same({ { op = "F", nodes = 1 } }, summary(bytes).unruled_ops)
  end)

  local BROKEN = library('node_def { name: "r" op: "Relu" input: "ghost" }', "r:activations:0")

  it("may be broken if nothing uses it", function() assert.same({ "x" }, files.names(graph(BROKEN))) end)

  it("is named in an error within it", function()
    assert.matches("m: function 'F': node 'r': nothing makes its input 'ghost'",
      files.refusal(graph(direct("c") .. BROKEN)))
  end)
end)

describe("A SavedModel", function()
  local function saved(...)
    local text = "saved_model_schema_version: 1"
    for _, meta_graph in ipairs { ... } do text = ("%s meta_graphs { %s }"):format(text, meta_graph) end
    return files.encode("SavedModel", text)
  end
  local function serving(more) return saved(samples.meta_graph('"serve"', more)) end
  local DEFAULT, OTHER = samples.signature("serving_default", "a"), samples.signature("other", "b")

  it("runs serving_default", function() assert.same({ "x", "a" }, files.names(serving(OTHER .. DEFAULT))) end)

  it("runs the signature that is asked for", function()
    assert.same({ "x", "b" }, files.names(files.read(serving(OTHER .. DEFAULT), { signature = "other" })))
  end)

  it("runs its only signature, whatever TensorFlow added", function()
    assert.same({ "x", "b" }, files.names(serving(samples.signature("__saved_model_init_op", "a") .. OTHER)))
  end)

  it("runs its train_op where it has no signature", function()
    assert.same({ "x", "b" },
      files.names(serving 'collection_def { key: "train_op" value { node_list { value: "b" } } }'))
  end)

  it("knows inputs and outputs by the signature's names", function()
    local model = files.read(serving(DEFAULT))
    model:set_input("features", { 5, 3 })
    assert.same({ { name = "score", dtype = "float32", shape = { 5, 3 } } }, model:estimate():summary().outputs)
  end)

  it("names the parts of a sparse output", function()
    local outputs = summary(serving [[signature_def { key: "s" value { outputs { key: "y" value {
      coo_sparse { indices_tensor_name: "a:0" values_tensor_name: "b:0" } } } } }]]).outputs
    assert.same({ "y/indices", "y/values" }, { outputs[1].name, outputs[2].name })
  end)

  it("lists its signatures where none is the default", function()
    local model = files.read(serving(OTHER .. samples.signature("more", "a")))
    assert.error_matches(function() model:estimate() end, "choose one with %-%-signature: other, more")
  end)

  it("needs no signature where a tensor is fetched", function()
    local model = files.read(serving(OTHER .. samples.signature("more", "a")))
    model:fetch("b")
    assert.same({ "x", "b" }, files.names(model))
  end)

  it("lists its signatures where one is misspelt", function()
    assert.matches("no signature 'othr'; it has other", files.refusal(serving(OTHER), { signature = "othr" }))
  end)

  describe("with several graphs", function()
    local bytes = saved(samples.meta_graph('"serve", "gpu"', OTHER), samples.meta_graph('"serve"', DEFAULT))

    it("uses the one tagged serve", function() assert.same({ "x", "a" }, files.names(bytes)) end)

    it("uses the one with the tags given, in any order", function()
      assert.same({ "x", "b" }, files.names(files.read(bytes, { tags = { "gpu", "serve" } })))
    end)

    it("lists the tags where none match", function()
      assert.matches("no graph has the tags {gpu}; choose with --tag from {serve, gpu}, {serve}",
        files.refusal(bytes, { tags = { "gpu" } }), 1, true)
    end)
  end)
end)

describe("An OpPerformanceList", function()
  local function list(...)
    local text = ""
    for _, entry in ipairs { ... } do text = ("%s op_performance { %s }"):format(text, entry) end
    return files.encode("OpPerformanceList", text)
  end

  it("names an entry by its node, else by its op and position", function()
    assert.same({ "n", "B_1" }, files.names(list('op { op: "A" } node: "n"', 'op { op: "B" }')))
  end)

  it("times each entry on its own device", function()
    local bytes = list [[op { op: "Relu" inputs { dtype: DT_FLOAT shape { dim { size: 6400 } } } device {
      type: "GPU" frequency: 1000 num_cores: 5 environment { key: "architecture" value: "7" } } }]]
    assert.equal(6400 // (5 * 64 * 2), files.engine("grappler"):read(bytes):estimate():node(1).compute_ns)
  end)

  it("keeps a value only if it is a vector of integers", function()
    local inputs = files.records(list [[op { op: "Probe"
      inputs { dtype: DT_INT32 value { dtype: DT_INT64 tensor_shape { dim { size: 2 } } int64_val: 4 } }
      inputs { dtype: DT_INT32 value { dtype: DT_INT32 int_val: 4 } } }]])[1].inputs
    assert.same({ { 4, 4 } }, { inputs[1].value, inputs[2].value })
  end)
end)
