local disk = require("spec.support.disk")
local spec = require("opcost.spec")

local grappler = spec.rules("grappler", { dialect = "tensorflow" })
local roofline = spec.rules("roofline")

local function read_back(rules, model) return rules.engine:read(model:estimate():oplist()):estimate() end

--- The list as protoc prints it, on one line.
local function decoded(model)
  local protoc = "protoc --decode=oc_tf.OpPerformanceList proto/tensorflow.proto"
  return (disk.filtered(model:estimate():oplist(), protoc):gsub("%s+", " "))
end

describe("an OpPerformanceList that opcost writes", function()
  it("has each node's name and figures", function()
    local text = decoded(grappler:model_of("Relu", { "f32[100]" }))
    assert.matches('compute_cost: 90 node: "node" compute_time: 10 memory_time: 80', text, nil, true)
  end)

  it("writes a dtype as a type, and other text as bytes", function()
    local text = decoded(grappler:model_of("Relu", { "f32[1]" }, { T = "float32", note = "float" }))
    assert.matches('key: "T" value { type: DT_FLOAT }', text, nil, true)
    assert.matches('key: "note" value { s: "float" }', text, nil, true)
  end)

  it("spells out the attributes that a graph left to their defaults", function()
    local model = grappler:model_of("ResizeBilinear", { "f32[1,2,2,1]", "i32[2]={4,4}" })
    assert.costs({ ops = 10 * (4 + 4) + 9 * 16, inaccurate = false }, read_back(grappler, model):node(1))
  end)

  it("keeps an op record's DeviceProperties", function()
    local properties = { type = "GPU", num_cores = 1, frequency = 1000, environment = { architecture = "7" } }
    local record = { outputs = {}, device = { properties = properties } }
    local model = grappler:model_of("Relu", { "f32[1280]" }, nil, record)
    assert.costs({ compute_ns = 1280 // (64 * 2) }, read_back(grappler, model):node(1))
  end)

  it("gives grappler the same counts for every reference op", function()
    local model = grappler.engine:open("spec/rules/grappler/reference.jsonl")
    local before, after = model:estimate(), read_back(grappler, model)
    for _, field in ipairs { "name", "ops", "read_bytes", "written_bytes", "output_bytes", "inaccurate" } do
      assert.same(before:column(field), after:column(field))
    end
  end)

  it("keeps an ONNX op's dialect, absent inputs and scalar values", function()
    local record = read_back(roofline, roofline:model_of("Clip", { "f32[2]", "", "f32[]={6}" })):record(1)
    assert.same({ "onnx", 23, { 6 } }, { record.dialect, record.opset, record.inputs[3].value })
    assert.equal(require("opcost.json").null, record.inputs[2])
  end)
end)
