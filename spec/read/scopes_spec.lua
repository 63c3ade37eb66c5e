local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local function scope_of(bytes) return files.probe(bytes, function(op) return op.scope or false end) end
local function device_of(bytes) return files.probe(bytes, function(op) return op.device or false end) end

local function onnx(name, more)
  local node = ('node { name: "%s" op_type: "Probe" input: "x" output: "y" %s }'):format(name, more or "")
  return samples.onnx(node .. ' output { name: "y" }')
end

local function metadata(key, value) return ('metadata_props { key: "%s" value: "%s" }'):format(key, value) end
local function name_scopes(list) return metadata("pkg.torch.onnx.name_scopes", list) end

describe("An ONNX node's scope", function()
  for name, scope in pairs {
    ["/encoder/layer.0/attention/MatMul"] = "encoder.layer.0.attention",
    ["/layer1/layer1.0/downsample/downsample.1/Conv"] = "layer1.0.downsample.1",
    ["/blocks.0/blocks.0.12/Gemm"] = "blocks.0.12",
    ["/fc/fc1/Gemm"] = "fc.fc1",
    ["//a//b/Relu"] = "a.b",
    ["model/dense/MatMul"] = "model/dense",
    ["/Relu"] = false,
    ["relu"] = false,
  } do
    it(("is %s for the name %s"):format(scope or "none", name), function()
      assert.equal(scope, scope_of(onnx(name)))
    end)
  end

  it("is the innermost module in PyTorch's metadata, whatever the name", function()
    local text = onnx("/a/b", metadata("namespace", "c") .. name_scopes("['', 'blocks.0', 'blocks.0.1', 'linear']"))
    assert.equal("blocks.0.1", scope_of(text))
    assert.equal("blocks.0.1", scope_of(files.encode("ModelProto", text)))
  end)

  it("is none for an op of the outermost module", function()
    assert.is_false(scope_of(onnx("/a/b", name_scopes("['', 'add']"))))
  end)

  it("is none for an op on sizes that PyTorch gives a placeholder", function()
    assert.is_false(scope_of(onnx("n", name_scopes("['_empty_nn_module_stack_from_metadata_hook', 'sym_size_int']"))))
  end)

  it("comes from the name if the metadata is no list", function()
    assert.equal("a", scope_of(onnx("/a/b", name_scopes("['unclosed"))))
  end)

  it("is found behind a stack trace that is longer than any name may be", function()
    local text = onnx("n", metadata("pkg.torch.onnx.stack_trace", ("x"):rep(50000)) .. name_scopes("['', 'a', 'n']"))
    assert.equal("a", scope_of(text))
    assert.equal("a", scope_of(files.encode("ModelProto", text)))
  end)
end)

describe("The modules of an ONNX model", function()
  local function modules_of(more) return files.read(onnx("n", more)):estimate():modules() end
  local SCOPES = name_scopes("['', 'blocks.0', 'blocks.0.1', 'linear']")

  it("have the classes that PyTorch's metadata gives", function()
    local classes = "['__main__.Net', 'torch.nn.Sequential', 'torch.nn.modules.linear.Linear', 'aten.linear.default']"
    assert.same({ [""] = "Net", ["blocks.0"] = "Sequential", ["blocks.0.1"] = "Linear" },
      modules_of(metadata("pkg.torch.onnx.class_hierarchy", classes) .. SCOPES))
  end)

  it("are none where the metadata gives no classes", function()
    assert.same({}, modules_of(SCOPES))
  end)
end)

describe("A TensorFlow node", function()
  local PLACED = 'name: "tower/dense/op" op: "Probe" input: "x" device: "/job:worker/device:GPU:1"'

  it("has its name scope and its device", function()
    local graph = samples.graph_def(("node { %s }"):format(PLACED))
    assert.equal("tower/dense", scope_of(graph))
    assert.equal("/job:worker/device:GPU:1", device_of(graph))
  end)

  it("has them in a function too", function()
    local graph = samples.graph_def(([[node { name: "call" op: "f" input: "x" }
      library { function {
        signature { name: "f" input_arg { name: "x" type: DT_FLOAT } output_arg { name: "y" type: DT_FLOAT } }
        node_def { %s } ret { key: "y" value: "tower/dense/op:output:0" } } }]]):format(PLACED))
    assert.equal("tower/dense", scope_of(graph))
    assert.equal("/job:worker/device:GPU:1", device_of(graph))
  end)

  it("has neither at the top level with an empty device", function()
    local graph = samples.graph_def('node { name: "op" op: "Probe" input: "x" device: "" }')
    assert.is_false(scope_of(graph))
    assert.is_false(device_of(graph))
  end)

  it("has the device of its attribute in MLIR", function()
    local function placed(device)
      return (samples.MLIR:gsub('"tf.Relu"%(%%x%)', ('"tf.Probe"(%%%%x) {device = "%s"}'):format(device)))
    end
    assert.equal("/device:CPU:0", device_of(placed("/device:CPU:0")))
    assert.is_false(device_of(placed("")))
  end)
end)

describe("An op record's scope", function()
  it("comes from its name", function()
    assert.equal("a/b", scope_of((samples.RECORD:gsub('"Relu"', '"Probe", "name": "a/b/c"'))))
  end)
end)
