local kit = require("spec.rules.cpu.kit")
local kernels = kit.kernels_by_node

local IMAGE = { "x: f32[1,16,8,8]" }
local LAYER = { "w: f32[16,16,1,1]", "s: f32[16]", "c: f32[]" }
local BLOCK = {
  "a = Conv(x, w)", "b = Conv(a, w)", "n = BatchNormalization(b, s, s, s, s)", "r = Add(n, a)", "y = Relu(r)",
}

describe("onnxruntime's blocks of channels", function()
  it("are made before the first convolution, and kept for the next", function()
    assert.same({ 2, 1, 1 }, kernels(IMAGE, LAYER, { "a = Conv(x, w)", "g = Gelu(a)", "y = Conv(g, w)" }))
  end)

  it("are undone for an op that needs planes, and made again", function()
    assert.same({ 2, 2, 2 }, kernels(IMAGE, LAYER, { "a = Conv(x, w)", "e = Exp(a)", "y = Conv(e, w)" }))
  end)

  it("are undone for a view", function()
    assert.same({ 2, 1 }, kernels(IMAGE, LAYER, { "a = Conv(x, w)", "y = Flatten(a)" }))
  end)

  it("are not used with narrow vectors", function()
    assert.same({ 1 }, kernels(IMAGE, LAYER, { "y = Conv(x, w)" }, {}, { extra = { vector_bytes = 16 } }))
  end)
end)

describe("fusion on a CPU", function()
  it("runs a batch normalisation, a residual sum and an activation in their convolution", function()
    assert.same({ 2, 1, 0, 0, 0 }, kernels(IMAGE, LAYER, BLOCK))
  end)

  it("charges nothing for them but the traffic", function()
    local alone = kit.graph(IMAGE, LAYER, { "a = Conv(x, w)" })
    local fused = kit.graph(IMAGE, LAYER, { "a = Conv(x, w)", "y = Relu(a)" })
    assert.near(alone.totals.time_ns, fused.totals.time_ns, 1)
  end)

  it("fuses no sum after the activation", function()
    local nodes = { "a = Conv(x, w)", "b = Conv(a, w)", "r = Relu(b)", "y = Add(r, a)" }
    assert.same({ 2, 1, 0, 1 }, kernels(IMAGE, LAYER, nodes))
  end)

  it("fuses nothing into a convolution whose result two ops read", function()
    assert.same({ 2, 1, 1 }, kernels(IMAGE, LAYER, { "a = Conv(x, w)", "r = Relu(a)", "y = Add(r, a)" }))
  end)

  it("adds the bias in a product of two matrices, but not of a batch", function()
    local weights, nodes = { "w: f32[16,16]", "b: f32[16]" }, { "p = MatMul(x, w)", "y = Add(p, b)" }
    assert.same({ 1, 0 }, kernels({ "x: f32[8,16]" }, weights, nodes))
    assert.same({ 1, 1 }, kernels({ "x: f32[2,8,16]" }, weights, nodes))
  end)

  for name, nodes in pairs {
    ["SiLU"] = { "a = Sigmoid(x)", "y = Mul(x, a)" },
    ["a bias and a GELU"] = { "a = Add(x, s)", "y = Gelu(a)" },
    ["a GELU by erf"] = { "a = Div(x, c)", "b = Erf(a)", "d = Add(b, c)", "e = Mul(x, d)", "y = Mul(e, c)" },
    ["a GELU by tanh"] = {
      "a = Pow(x, c)", "b = Mul(a, c)", "d = Add(x, b)", "e = Mul(d, c)", "f = Tanh(e)", "g = Add(f, c)",
      "y = Mul(x, g)",
    },
    ["a layer normalisation"] = {
      "m = ReduceMean(x)", "d = Sub(x, m)", "p = Pow(d, c)", "v = ReduceMean(p)", "e = Add(v, c)", "r = Sqrt(e)",
      "n = Div(d, r)", "a = Mul(n, s)", "y = Add(a, s)",
    },
  } do
    it(("runs %s as one kernel"):format(name), function()
      local total = 0
      for _, count in ipairs(kernels({ "x: f32[1,4,16]" }, LAYER, nodes)) do total = total + count end
      assert.equal(1, total)
    end)
  end

  it("gives a residual sum and its layer normalisation their own speed", function()
    local nodes = { "a = Add(x, z)", "y = LayerNormalization(a, s)" }
    local report = kit.graph({ "x: f32[1,4,16]", "z: f32[1,4,16]" }, LAYER, nodes)
    assert.equal(kit.ns(4 * (16 * 16 + 20), 3 * 256), report.totals.time_ns)
  end)

  it("computes a chain of ops on weights before the run", function()
    local nodes = { "a = Exp(w)", "b = Identity(a)", "d = Mul(b, c)", "y = Conv(x, d)" }
    assert.same({ 0, 0, 0, 2 }, kernels(IMAGE, LAYER, nodes))
  end)

  it("runs each op by itself, reordering its image, its weights and its result, where optimize is 0", function()
    assert.same({ 4, 4, 1, 1, 1 }, kernels(IMAGE, LAYER, BLOCK, { optimize = 0 }))
  end)

  it("says then that the framework's own time is left out", function()
    local report = kit.graph(IMAGE, LAYER, BLOCK, kit.rules { optimize = 0 })
    assert.matches("between the ops", report.uncalibrated[1].reason)
  end)

  it("is the same for TensorFlow", function()
    local rules = kit.rules(nil, nil, "tensorflow")
    local nodes = { "p = MatMul(x, w)", "a = BiasAdd(p, b)", "y = Relu(a)" }
    local report = kit.graph({ "x: f32[8,16]" }, { "w: f32[16,16]", "b: f32[16]" }, nodes, rules)
    assert.costs({ fused_into = "p", time_ns = 0 }, report.nodes.y)
  end)
end)
