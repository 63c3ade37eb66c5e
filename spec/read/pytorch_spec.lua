local exports = require("spec.read.support.exports")
local files = require("spec.read.support.files")

local function summary(bytes, options) return files.read(bytes, options):estimate():summary() end

local function seen(program, look) return files.probe(exports.archive(program), look) end

local function attrs_of(program)
  return seen(program, function(op)
    local attrs = {}
    for name, value in pairs(op.attrs) do attrs[name] = value end
    return attrs
  end)
end

describe("A .pt2 archive", function()
  local JSON = exports.json(exports.probe { 2, 3 })

  it("has its graph where torch 2.8 and later put it", function()
    local model = files.read(exports.archive(JSON))
    assert.equal("pt2", model:info().format)
    assert.same({ 2, 3 }, model:estimate():summary().outputs[1].shape)
  end)

  it("has its graph where torch 2.6 and 2.7 put it", function()
    local bytes = exports.zip { { "serialized_exported_program.json", JSON }, { "serialized_state_dict.pt", ".pkl" } }
    assert.same({ 2, 3 }, summary(bytes).outputs[1].shape)
  end)

  it("may have several programs, of which the signature chooses one", function()
    local step = exports.json(exports.probe { 1, 3 })
    local bytes = exports.zip { { "a/models/prefill.json", JSON }, { "a/models/step.json", step } }
    assert.same({ 1, 3 }, summary(bytes, { signature = "step" }).outputs[1].shape)
    assert.matches("with --signature: 'prefill', 'step'", files.refusal(bytes), 1, true)
  end)

  it("is read although its weights are damaged, since they are never touched", function()
    local bytes = exports.zip { { "a/data/weights/weight_0", "abcd" }, { "a/models/model.json", JSON } }
    assert.same({ 2, 3 }, summary((bytes:gsub("abcd", "ABCD"))).outputs[1].shape)
  end)

  it("may have its graph past 4 GiB of weights", function()
    local path = os.tmpname()
    finally(function() os.remove(path) end)
    local OFFSET = 5 << 30
    local file = assert(io.open(path, "wb"))
    file:write("PK\3\4"):seek("set", OFFSET) -- the hole takes no room on the disk
    file:write(exports.zip({ { "a/models/model.json", JSON } }, OFFSET)):close()
    assert.same({ 2, 3 }, files.open(path):estimate():summary().outputs[1].shape)
  end)

  it("is refused wherever it is cut", function()
    local bytes = exports.zip { { "a/models/model.json", JSON } }
    for size = 60, #bytes - 42 do assert.matches("truncated or damaged", files.refusal(bytes:sub(1, size))) end
  end)

  it("is refused if its graph is damaged", function()
    local bytes = exports.archive(JSON):gsub("Probe", "Prone")
    assert.matches("net/models/model.json: it is damaged", files.refusal(bytes))
  end)

  it("is refused if it holds only compiled code", function()
    assert.matches("an AOTInductor package", files.refusal(exports.zip { { "a/data/aotinductor/model/a.so", "" } }))
  end)

  it("is refused if its schema has another major version", function()
    local program = exports.probe { 2 }
    program.schema = 7
    assert.matches("export it again with torch 2.6 or later", files.refusal(exports.archive(program)))
    program.schema = 9
    assert.matches("version 9, and opcost reads 8", files.refusal(exports.archive(program)))
  end)

  it("says where its JSON is wrong", function()
    assert.matches("model.json: not valid JSON at byte 7", files.refusal(exports.archive('{"a": ]')))
    assert.matches("node 'y': 'sizes' must be a list", files.refusal(exports.archive(
      (JSON:gsub('("y":%s*%b{})', function(y) return (y:gsub("sizes", "size")) end)))))
  end)

  it("names a tensor that no node makes", function()
    local program = exports.probe({ 2 }, { "other", "y" })
    assert.matches("node 'y': no earlier node makes its input 'y'", files.refusal(exports.archive(program)))
  end)

  it("is refused past the limits on size, nesting and rank", function()
    local large = exports.zip { { "a/models/model.json", "{}", size = (256 << 20) + 1 } }
    assert.matches("unpacks past the limit of 256 MiB", files.refusal(large))
    assert.matches("JSON nests past the limit of 128", files.refusal(exports.archive(("["):rep(129))))
    local sizes = {}
    for i = 1, 65 do sizes[i] = 1 end
    assert.matches("rank 65 is past the limit of 64", files.refusal(exports.archive(exports.probe(sizes))))
  end)
end)

