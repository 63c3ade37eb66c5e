local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local field = files.field

local function onnx(graph) return "\8\10" .. field(7, graph) .. field(8, "\16\20") end
local function node(op, input, output) return field(1, field(1, input) .. field(2, output) .. field(4, op)) end

-- An initializer of 128 * `rows` floats.
local function weight(name, rows, elements)
  return field(5, "\8\x80\1\8" .. string.char(rows) .. "\16\1" .. (elements or "") .. field(8, name))
end

local function totals(model) return model:estimate():summary().totals end

describe("A message field that comes twice is merged", function()
  it("for an ONNX graph", function()
    local bytes = onnx(node("Relu", "w", "y")) .. field(7, weight("w", 5))
    assert.same({ 1, 640 }, { totals(files.read(bytes)).nodes, totals(files.read(bytes)).params })
  end)

  it("for the type of a value", function()
    local dtype = field(2, field(1, "\8\1"))
    local shape = field(2, field(1, field(2, field(1, "\8\7"))))
    local bytes = onnx(node("Relu", "x", "y") .. field(11, field(1, "x") .. dtype .. shape))
    assert.equal(7 * 4, totals(files.read(bytes)).read_bytes)
  end)

  it("for the graph of a MetaGraphDef, in text format too", function()
    local text = 'graph_def { node { name: "a" op: "A" } } graph_def { node { name: "b" op: "B" } }'
    assert.same({ "a", "b" }, files.names(text))
  end)

  it("for the op of an OpPerformance", function()
    local input = "inputs { dtype: DT_FLOAT shape { dim { size: 3 } } }"
    local record = files.records(('op_performance { op { op: "A" } op { %s } }'):format(input))[1]
    assert.same({ "A", { 3 } }, { record.op, record.inputs[1].shape })
  end)
end)

-- Field 100, which holds a number, a string that looks like its end, and a group of its own.
local function group(padding) return "\xA3\6\8\1" .. field(2, "\xA4\6" .. (padding or "")) .. "\x1B\x1C\xA4\6" end

describe("A group field", function()
  it("is skipped wherever it stands", function()
    local relu = field(1, group() .. field(1, "w") .. field(2, "y") .. field(4, "Relu"))
    assert.equal(640, totals(files.read(group() .. onnx(group() .. relu .. weight("w", 5, group())))).params)
  end)

  it("is refused if another field's tag ends it", function()
    assert.matches("damaged at byte 4", files.refusal(onnx("\xA3\6\x1C")))
  end)
end)

describe("Text format", function()
  it("may start with fields that opcost does not read", function()
    assert.same({ "a" }, files.names('debug_info { files: "a.py" } node { name: "a" op: "A" }'))
    local text = 'doc_string: "d" model_version: 3 ' .. samples.onnx('node { name: "b" op_type: "A" }')
    assert.same({ "b" }, files.names(text))
  end)

  it("is no model if it has only such fields", function()
    assert.matches("not a model", files.refusal('colour: "red" size { width: 3 }'))
  end)

  it("is refused for a name that is not UTF-8, and not for a comment", function()
    assert.matches("line 2: the text is not UTF%-8", files.refusal('node {\n name: "caf\xE9" op: "A" }'))
    assert.same({ "café" }, files.names('node { name: "café" # caf\xE9\n op: "A" }'))
  end)
end)

describe("A protobuf that is too large to be read at once", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local LARGE = ("\0"):rep(128 * 127 * 4 * 5)
  local ELEMENTS = LARGE:sub(1, 128 * 127 * 4)
  local SHAPE = field(5, "\8\2\16\7" .. field(8, "shape") .. field(9, string.pack("<i8i8", 64, -1)))
  local RESHAPE = field(1, field(1, "raw") .. field(1, "shape") .. field(2, "y") .. field(4, "Reshape"))
  local GRAPH = table.concat {
    weight("raw", 127, field(9, ELEMENTS)), weight("packed", 127, field(4, ELEMENTS)),
    weight("listed", 127, ("\x25\0\0\0\0"):rep(128 * 127)), field(10, LARGE), group(LARGE), SHAPE, RESHAPE,
    node("Relu", "packed", "a"), node("Relu", "listed", "b"),
  }

  local function open(bytes)
    folder:write("m", bytes)
    return files.open(folder.path .. "/m")
  end

  it("keeps its small values and what follows its weights", function()
    local model = open(onnx(GRAPH))
    assert.same({ 64, 254 }, files.records(model)[1].outputs[1].shape)
    assert.same(totals(files.read(onnx(GRAPH))), totals(model))
  end)

  it("keeps the value of a kilobyte of indices, and the name and shape of a kilobyte of floats", function()
    local indices = field(5, "\8\127\16\7" .. field(9, string.pack("<i8", 3):rep(127)) .. field(8, "indices"))
    local floats = field(5, "\8\2\8\127\16\1" .. field(9, ELEMENTS:sub(1, 2 * 127 * 4)) .. field(8, "floats"))
    local readers = node("Identity", "indices", "c") .. node("Relu", "floats", "d")
    local records = files.records(open(onnx(field(10, LARGE) .. indices .. floats .. readers)))
    assert.equal(3, records[1].inputs[1].value[127])
    assert.same({ 2, 127 }, records[2].inputs[1].shape)
  end)

  it("keeps a long list of numbers in an attribute", function()
    local attribute = field(1, "a") .. field(8, ("\1"):rep(299999) .. "\7")
    local model = open(onnx(field(1, field(4, "A") .. field(5, attribute))))
    assert.equal(7, files.records(model)[1].attrs.a[300000])
  end)

  it("is refused with the same byte as from memory, wherever it is cut or damaged", function()
    local function assert_refused_alike(bytes)
      local _, message = pcall(open, bytes)
      assert.equal(files.refusal(bytes), message:match("m: .*"))
    end
    local whole = onnx(GRAPH)
    for _, missing in ipairs { 1, 3, 10, 100, 1000, 400000 } do assert_refused_alike(whole:sub(1, -1 - missing)) end
    for _, damage in ipairs { "\0", "\10\100", field(1, "\8\1"), field(5, field(9, LARGE) .. "\7"), "\xA3\6" } do
      assert_refused_alike(onnx(GRAPH .. damage))
    end
    assert_refused_alike(onnx(GRAPH .. field(5, "\16\1" .. field(9, LARGE:sub(1, 1000)) .. "\7")))
    assert_refused_alike(onnx(GRAPH .. node("Relu", ("n"):rep(20000), "c")))
  end)
end)
