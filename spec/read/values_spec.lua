local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local function packed(format, ...) return files.quote(string.pack(format, ...)) end

local function with_weight(tensor)
  return samples.onnx(('node { op_type: "Probe" input: "w" } initializer { name: "w" %s }'):format(tensor))
end

describe("The value of an ONNX tensor", function()
  local function value(tensor)
    return files.records(files.encode("ModelProto", with_weight(tensor)))[1].inputs[1].value
  end

  for _, case in ipairs {
    { "raw int64", "data_type: 7 raw_data: " .. packed("<i8i8", -1, 1 << 40), { -1, 1 << 40 } },
    { "listed int64", "data_type: 7 int64_data: [-1, 5]", { -1, 5 } },
    { "listed int8", "data_type: 3 int32_data: [-128, 5]", { -128, 5 } },
    { "listed uint32", "data_type: 12 uint64_data: [4294967295, 5]", { 4294967295, 5 } },
    { "raw bool", "data_type: 9 raw_data: " .. packed("BB", 1, 0), { 1, 0 } },
    { "raw float32", "data_type: 1 raw_data: " .. packed("<ff", 0.5, -3), { 0.5, -3 } },
    { "listed float32", "data_type: 1 float_data: [0.5, -3]", { 0.5, -3 } },
    { "listed float64", "data_type: 11 double_data: [0.1, -3]", { 0.1, -3 } },
    { "raw float16", "data_type: 10 raw_data: " .. packed("<I2I2", 0x3E00, 0x8001), { 1.5, -2 ^ -24 } },
    { "listed bfloat16", "data_type: 16 int32_data: [0x4000, 0xBF00]", { 2, -0.5 } },
    { "raw float8e4m3fn", "data_type: 17 raw_data: " .. packed("BB", 0x7E, 0x38), { 448, 1 } },
    { "raw float6e2m3, across bytes", "data_type: 27 raw_data: " .. packed("<I2", 0x1F | 0x28 << 6), { 7.5, -1 } },
    { "listed float6e3m2", "data_type: 28 int32_data: [0x1F, 0x2C]", { 28, -1 } },
    { "int4, two to a byte", "data_type: 22 int32_data: 0x3F", { -1, 3 } },
  } do
    it("is read from " .. case[1], function() assert.same(case[3], value("dims: 2 " .. case[2])) end)
  end

  it("is kept up to 1,024 indices", function()
    local function indices(count)
      return value(("data_type: 7 dims: %d raw_data: %s"):format(count, packed("c" .. 8 * count, "")))
    end
    assert.equal(1024, #indices(1024))
    assert.is_nil(indices(1025))
  end)

  it("is unknown where the elements were stripped", function() assert.is_nil(value("data_type: 7 dims: 2")) end)
end)

describe("ONNX's external data", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:shell("mkdir -p model/sub && ln -s ../outside.bin model/link.bin && mkfifo model/fifo")
    for _, name in ipairs { "model/sub/data.bin", "outside.bin" } do
      folder:write(name, string.pack("<i8i8i8", 9, 3, 2))
    end
  end)
  after_each(function() folder:remove() end)

  local function value(location, offset)
    folder:write("model/m.onnx", with_weight(([[data_type: 7 dims: 2 data_location: EXTERNAL
      external_data { key: "location" value: "%s" } external_data { key: "offset" value: "%d" }]]):format(
      location, offset or 8)))
    return files.records(files.open(folder.path .. "/model/m.onnx"))[1].inputs[1].value
  end

  it("is read from its offset", function() assert.same({ 3, 2 }, value("sub/data.bin")) end)
  it("need not exist", function() assert.is_nil(value("absent.bin")) end)
  it("is unknown where the file is too short", function() assert.is_nil(value("sub/data.bin", 16)) end)
  it("is not read through '..'", function() assert.is_nil(value("../outside.bin")) end)
  it("is not read by an absolute path", function() assert.is_nil(value(folder.path .. "/outside.bin")) end)
  it("is not read through a link that leaves the folder", function() assert.is_nil(value("link.bin")) end)
  it("is not waited for on a named pipe", function() assert.is_nil(value("fifo")) end)
end)

describe("The value of a TensorFlow constant", function()
  for _, case in ipairs {
    { "tensor_content", "DT_INT32 tensor_content: " .. packed("<i4i4i4", 1, -2, 3), { 1, -2, 3 } },
    { "a short list, which goes on with its last", "DT_INT64 int64_val: [1, 7]", { 1, 7, 7 } },
    { "an empty list, as zeros", "DT_INT32", { 0, 0, 0 } },
    { "bool_val", "DT_BOOL bool_val: [true, false]", { 1, 0, 0 } },
    { "float_val", "DT_FLOAT float_val: 0.5", { 0.5, 0.5, 0.5 } },
    { "half_val", "DT_HALF half_val: 0x3E00", { 1.5, 1.5, 1.5 } },
  } do
    it("is read from " .. case[1], function()
      local tensor = ("tensor { tensor_shape { dim { size: 3 } } dtype: %s }"):format(case[2])
      local bytes = files.encode("GraphDef", ('node { name: "n" op: "Probe" %s }'):format(samples.attr("a", tensor)))
      assert.same(case[3], files.probe(bytes, function(op) return op.attrs.a.value end))
    end)
  end
end)