describe("An ATen node", function()
  it("has its target's namespace as its domain, and its overload as an attribute", function()
    local function target(name)
      local program = exports.probe { 2 }
      program.nodes[1][1] = name
      return files.records(exports.archive(program))[1]
    end
    local add, custom = target("aten.add_.Tensor"), target("demo.gate.default")
    assert.same({ "aten", "add_", "Tensor" }, { add.dialect, add.op, add.attrs._overload })
    assert.same({ "demo", "gate" }, { custom.domain, custom.op, custom.attrs._overload })
  end)

  it("has its tensors as inputs, and their positions by name", function()
    local indices = { as_optional_tensors = { { as_none = true }, exports.tensor("x") } }
    local program = exports.probe({ 2 }, { "bias", { as_none = true } }, { "indices", indices })
    assert.same({ _inputs = { self = 1, indices = { 2, 3 } } }, attrs_of(program))
    assert.same({ false, true, false }, seen(program, function(op)
      return { op.inputs[1].absent, op.inputs[2].absent, op.inputs[3].absent }
    end))
  end)

  for tag, case in pairs {
    as_int = { math.maxinteger, math.maxinteger },
    as_ints = { { 1, -1 }, { 1, -1 } },
    as_float = { "-Infinity", -math.huge },
    as_floats = { { 0.5, "Infinity" }, { 0.5, math.huge } },
    as_bools = { { true, false }, { true, false } },
    as_string = { 'a "b"', 'a "b"' },
    as_scalar_type = { 13, "bfloat16" },
    as_memory_format = { 2, "channels_last" },
    as_layout = { 7, "strided" },
    as_device = { { type = "cuda", index = 0 }, "cuda" },
    as_int_lists = { { { 1 }, { 2, 3 } }, { { 1 }, { 2, 3 } } },
    as_string_to_argument = { { block = { as_int = 64 } }, { block = 64 } },
  } do
    it("has an argument " .. tag .. " as an attribute", function()
      assert.same(case[2], attrs_of(exports.probe({ 2 }, { "a", { [tag] = case[1] } })).a)
    end)
  end

  it("may have Python's words for infinity and NaN, as in torch 2.6", function()
    local text = exports.json(exports.probe({ 2 }, { "a", { as_floats = { "HERE" } } }))
    local floats = attrs_of((text:gsub('"HERE"', "-Infinity, NaN, Infinity"))).a
    assert.same({ -math.huge, math.huge }, { floats[1], floats[3] })
    assert.is_true(floats[2] ~= floats[2])
  end)

  it("has its symbolic arguments as numbers, and size nodes are left out", function()
    local size = { as_sym_ints = { { as_name = "twice" }, { as_int = 3 } } }
    local is_long = { as_sym_bool = { as_name = "gt" } }
    local program = exports.probe({ { "$n", 4 } }, { "size", size }, { "is_long", is_long })
    program.ints = { twice = { "Mul(Integer(2), $n)", 8 } }
    program.bools = { gt = { "StrictGreaterThan($n, Integer(5))" } }
    table.insert(program.nodes, 1, { "_operator.mul", outputs = { { as_sym_int = { as_name = "twice" } } } })
    table.insert(program.nodes, 1, { "aten.sym_size.int", { "self", "x" } })
    assert.same({ size = { 8, 3 }, is_long = false, _inputs = { self = 1 } }, attrs_of(program))
    assert.same({ "y" }, files.names(exports.archive(program)))
  end)

  it("sees the strides of a tensor that is not contiguous", function()
    local program = exports.probe { { "$n", 4 }, 1, 3, strides = { 3, 99, 1 } }
    program.tensors.y = { 3, { "$n", 4 }, strides = { 1, { "Add($n, Integer(1))", 5 } } }
    assert.same({ output = { 1, 5 } }, seen(program, function(op)
      return { input = op.inputs[1].strides, output = op.outputs[1].strides }
    end))
  end)

  it("has a list of results as its outputs, with their recorded dtypes", function()
    local program = exports.probe { 2 }
    program.nodes[1].outputs = { { as_tensors = { { name = "y" }, { name = "z" } } } }
    program.tensors.z = { 5, dtype = 5 }
    assert.equal("int64[5]", seen(program, function(op) return tostring(op.outputs[2]) end))
  end)

  it("ran although nothing reads it, unless a fetch leaves it out", function()
    local program = exports.probe { 2 }
    table.insert(program.nodes, { "aten.Probe.default", { "self", "x" }, outputs = { "unused" } })
    program.tensors.unused = { 2 }
    local model = files.read(exports.archive(program))
    assert.same({ "y", "unused" }, files.names(model))
    model:fetch("y")
    assert.same({ "y" }, files.names(model))
  end)
end)

describe("An ATen node's scope", function()
  local ROOT = "L__self__,,__main__.Net"

  local function report(stack)
    local program = exports.probe { 2 }
    program.nodes[1].stack = stack
    return files.read(exports.archive(program)):estimate()
  end

  it("is its innermost module, and the classes of all are kept", function()
    local found = report(ROOT .. ";a,blocks.0,my.Block;b,blocks.0.fc,torch.nn.modules.linear.Linear")
    assert.equal("blocks.0.fc", found:node(1).scope)
    assert.same({ [""] = "Net", ["blocks.0"] = "Block", ["blocks.0.fc"] = "Linear" }, found:modules())
  end)

  it("is missing at the top level, and for a placeholder", function()
    assert.is_nil(report(ROOT):node(1).scope)
    assert.is_nil(report("_empty_nn_module_stack_from_metadata_hook,_empty,_empty"):node(1).scope)
  end)

  it("counts from the start of a list that the model slices", function()
    local path = "layers.slice(2, None, None)._modules.1.fc"
    assert.equal("layers.3.fc", report(("%s;%s,%s,Linear"):format(ROOT, path, path)):node(1).scope)
  end)
end)

