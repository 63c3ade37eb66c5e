local files = require("spec.read.support.files")

local function seen(more, look) return files.probe(('{"op": "Probe", %s}'):format(more), look) end
local function input(tensor, field)
  return seen(('"inputs": [%s]'):format(tensor), function(op) return op.inputs[1][field] end)
end

-- On the usual device: 100 ns of compute and 1200 ns of memory.
local function mul(more)
  local tensor = '{"dtype": "float32", "shape": [1000]}'
  local text = ('{"op": "Mul", "inputs": [%s, %s], "outputs": [%s], %s}'):format(tensor, tensor, tensor, more)
  return files.read(text):estimate():node(1)
end

describe("An op record", function()
  it("is called by its name, else its id, else its op and line", function()
    assert.same({ "n", "7", "A_4" },
      files.names('{"op": "A", "name": "n", "id": 1}\n{"op": "A", "id": 7.0}\n\n{"op": "A"}\n'))
  end)

  it("may span lines, in a JSON array", function()
    assert.same({ "A_2", "B_4" }, files.names('[\n{\n"op": "A"},\n{"op": "B"}\n]\n'))
  end)

  it("is an ONNX op of opset 23 unless it says otherwise", function()
    local function identity(op) return { op.dialect, op.opset } end
    assert.same({ "onnx", 23 }, seen('"other": 1', identity))
    assert.same({ "onnx", 11 }, seen('"opset": 11', identity))
    assert.equal("tensorflow", seen('"dialect": "tensorflow"', identity)[1])
  end)

  it("may be of any dialect, named in any letter case", function()
    assert.equal("mlir", seen('"dialect": "MLIR"', function(op) return op.dialect end))
  end)

  it("is refused for an unknown dialect, with a list of the known ones", function()
    assert.matches('"onnx", "tensorflow".* or "%l+" expected, got "caffe"',
      files.refusal('{"op": "A", "dialect": "caffe"}'))
  end)

  it("takes a domain from its key or from the op", function()
    local report = files.read('{"op": "my.org:A"} {"op": "A", "domain": "my.org"}'):estimate()
    assert.same({ "my.org", "my.org" }, { report:node(1).domain, report:node(2).domain })
  end)

  it("has an absent input for a null", function() assert.is_true(input("null", "absent")) end)
  it("takes TensorFlow's dtypes", function() assert.equal("float16", input('{"dtype": "DT_HALF_REF"}', "dtype")) end)
  it("has an unknown rank for a null shape", function()
    assert.is_nil(input('{"dtype": "f32", "shape": null}', "rank"))
  end)

  it("passes negative dims on as they are", function()
    assert.same({ -3, -1, 2 }, input('{"dtype": "f32", "shape": [-3, null, 2.0]}', "shape"))
  end)

  it("takes a number for a value of one element", function()
    assert.same({ 5 }, input('{"dtype": "int64", "shape": [], "value": 5}', "value"))
  end)

  it("gives rules its attributes, layout and tf32", function()
    assert.same({ { 1, 2.5 }, "float32", "NHWC", true },
      seen('"attrs": {"a": [1, 2.5], "T": "DT_FLOAT"}, "layout": "NHWC", "tf32": true', function(op)
        return { op.attrs.a, op.attrs.T, op.attrs["record.layout"], op.attrs["record.tf32"] }
      end))
  end)

  it("chooses overlap", function() assert.equal(1200, mul('"overlap": true').time_ns) end)

  it("chooses its device", function()
    assert.equal(1000 + 120, mul('"device": {"gigaops": 1, "gb_per_sec": 100}').time_ns)
  end)

  for text, message in pairs {
    ['{"op": "A"}\n{"op": "A",}'] = "m: line 2, column 12: not valid JSON",
    ['{"op": "A"}\n{"op": "A"\n{"op": "A"}'] = "line 2: the object is not valid JSON: on line 3",
    ['{"op": "A"}\n7'] = "line 2: a JSON object expected",
    ['// note\n{"op": "A"}'] = "line 1: a JSON object expected",
    ['[{"op": "A"},'] = "truncated: the JSON array is not closed",
    ['{"type": "A"}'] = "line 1: 'op': the name of an op expected, got nothing",
    ['{"op": "A", "cache": "hot"}'] = [['cache': "cold" or "warm" expected, got "hot"]],
    ['{"op": "A", "inputs": [{"dtype": "flaot"}]}'] = [['inputs': a dtype such as "float32" expected, got "flaot"]],
    ['{"op": "A", "outputs": [{"dtype": "f32", "shape": [1.5]}]}'] = "a dim that is a whole number expected, got 1.5",
    ['{"op": "A", "device": "h100"}'] = "'device': a device table expected",
  } do
    it("is refused with: " .. message, function() assert.matches(message, files.refusal(text), 1, true) end)
  end
end)
