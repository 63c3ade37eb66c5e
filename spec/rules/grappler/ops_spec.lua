local spec = require("opcost.spec")
local new_rules = require("opcost.rules").new

local TENSORFLOW = { dialect = "tensorflow" }
local grappler = spec.rules("grappler", TENSORFLOW)

local function record(op, inputs, outputs, attrs, rules)
  return (rules or grappler):op(op, inputs, attrs, { outputs = outputs })
end

describe("grappler's timing", function()
  local inputs, outputs = { "f32[1000]", "f32[2000]" }, { "f32[2000]" }

  it("adds compute and memory time", function()
    assert.costs({ compute_ns = 200, memory_ns = 2000, time_ns = 2200 }, record("Mul", inputs, outputs))
  end)

  it("takes the larger of them with overlap", function()
    local overlapping = spec.rules("grappler", { dialect = "tensorflow", overlap = true })
    assert.costs({ time_ns = 2000 }, record("Mul", inputs, outputs, nil, overlapping))
  end)

  it("charges an op with no rule for its traffic alone, and says so", function()
    assert.costs({ time_ns = 2000, reason = "no cost rule" }, record("Dummy", inputs, outputs))
  end)

  it("leaves out a device's peaks, launch time and overlap", function()
    local device = { gigaops = 10, gb_per_sec = 10, launch_ns = 500, overlap = true }
    device.peaks = { vector = { float32 = 1000 } }
    local plain = spec.rules("grappler", { dialect = "tensorflow", device = device, overlap = "auto" })
    assert.costs({ time_ns = 2200 }, record("Mul", inputs, outputs, nil, plain))
  end)
end)

describe("grappler's count of an elementwise op", function()
  local function count(a, b) return record("Mul", { a, b }, {}).ops end

  it("is that of the inputs broadcast", function()
    assert.same({ 15, 5 }, { count("f32[3,1]", "f32[5]"), count("f32[1,1]", "f32[5]") })
  end)

  it("takes a dim of 0 as 1 where the other input has that", function()
    assert.same({ 5, 1 }, { count("f32[0,5]", "f32[1,1]"), count("f32[0,5]", "f32[]") })
  end)
end)

describe("grappler's DeviceProperties", function()
  local function relu(properties)
    return grappler:op("Relu", { "i8[768000]" }, nil, { outputs = {}, device = { properties = properties } })
  end
  local function gpu(architecture, cores)
    return { type = "GPU", num_cores = cores or 2, frequency = 1000, environment = { architecture = architecture } }
  end

  it("give a CPU one operation a core and cycle", function()
    local node = relu { type = "CPU", num_cores = 4, frequency = 2000, bandwidth = 64000000 }
    assert.costs({ compute_ns = 768000 // 8, memory_ns = 768000 // 64 }, node)
  end)

  it("give a GPU two operations a lane and cycle", function()
    assert.costs({ compute_ns = 768000 // (2 * 64 * 2), memory_ns = 768000 // 100 }, relu(gpu("7")))
  end)

  it("put architecture 10.0 before 3, as text", function()
    assert.costs({ compute_ns = 768000 // (2 * 32 * 2) }, relu(gpu("10.0")))
  end)

  it("are refused for a GPU with an architecture and no cores", function()
    assert.error_matches(function() relu(gpu("7", 0)) end, "needs a positive num_cores and frequency")
  end)
end)

describe("grappler's weights, replaced by a later layer,", function()
  local layer = new_rules { extends = "grappler", dialect = "tensorflow" }
  layer:elementwise { Exp = 34, Rsqrt = 7, Gelu = 9 }
  local mine = spec.rules(layer, TENSORFLOW)

  it("change the op itself", function()
    assert.costs({ ops = 34 * 6 }, record("Exp", { "f32[6]" }, { "f32[6]" }, nil, mine))
  end)

  it("can give a rule to an op that had none", function()
    assert.costs({ ops = 9 * 6, inaccurate = false }, record("Gelu", { "f32[6]" }, { "f32[6]" }, nil, mine))
  end)

  it("reach Softmax", function()
    assert.costs({ ops = (34 + 2) * 6 + 4 * 2 }, record("Softmax", { "f32[2,3]" }, { "f32[2,3]" }, nil, mine))
  end)

  it("reach batch normalisation", function()
    local node = record("FusedBatchNorm", { "f32[1,2,2,3]", "f32[3]" }, {}, { is_training = true }, mine)
    assert.costs({ ops = 3 * (4 * 4 + 6 + 7) }, node)
  end)
end)

describe("grappler, where TensorFlow has no answer,", function()
  local image, filter = "f32[1,4,4,2]", "f32[1,1,2,2]"

  it("charges a convolution with a stride of 0 for its traffic", function()
    local node = record("Conv2D", { image, filter }, { image }, { strides = { 1, 0, 0, 1 } })
    assert.costs({ ops = 0, read_bytes = 128 + 16, reason = "a stride is 0" }, node)
  end)

  it("marks a filter gradient of no input channels", function()
    local node = record("Conv2DBackpropFilter", { image, "i32[4]={1,1,0,2}", image }, {})
    assert.costs({ ops = 0, inaccurate = true }, node)
  end)

  it("marks a fused convolution of no input channels", function()
    local inputs = { image, "f32[1,1,0,2]", "f32[2]", "f32[]", "f32[]", "f32[]" }
    assert.costs({ macs = 0, inaccurate = true }, record("FusedConv2DBiasActivation", inputs, {}))
  end)

  for _, boxes in ipairs { "f32[]", "f32[*]" } do
    it("refuses a crop whose boxes are " .. boxes, function()
      local node = record("CropAndResize", { image, boxes }, { image })
      assert.costs({ time_ns = 0, reason = "TensorFlow refuses an unknown number of boxes" }, node)
    end)
  end

  for _, op in ipairs {
    "FusedConv2DBiasActivation", "SparseTensorDenseMatMul", "ScatterAdd", "MaxPool", "AvgPool", "FusedBatchNorm",
    "FusedBatchNormGrad", "Softmax", "CropAndResize",
  } do
    it("charges a " .. op .. " with no inputs for its output", function()
      assert.costs({ ops = 0, written_bytes = 128, reason = "an operand is missing" }, record(op, {}, { image }))
    end)
  end

  it("marks a ScatterAdd with no output", function()
    assert.costs({ reason = "an operand is missing" }, record("ScatterAdd", { image, "i32[1]", image }, {}))
  end)

  it("marks a StridedSlice with two inputs", function()
    assert.costs({ reason = "an operand is missing" }, record("StridedSlice", { image, "i32[4]" }, { image }))
  end)

  it("refuses a tensor of 2^80 elements", function()
    local huge = ("f32[%d,%d]"):format(1 << 40, 1 << 40)
    assert.error_matches(function() record("Relu", { huge }, { huge }) end, "overflows 64 bits")
  end)

  it("counts a product of 2^32 matrices", function()
    local stack = "f32[65536,65536,2,2]"
    assert.costs({ macs = 8 << 32 }, record("BatchMatMulV2", { stack, stack }, { stack }))
  end)
end)
