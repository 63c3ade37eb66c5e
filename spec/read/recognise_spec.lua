local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local texts = { { format = "records", text = samples.RECORD }, { format = "mlir", text = samples.MLIR } }
table.move(samples.PROTOBUFS, 1, #samples.PROTOBUFS, #texts + 1, texts)

local VARIANTS = {
  ["a byte order mark"] = function(text) return "\u{FEFF}" .. text end,
  ["CRLF and blank lines"] = function(text) return "\r\n\r\n" .. text:gsub("\n", "\r\n") .. "\r\n\r\n" end,
  ["UTF-16"] = function(text) return files.utf16("\u{FEFF}" .. text, "<I2") end,
  ["big-endian UTF-16 with no mark"] = function(text) return files.utf16(text, ">I2") end,
}

-- A prefix may be a valid, smaller file; any other must be refused by name.
local function assert_survives_truncation(bytes)
  local refused = 0
  for size = 0, #bytes - 1 do
    local read, result = pcall(files.read, bytes:sub(1, size))
    if read then result:estimate() else assert.matches("^m: %S", result) end
    refused = refused + (read and 0 or 1)
  end
  assert.is_true(refused > #bytes * 0.9)
end

for _, sample in ipairs(texts) do
  describe("A file of " .. sample.format, function()
    it("is recognised as text", function() assert.equal(sample.format, files.read(sample.text):info().format) end)
    it("may be cut at any byte as text", function() assert_survives_truncation(sample.text) end)

    for name, vary in pairs(VARIANTS) do
      it("reads the same with " .. name, function()
        assert.same(files.read(sample.text):estimate():summary(), files.read(vary(sample.text)):estimate():summary())
      end)
    end

    if not sample.message then return end
    local bytes = files.encode(sample.message, sample.text)
    it("is recognised in binary", function() assert.equal(sample.format, files.read(bytes):info().format) end)
    it("may be cut at any byte in binary", function() assert_survives_truncation(bytes) end)
    it("is called truncated when cut in half", function()
      assert.matches("truncated", files.refusal(bytes:sub(1, #bytes // 2 + 1)))
    end)
  end)
end

describe("A file that is no model", function()
  local ZIP = "PK\3\4" .. ("\0"):rep(26)
  for message, bytes in pairs {
    ["the file is empty"] = " \r\n",
    ["not a model"] = "Dear reader,",
    ["git lfs pull"] = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
    ["%(.keras%).*model.export"] = ZIP .. "metadata.json",
    ["%(.h5%).*model.export"] = "\x89HDF\r\n\x1a\n",
    ["%(.pt%).*torch.export.save"] = ZIP .. "archive/data.pkl",
    ["%(.tflite%).*tf2onnx"] = "\x1c\0\0\0TFL3",
    ["safetensors.*no graph"] = string.pack("<s8", '{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}'),
    ["Markdown; take out"] = "```json\n{}\n```",
    ["it is UTF%-32"] = "\xFF\xFE\0\0{\0\0\0",
    ["line 2: the text is not UTF%-8"] = '{"op": "A"}\n{"op": "caf\xE9"}',
    ["line 2: not plain text: it has control characters, such as 0x1B"] = 'node {\n name: "\27[32ma" }',
    ["column 7: .* got a no%-break space"] = 'node {\u{A0}name: "a" }',
    ["XLA HLO text; save lowered"] = "HloModule jit_f, is_scheduled=true",
    ["an xz file; unpack it"] = "\xFD7zXZ\0",
    ["a tar archive"] = "m.onnx" .. ("\0"):rep(251) .. "ustar",
    ["zip archive"] = ZIP .. "notes.txt",
    ["give it to %-%-measured"] = "op_cost_map { key: 1 value: 2 }",
  } do
    it("is refused with: " .. message, function() assert.matches(message, files.refusal(bytes)) end)
  end
end)

describe("A damaged protobuf", function()
  local node = files.field(1, "n") .. files.field(2, "NoOp")

  it("is refused with the byte and the message", function()
    assert.matches("damaged at byte 11, in a NodeDef", files.refusal(files.field(1, node .. "\0\0")))
  end)

  it("is refused with the field whose type is wrong", function()
    assert.matches("'input' has the wrong type", files.refusal(files.field(1, node .. "\x18\1")))
  end)
end)

describe("A path", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function refusal(name) return select(2, pcall(files.open, folder.path .. name)) end

  it("may be a SavedModel's folder, with any characters in its name", function()
    folder:shell("mkdir 'modèle 層'")
    folder:write("modèle 層/saved_model.pbtxt", samples.PROTOBUFS[4].text)
    assert.equal("saved_model", files.open(folder.path .. "/modèle 層"):info().format)
  end)

  it("may be a pipe", function()
    assert.equal(0, folder:shell("cat net.onnx | opcost estimate /dev/stdin").status)
  end)

  it("is refused if it is any other folder", function()
    assert.matches("a folder with no saved_model.pb", refusal(""))
  end)
  it("is refused if it is missing", function() assert.matches("/none.onnx: No such file", refusal("/none.onnx")) end)

  it("tells by its extension what its content does not", function()
    folder:write("weights.PTH", "\0\0\0\0")
    assert.matches("a PyTorch file", refusal("/weights.PTH"))
  end)

  it("takes no signature unless its format has them", function()
    assert.matches("only a SavedModel or a MetaGraphDef", files.refusal(samples.RECORD, { signature = "s" }))
  end)
end)
