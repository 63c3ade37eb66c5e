local kit = require("spec.rules.cpu.kit")
local ns, time = kit.ns, kit.time

local WEIGHTS = { weights = { 2 } }

describe("a product on a CPU", function()
  local INPUTS, BYTES = { "f32[8,64]", "f32[64,32]" }, 4 * (512 + 2048 + 256)

  it("runs at the peak on packed weights", function()
    assert.near(ns(8 * 64 * 32 / 32 + 100, BYTES), time("MatMul", INPUTS, {}, WEIGHTS), 1)
  end)

  it("packs a second matrix that is no weight", function()
    assert.equal(ns(512 + 100 + 64 * 32, BYTES), time("MatMul", INPUTS))
  end)

  it("rounds its columns up to whole vectors", function()
    local bytes = 4 * (512 + 64 * 18 + 8 * 18)
    assert.equal(ns(512 + 100, bytes), time("MatMul", { "f32[8,64]", "f32[64,18]" }, {}, WEIGHTS))
  end)

  it("packs nothing for a single row", function()
    assert.equal(ns(64 + 100, 4 * (64 + 2048 + 32)), time("MatMul", { "f32[1,64]", "f32[64,32]" }))
  end)

  it("packs its weights on every run, at its library's speed, where optimize is 0", function()
    local node = kit.rules { optimize = 0, blas_share = 0.5 }:op("MatMul", INPUTS, {}, WEIGHTS)
    assert.near(ns(2 * (512 + 100 + 64 * 32), BYTES), node.time_ns, 1)
  end)

  it("says that it has no rate for 16 bits", function()
    local report = kit.graph({ "x: f16[8,64]" }, { "w: f16[64,32]" }, { "y = MatMul(x, w)" })
    assert.matches("float32's rate", report.uncalibrated[1].reason)
  end)

  it("keeps the roofline's counts", function()
    assert.costs({ macs = 8 * 64 * 32 }, kit.cpu:op("MatMul", INPUTS))
  end)

  it("is two products and a softmax for each head of attention", function()
    local products = 2 * (16 * 16 * 16 / 32 + 16 * 16 + 100)
    local softmax = 16 * (16 + 20)
    local score_traffic = 4 * 1024 / 64
    local head = "f32[1,2,16,16]"
    assert.equal(ns(2 * (products + softmax + score_traffic), 4 * 2048), time("Attention", { head, head, head }))
  end)
end)

describe("a convolution on a CPU", function()
  it("reorders a planar image, and multiplies blocks of channels", function()
    local reorder = ns(1024 / 8, 2 * 4096)
    local inputs = 64 * 16 -- positions times channels
    local main = ns(inputs * 32 / 32, 4 * (1024 + 512 + 2048))
    assert.equal(reorder + main, time("Conv", { "f32[1,16,8,8]", "f32[32,16,1,1]" }, {}, WEIGHTS))
  end)

  it("reads a first layer's three planes as they are, and pays for a lone block and for the ends of rows", function()
    local inputs = 64 * 9 * 3
    local edges = 8 * 9 * 3 / 16 * 10
    local expected = ns(inputs * 16 / 32 * 8 / 6 + edges, 4 * (300 + 432 + 1024))
    assert.equal(expected, time("Conv", { "f32[1,3,10,10]", "f32[16,3,3,3]" }, {}, WEIGHTS))
  end)

  it("runs a depthwise one a vector at a time", function()
    local reorder = ns(1600 / 8, 2 * 6400)
    local main = ns(64 * 9 + 8 * 20, 4 * (1600 + 144 + 1024))
    assert.equal(reorder + main, time("Conv", { "f32[1,16,10,10]", "f32[16,1,3,3]" }, { group = 16 }, WEIGHTS))
  end)

  it("unfolds the windows where the channels do not suit blocks", function()
    local windows = 18 * 9 * 64
    local cycles = 2 * windows / 32 + 2 * windows + 100 -- multiplying, then unfolding and packing
    assert.equal(ns(cycles, 4 * (1800 + 324 + 128)), time("Conv", { "f32[1,18,10,10]", "f32[2,18,3,3]" }, {}, WEIGHTS))
  end)
end)