describe("A nested graph", function()
  it("has names of its own, its owner's scope, and an operand for each input", function()
    local body = exports.probe { 7 }
    body.inputs = { { as_sym_int = { as_name = "n" } }, "x" }
    body.ints = { n = { "$n", 4 } }
    local graph = { as_graph = { name = "body", graph = exports.graph(body) } }
    local program = exports.probe { 7 }
    program.nodes[1] = { "demo.call", { "", graph }, { "", { as_int = 4 } }, { "", "x" }, outputs = { "y" },
      stack = "a,block,Block" }
    local rules = require("opcost.rules").new { extends = "roofline" }
    rules:shape("demo:call", function(op, ctx) ctx:enter(op.attrs.arg1, op.inputs) end)
    local inner = files.engine(rules):read(exports.archive(program)):estimate():node(1)
    assert.same({ "y/y", "block", { 7 } }, { inner.name, inner.scope, inner.inputs[1].shape })
  end)
end)

describe("A .pt2 file's signature", function()
  it("has buffers and constants that are weights, but no parameters", function()
    local program = exports.probe({ 2 }, { "w", "p" }, { "mean", "b" }, { "scale", "c" })
    program.weights = { { "parameter", "p", "fc.weight" }, { "buffer", "b", "mean" }, { "tensor_constant", "c", "c" } }
    program.tensors.p, program.tensors.b, program.tensors.c = { 3, 5 }, { 7 }, { 11 }
    assert.equal(3 * 5, summary(exports.archive(program)).totals.params)
    assert.is_true(seen(program, function(op) return op.inputs[3].weight and op.inputs[4].weight end))
  end)

  it("survives a graph table, as strides do", function()
    local program = exports.probe({ { "$n", 2 }, 3, strides = { 1, 2 } }, { "mean", "b" })
    program.weights, program.tensors.b = { { "buffer", "b", "norm.mean" } }, { 7 }
    local again = files.engine():graph(files.read(exports.archive(program)):graph())
    assert.equal(0, again:estimate():summary().totals.params)
    assert.same({ { 2, 3 }, { 1, 2 } }, { again:graph().inputs[1].shape, again:graph().inputs[1].strides })
  end)

  it("has mutations that run but are no outputs, and other values than tensors", function()
    local program = exports.probe { 2 }
    table.insert(program.nodes, { "aten.Probe.default", { "self", "x" }, outputs = { "count" } })
    program.tensors.count, program.mutations = { 1 }, { "count" }
    program.inputs[2], program.outputs[2] = { as_bool = true }, { as_none = true }
    local found = summary(exports.archive(program))
    assert.same({ 2, 1, "y" }, { found.totals.nodes, #found.outputs, found.outputs[1].name })
  end)
end)

describe("A parameter that no op reads", function()
  -- Both parameters have 15 elements. An op of the module `scope` reads the second.
  local function params(first, second, how)
    local program = exports.probe({ 2 }, { "weight", "b" })
    program.weights = { { "parameter", "a", first }, { "parameter", "b", second } }
    program.tensors.a, program.tensors.b = { 3, 5 }, { 3, 5 }
    program.nodes[1][1] = ("aten.%s.default"):format(how.op or "Probe")
    program.nodes[1].stack = ("key,%s,Class"):format(how.scope)
    local found = summary(exports.archive(program, how.places))
    return found.totals.params, found.notes and found.notes[1]
  end

  it("is tied if it has the name of another", function()
    assert.same({ 15 }, { params("head.weight", "head.weight", { scope = "head" }) })
  end)

  it("is tied only if it has another's storage, where the file says", function()
    assert.same({ 15 }, { params("a.w", "b.w", { scope = "b", places = { ["a.w"] = "0", ["b.w"] = "0" } }) })
    assert.same({ 30 }, { params("a.w", "b.w", { scope = "a", places = { ["a.w"] = "0", ["b.w"] = "1" } }) })
  end)

  it("is tied if its module runs with another's", function()
    assert.same({ 15 }, { params("embed.weight", "head.weight", { scope = "embed" }) })
  end)

  it("is taken as tied to an embedding's table, or to the only such one within its module", function()
    local count, note = params("shared.weight", "embed.weight", { scope = "embed", op = "embedding" })
    assert.equal(15, count)
    assert.matches("shared.weight, which counts as a second name", note)
    assert.equal(15, (params("head.bias", "head.fc.bias", { scope = "head.fc" })))
  end)

  it("is otherwise taken as unused, and counts", function()
    local count, note = params("spare.weight", "fc.weight", { scope = "fc" })
    assert.equal(30, count)
    assert.matches("spare.weight, which counts as an unused one", note)
  end)
end)
