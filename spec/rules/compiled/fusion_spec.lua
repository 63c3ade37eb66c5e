local gpu_kit = require("spec.rules.gpu.kit")
local kit = require("spec.rules.compiled.kit")
local node, traffic = kit.node, kit.traffic

-- Bytes of a tensor of 4 x 64 elements.
local HALF, FULL = 512, 1024
local ROWS = { "x: f16[4,64]" }

describe("Inductor's loops", function()
  local DIAMOND = { "a = Relu(x)", "b = Exp(a)", "c = Neg(a)", "y = Add(b, c)" }

  it("run elementwise ops as one kernel", function()
    assert.same({ { HALF, HALF } }, traffic(ROWS, {}, DIAMOND))
  end)

  it("hold no memory between those ops, and keep their counts", function()
    local compiled, eager = kit.graph(ROWS, {}, DIAMOND).totals, kit.graph(ROWS, {}, DIAMOND, gpu_kit.gpu).totals
    assert.same({ HALF, 3 * HALF }, { compiled.peak_activation_bytes, eager.peak_activation_bytes })
    assert.equal(eager.ops, compiled.ops)
  end)

  it("write over a source that nothing reads later", function()
    local function peak(last)
      local nodes = { "p = MatMul(x, w)", "a = Relu(p)", "e = Exp(a)", last }
      return kit.graph(ROWS, { "w: f16[64,64]" }, nodes).totals.peak_activation_bytes
    end
    assert.equal(HALF, peak("y = Neg(e)"))
    assert.equal(2 * HALF + 4 * 4 * 2, peak(node("y = Gemm(e, p)", { transB = 1 })))
  end)

  it("are the same in every dialect", function()
    local nodes = { "a = Relu(x)", "y = AddV2(a, x)" }
    assert.same({ { HALF, HALF } }, traffic(ROWS, {}, nodes, kit.rules(nil, "tensorflow")))
    local aten = kit.rules(nil, "aten"):graph {
      inputs = ROWS,
      nodes = {
        { op = "relu", inputs = { "x" }, outputs = { { name = "a", dtype = "float16", shape = { 4, 64 } } } },
        { op = "add", inputs = { "a", "x" }, outputs = { { name = "y", dtype = "float16", shape = { 4, 64 } } } },
      },
      outputs = { "y" },
    }
    assert.costs({ read_bytes = HALF, written_bytes = HALF }, aten.totals)
  end)

  it("fold casts", function()
    local nodes = { node("a = Cast(x)", { to = 1 }), "b = Exp(a)", node("y = Cast(b)", { to = 10 }) }
    assert.same({ { HALF, HALF } }, traffic(ROWS, {}, nodes))
  end)

  it("read through views, and only the part that is needed", function()
    local nodes = { "t = Transpose(x)", node("a, b = Split(t)", { axis = 0, num_outputs = 2 }), "y = Relu(a)" }
    assert.same({ { HALF // 2, HALF // 2 } }, traffic(ROWS, {}, nodes))
  end)

  it("do not read a tensor that only lends its shape", function()
    assert.same({ { 0, HALF } }, traffic(ROWS, {}, { "z = ZerosLike(x)", "y = Exp(z)" }, kit.rules(nil, "tensorflow")))
  end)

  it("write the parts of a concatenation in place", function()
    local nodes = { "a = Relu(x)", "b = Exp(z)", node("y = Concat(a, b)", { axis = 1 }) }
    assert.same({ { 2 * HALF, 2 * HALF } }, traffic({ "x: f16[4,64]", "z: f16[4,64]" }, {}, nodes))
  end)

  it("share one read with another loop over the same elements", function()
    local nodes = { "a = Relu(x)", "b = Exp(x)", node("y = Gemm(a, b)", { transB = 1 }) }
    assert.same({ { HALF, 2 * HALF } }, traffic(ROWS, {}, nodes))
  end)

  it("stay apart if a library's kernel runs between them", function()
    local nodes = { "a = Relu(x)", "p = MatMul(a, w)", "y = Add(p, x)" }
    assert.same({ { HALF, HALF }, { 2 * HALF, HALF } }, traffic(ROWS, { "w: f16[64,64]" }, nodes))
  end)
end)

describe("Inductor's reductions", function()
  local SCALE = 128 -- bytes of 64 weights

  it("take the ops before and after a normalisation along", function()
    local nodes = { node("a = Cast(x)", { to = 10 }), "n = LayerNormalization(a, g)", "y = Relu(n)" }
    assert.same({ { FULL + SCALE, HALF } }, traffic({ "x: f32[4,64]" }, { "g: f16[64]" }, nodes))
  end)

  it("run a normalisation that is spelt out as one kernel", function()
    local mean = { axes = { 1 } }
    local rules = require("opcost.spec").rules("compiled", { device = gpu_kit.card(), opset = 13 })
    local nodes = { "s = Mul(x, x)", node("m = ReduceMean(s)", mean), "r = Sqrt(m)", "y = Div(x, r)" }
    assert.same({ { HALF, HALF } }, traffic(ROWS, {}, nodes, rules))
  end)

  it("need a second pass if a row's values are not adjacent", function()
    local statistics = 4 * 2 * 4 -- two float32 values for each of 4 columns
    local nodes = { node("y = Softmax(x)", { axis = 0 }) }
    assert.same({ { 2 * HALF + statistics, HALF + statistics } }, traffic({ "x: f16[64,4]" }, {}, nodes))
  end)

  it("follow the adjacent axis through a convolution's layout and through views", function()
    local function read_bytes(nodes)
      table.insert(nodes, 1, "c = Conv(x, w)")
      return traffic({ "x: f16[1,16,4,4]" }, { "w: f16[16,16,1,1]", "s: i64[3]={1,16,16}" }, nodes)[1][1]
    end
    assert.equal(HALF, read_bytes { node("y = Softmax(c)", { axis = 1 }) })
    local swap = node("t = Transpose(r)", { perm = { 0, 2, 1 } })
    assert.equal(HALF, read_bytes { "r = Reshape(c, s)", swap, "y = Softmax(t)" })
    assert.equal(2 * HALF + 16 * 2 * 4, read_bytes { "r = Reshape(c, s)", "y = Softmax(r)" })
  end)

  it("need a second pass if a row is too long for the cache", function()
    local row, statistics = 2 * 20000, 2 * 4
    local expected = { { 2 * row + statistics, row + statistics } }
    assert.same(expected, traffic({ "x: f16[1,20000]" }, {}, { "y = Softmax(x)" }))
  end)

  it("are split if there are few long rows", function()
    local names = kit.kernel_names({ "x: f32[16384]" }, {}, { "y = ReduceSum(x)" }, "y")
    assert.same({ "generated reduction", "combine partial results" }, names)
  end)
end)

describe("a result with several readers", function()
  local SQUARE = { "w: f16[64,64]" }

  it("is computed again by each if that takes few loads", function()
    local nodes = { "s = Add(x, z)", "a = Relu(s)", "p = MatMul(a, w)", "y = Mul(p, s)" }
    local inputs = { "x: f16[4,64]", "z: f16[4,64]" }
    assert.same({ { 2 * HALF, HALF }, { 3 * HALF, HALF } }, traffic(inputs, SQUARE, nodes))
  end)

  it("then takes no memory, but keeps its source there", function()
    local nodes = {
      "p = MatMul(x, w)", "s = Exp(p)", "t = Tanh(p)", "a = Add(s, t)",
      "q = MatMul(a, w)", "b = Mul(q, s)", "y = Mul(b, t)",
    }
    assert.equal(3 * HALF, kit.graph(ROWS, SQUARE, nodes).totals.peak_activation_bytes) -- p, q, and a or y
  end)

  local CHANNELS = 128 -- bytes of each of a batch normalisation's four vectors
  local WEIGHTS = { "w: f16[64,64]", "g: f16[64]", "b: f16[64]", "m: f16[64]", "v: f16[64]" }
  local NORMALIZE = "s = BatchNormalization(x, g, b, m, v)"

  it("is stored if it takes more than four", function()
    local nodes = { NORMALIZE, "a = Relu(s)", "p = MatMul(a, w)", "y = Add(p, s)" }
    assert.same({ { HALF + 4 * CHANNELS, 2 * HALF }, { 2 * HALF, HALF } }, traffic(ROWS, WEIGHTS, nodes))
  end)

  it("is stored in float32 if it is the input of a SiLU", function()
    local nodes = { NORMALIZE, "t = Sigmoid(s)", "u = Mul(s, t)", "a = Relu(u)", "p = MatMul(a, w)", "y = Add(p, u)" }
    assert.same({ { HALF + 4 * CHANNELS, FULL + HALF }, { FULL + HALF, HALF } }, traffic(ROWS, WEIGHTS, nodes))
  end)
end)

describe("a pool", function()
  local IMAGE = { "x: f16[1,4,8,8]" }
  local WINDOW = { kernel_shape = { 2, 2 }, strides = { 2, 2 } }

  it("is one kernel with the ops around it, and writes no indices", function()
    local nodes = { "a = Relu(x)", node("p = MaxPool(a)", WINDOW), "y = Exp(p)" }
    assert.same({ { HALF, HALF // 4 } }, traffic(IMAGE, {}, nodes))
  end)

  it("has its input stored if that takes several loads", function()
    local nodes = { "a = Add(x, z)", node("y = MaxPool(a)", WINDOW) }
    local inputs = { IMAGE[1], "z: f16[1,4,8,8]" }
    assert.same({ { 2 * HALF, HALF }, { HALF, HALF // 4 } }, traffic(inputs, {}, nodes))
  end)

  it("is PyTorch's own if its window has more than 25 elements", function()
    local nodes = { node("y = AveragePool(x)", { kernel_shape = { 6, 6 } }) }
    assert.equal(kit.graph(IMAGE, {}, nodes, gpu_kit.gpu).totals.time_ns, kit.graph(IMAGE, {}, nodes).totals.time_ns)
  end)
end)

describe("a generated kernel", function()
  it("takes the time of its instructions", function()
    -- 1,000 blocks on each multiprocessor. A block of 128 threads issues one instruction a cycle, for 8 elements each.
    local rules = kit.rules { operation_instructions = 10, clock_share = 1, dependent_cycles = 1 }
    local report = kit.graph({ "x: f32[10000,1024]" }, {}, { "a = Relu(x)", "y = Neg(a)" }, rules)
    local expected = 1000 * 8 * (3 + 2 * 10)
    assert.near(expected, report.totals.compute_ns, expected / 100)
  end)

  it("is what an op record runs as", function()
    local record = kit.compiled:op("LayerNormalization", { "f16[4,63]", "f16[63]" }, {}, { outputs = { "f16[4,63]" } })
    assert.costs({ read_bytes = 504 + 126, written_bytes = 504 }, record)
    record = kit.compiled:op("Softmax", { "f16[63,4]" }, { axis = 0 }, { outputs = { "f16[63,4]" } })
    assert.costs({ read_bytes = 2 * 504, written_bytes = 504 }, record)
  end)
end)