describe("a pool on a CPU", function()
  local IMAGE, WINDOW = { "f32[1,16,8,8]" }, { kernel_shape = { 2, 2 }, strides = { 2, 2 } }

  it("takes a vector of channels at a time", function()
    assert.equal(ns(1024 / 8, 2 * 4096) + ns(16 * 4 + 4 * 20, 4096 + 1024), time("MaxPool", IMAGE, WINDOW))
  end)

  it("is a scalar loop where optimize is 0", function()
    assert.near(ns(1024 * 5, 4096 + 1024), kit.rules { optimize = 0 }:op("MaxPool", IMAGE, WINDOW).time_ns, 1)
  end)
end)

describe("a loop on a CPU", function()
  for _, case in ipairs {
    { "vectorises a sum", "Add", { "f32[1024]", "f32[1024]" }, {}, 1024 / 8 + 20, 3 * 1024 },
    { "starts again for each run of a broadcast", "Add", { "f32[256,4]", "f32[4]" }, {}, 128 + 256 * 20, 2052 },
    { "pays more for an error function", "Erf", { "f32[64]" }, {}, 64 * (12 / 8 + 1) + 20, 128 },
    { "takes logarithms one at a time", "Log", { "f32[64]" }, {}, 64 * 5, 128 },
    { "copies the rows of a transpose", "Transpose", { "f32[4,8,16]" }, { perm = { 1, 0, 2 } }, 32 * 20, 1024 },
    { "transposes matrices by tiles", "Transpose", { "f32[2,4,4,16]" }, { perm = { 0, 3, 1, 2 } }, 512 / 2, 1024 },
    { "indexes each element of a reversal of axes", "Transpose", { "f32[4,8,16]" }, {}, 512 * 3 * 5, 1024 },
    { "concatenates by runs", "Concat", { "f32[8,16]", "f32[8,16]" }, { axis = 1 }, 16 * 10, 512 },
    { "takes a softmax by rows", "Softmax", { "f32[8,64]" }, {}, 8 * (64 + 20), 1024 },
    { "transposes for a softmax across rows", "Softmax", { "f32[8,64]" }, { axis = 0 }, 512 * 5 * 5, 1024 },
    { "normalises by rows", "LayerNormalization", { "f32[8,64]", "f32[64]" }, {}, 8 * (128 + 20), 1088 },
  } do
    local claim, op, inputs, attrs, cycles, elements = table.unpack(case)
    it(claim, function() assert.near(ns(cycles, 4 * elements), time(op, inputs, attrs), 1) end)
  end

  it("finds in the shared cache what does not fit a core's own", function()
    local elements, own_bytes = 1 << 19, 1 << 20
    assert.equal(ns(elements / 8 + 20 + 3 * own_bytes / 32, own_bytes), time("Neg", { ("f32[%d]"):format(elements) }))
  end)
end)

describe("threads", function()
  local all_cores = kit.rules { threads = 0 }

  it("share a large kernel, at the cost of a fork", function()
    local cycles = 256 ^ 3 / 32 + 100 + 3 * 4 * 256 * 256 / 64
    local node = all_cores:op("MatMul", { "f32[256,256]", "f32[256,256]" }, {}, WEIGHTS)
    assert.equal(math.ceil(cycles / 4) + 1000 + 100, node.time_ns)
  end)

  it("leave a small one to one thread", function()
    assert.equal(time("Log", { "f32[64]" }), all_cores:op("Log", { "f32[64]" }).time_ns)
  end)

  it("have a core's bandwidth each, up to the device's", function()
    local function memory_ns(threads)
      return kit.rules { threads = threads }:op("Neg", { "f32[50000000]" }).memory_ns
    end
    assert.near(4e8 / 10, memory_ns(1), 1)
    assert.near(4e8 / 20, memory_ns(4), 1)
  end)
end)

describe("the shipped CPUs", function()
  it("keep the roofline as their own rules", function()
    for _, device in ipairs { "xeon-8480", "epyc-9654" } do
      assert.is_nil(require("opcost").new { device = device }:device().rules)
    end
  end)
end)
