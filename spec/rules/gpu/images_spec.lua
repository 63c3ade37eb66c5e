-- Memory formats, and cuDNN's choice of an algorithm.
local kit = require("spec.rules.gpu.kit")
local node, names = kit.node, kit.kernel_names

local PADDED = { pads = { 1, 1, 1, 1 } }
local TWO_LAYERS = { node("a = Conv(x, w)", PADDED), "b = Relu(a)", node("y = Conv(b, w)", PADDED) }

describe("channels_last", function()
  local LAST = { channels_last = 1 }
  local image, filters = { "x: f16[2,64,8,8]" }, { "w: f16[64,64,3,3]" }

  it("turns three conversions of each convolution into one copy of the first source", function()
    assert.same({ 4, 1, 4 }, kit.kernels_by_node(image, filters, TWO_LAYERS))
    assert.same({ 2, 1, 1 }, kit.kernels_by_node(image, filters, TWO_LAYERS, LAST))
  end)

  it("takes an input of three colours as converted already", function()
    local layer = { "y = Conv(x, w)" }
    assert.same({ 1 }, kit.kernels_by_node({ "x: f32[2,3,8,8]" }, { "w: f32[8,3,3,3]" }, layer, LAST))
  end)

  it("copies a slice of the channels, which has gaps", function()
    local halves = node("p, q = Split(a)", { axis = 1, num_outputs = 2 })
    local nodes = { node("a = Conv(x, w)", PADDED), halves, "y = Conv(p, v)" }
    assert.same({ 2, 0, 2 }, kit.kernels_by_node(image, { filters[1], "v: f16[32,32,3,3]" }, nodes, LAST))
  end)

  it("leaves a sequence planar", function()
    assert.same({ 4 }, kit.kernels_by_node({ "x: f16[2,64,32]" }, { "w: f16[64,64,3]" }, { "y = Conv(x, w)" }, LAST))
  end)
end)

describe("autotune", function()
  local tuned = kit.rules { autotune = 1 }

  it("makes no convolution slower", function()
    for _, case in ipairs {
      { "f16[8,3,64,64]", "f16[32,3,3,3]" },
      { "f16[8,64,7,7]", "f16[64,64,1,1]" },
      { "f32[8,64,16,16]", "f32[64,64,3,3]" },
    } do
      assert.is_true(tuned:op("Conv", case).time_ns <= kit.time("Conv", case), case[2])
    end
  end)

  it("finds that tiny groups are faster where they lie", function()
    local inputs = { "f16[1,8,8,8]", "f16[8,4,3,3]" }
    assert.same({ "direct convolution" }, names(tuned, "Conv", inputs, { group = 2 }))
    assert.equal(4, #names(kit.gpu, "Conv", inputs, { group = 2 }))
  end)

  it("divides the compute time of an image's first layer by tuned_speed", function()
    local function compute_ns(speed)
      local rules = kit.rules { autotune = 1, tuned_speed = speed, packed_feed = 0.02 }
      return rules:op("Conv", { "f16[8,3,64,64]", "f16[32,3,3,3]" }).compute_ns
    end
    assert.near(compute_ns(1) / 4, compute_ns(4), 1)
  end)
end)

describe("a patch embedding", function()
  it("is no slower with 511 filters than with 512, but for padding them", function()
    local function time(filters)
      return kit.time("Conv", { "f16[64,3,224,224]", ("f16[%d,3,16,16]"):format(filters) }, { strides = { 16, 16 } })
    end
    assert.near(1, time(511) / time(512), 0.01)
  end)
end)

describe("a planar float16 depthwise convolution", function()
  local function kernel(channels, side, filter, attrs)
    attrs.group = channels
    local inputs = { ("f16[2,%d,%d,%d]"):format(channels, side, side), ("f16[%d,1,%s]"):format(channels, filter) }
    return names(kit.gpu, "Conv", inputs, attrs)[1]
  end

  it("goes to cuDNN with a square filter that is not dilated", function()
    assert.equal("tiled depthwise", kernel(64, 14, "3,3", {}))
    assert.equal("depthwise", kernel(64, 14, "1,5", {}))
    assert.equal("depthwise", kernel(64, 14, "3,3", { dilations = { 2, 2 } }))
  end)

  it("needs 512 channels for that with a stride, or 256 of a wide image", function()
    local function strided(channels, side) return kernel(channels, side, "3,3", { strides = { 2, 2 } }) end
    assert.same({ "tiled depthwise", "tiled depthwise" }, { strided(512, 14), strided(256, 28) })
    assert.equal("depthwise", strided(256, 14))
  end)
end)

describe("clock_share", function()
  local slowed = kit.rules { clock_share = 0.5 }
  local square = "f32[512,512]"

  it("of a half doubles a product's compute time in a model", function()
    local function compute_ns(rules)
      return kit.graph(rules, { "x: " .. square }, {}, { "y = MatMul(x, x)" }).nodes.y.compute_ns
    end
    assert.near(2 * compute_ns(kit.gpu), compute_ns(slowed), 2)
  end)

  it("leaves an op record alone", function()
    local function time(rules) return rules:op("MatMul", { square, square }, {}, { outputs = { square } }).time_ns end
    assert.equal(time(kit.gpu), time(slowed))
  end)
end)
