-- The kernels of a training step.
local kit = require("spec.rules.gpu.kit")

local IMAGE = "x: f16[8,64,64,64]"
local IMAGE_BYTES = 8 * 64 * 64 * 64 * 2 -- as much as the card's L2
local PADDED = { pads = { 1, 1, 1, 1 } }

---The first node of a type in the step of a model, with the names of its kernels.
local function in_step(op, inputs, weights, nodes, params)
  local model = kit.rules(params):model(kit.description(inputs, weights, nodes))
  model:rewrite("training")
  local report = model:estimate()
  for index, node in report:nodes() do
    if node.op == op then return node, kit.names_at(report, index) end
  end
  error("the step has no " .. op)
end

describe("a filter's gradient", function()
  local function kernels(filters, attrs, params)
    return select(2, in_step("ConvGradFilter", { IMAGE }, { filters }, { kit.node("y = Conv(x, w)", attrs) }, params))
  end

  it("converts both planar images, even for a 1x1 filter", function()
    local expected = { "convert input", "convert gradient", "filter gradient", "convert filters" }
    assert.same(expected, kernels("w: f16[64,64,1,1]"))
  end)

  it("converts neither where the channels come last", function()
    local found = table.concat(kernels("w: f16[64,64,3,3]", PADDED, { channels_last = 1 }), ", ")
    assert.matches("filter gradient", found)
    assert.not_matches("convert input", found)
    assert.not_matches("convert gradient", found)
  end)

  it("has a kernel of PyTorch's own for a large depthwise filter", function()
    assert.same({ "depthwise filter gradient" }, kernels("w: f16[64,1,7,7]", { group = 64 }))
  end)

  it("is split along the positions, so that its few tiles fill the device", function()
    local fast_memory = { implicit_feed_bytes = 400, conversion_elements = 40 }
    local node = in_step("ConvGradFilter", { IMAGE }, { "w: f16[64,64,1,1]" }, { "y = Conv(x, w)" }, fast_memory)
    local on_one_multiprocessor_ns = 2 * (8 * 64 * 64) * 64 * 64 / (40000 / 10)
    assert.is_true(node.compute_ns < on_one_multiprocessor_ns / 2)
  end)
end)

describe("a batch normalisation in training", function()
  local function step(op, image, channels)
    local weights = {}
    for i, name in ipairs { "s", "b", "m", "v" } do weights[i] = ("%s: f32[%d]"):format(name, channels) end
    return (in_step(op, { image }, { "w: f16[64]", table.unpack(weights) }, {
      "a = Mul(x, w)", "y = BatchNormalization(a, s, b, m, v)",
    }))
  end
  local LARGE, BYTES = "x: f16[64,32,64,64]", 4 * IMAGE_BYTES

  it("reads a source that overflows L2 twice", function()
    assert.near(2 * BYTES, step("BatchNormTraining", LARGE, 32).read_bytes, 1000)
  end)

  it("reads the source and the gradient twice on the way back", function()
    assert.near(4 * BYTES, step("NormGradInput", LARGE, 32).read_bytes, 1000)
  end)

  it("has the same kernel in a backward graph that TensorFlow wrote", function()
    local image, channel = "f32[2,4,4,8]", "f32[8]"
    local rules = kit.rules({}, { dialect = "tensorflow" })
    local names = kit.kernel_names(rules, "FusedBatchNormGrad", { image, image, channel, channel, channel })
    assert.same({ "training batch norm" }, names)
  end)

  it("leaves nine of ten multiprocessors idle on one planar channel", function()
    local one = step("BatchNormTraining", "x: f16[400,1,64,64]", 1)
    local ten = step("BatchNormTraining", "x: f16[40,10,64,64]", 10)
    assert.near(10, one.compute_ns / ten.compute_ns, 1)
  end)
end)

describe("an optimiser's update", function()
  it("is one vectorised loop over all the weights", function()
    local weights = { "w: f32[64,64]", "v: f32[64,64]" }
    local layers = { "a = MatMul(x, w)", "y = MatMul(a, v)" }
    local node, kernels = in_step("_foreach_add_", { "x: f32[8,64]" }, weights, layers)
    assert.same({ "vectorized loop" }, kernels)
    assert.costs({ read_bytes = 4 * 64 * 64 * 4, written_bytes = 2 * 64 * 64 * 4 }, node)
  end)
end)

describe("on the way back,", function()
  local function kernels(op, node)
    return select(2, in_step(op, { IMAGE }, { "w: f16[64]" }, { "a = Mul(x, w)", node }))
  end

  it("a maximum pool clears its result first", function()
    local pool = kit.node("y = MaxPool(a)", { kernel_shape = { 2, 2 }, strides = { 2, 2 } })
    assert.same({ "fill", "max pool" }, kernels("PoolGrad", pool))
  end)

  it("a softmax multiplies the gradient by its result first", function()
    assert.same({ "weight gradient", "warp softmax" }, kernels("SoftmaxGrad", "y = Softmax(a)"))
  end)

  it("fused attention has a kernel before its main one and one after", function()
    local expected = { "prepare gradient", "flash attention", "narrow gradient" }
    assert.same(expected, kernels("AttentionGrad", "y = Attention(a, a, a)"))
  end)

  it("the gradient of a global pool is planar, so that an activation's is a vectorised loop", function()
    local nodes = { "a = Mul(x, w)", "b = Relu(a)", "y = GlobalAveragePool(b)" }
    assert.same({ "vectorized loop" }, select(2, in_step("threshold_backward", { IMAGE }, { "w: f16[64]" }, nodes)))
  end)
end)
