local kit = require("spec.rules.gpu.kit")
local kernels = kit.kernels_by_node

describe("fusion on a GPU", function()
  local LAYER = { "w: f16[64,32]", "b: f16[32]" }

  it("adds a linear layer's bias in its product", function()
    assert.same({ 1, 0 }, kernels({ "x: f16[8,64]" }, LAYER, { "p = MatMul(x, w)", "y = Add(b, p)" }))
  end)

  it("does the same for TensorFlow", function()
    local rules = kit.rules(nil, { dialect = "tensorflow" })
    local report = kit.graph(rules, { "x: f16[8,64]" }, LAYER, { "p = MatMul(x, w)", "y = BiasAdd(p, b)" })
    assert.costs({ fused_into = "p", time_ns = 0, ops = 8 * 32 }, report.nodes.y)
  end)

  it("leaves a residual sum to its own kernel", function()
    assert.same({ 1, 1 }, kernels({ "x: f16[8,64]", "r: f16[8,32]" }, LAYER, { "p = MatMul(x, w)", "y = Add(p, r)" }))
  end)

  it("leaves the bias to its own kernel after a product of a view", function()
    local nodes = { "t = Transpose(x)", "p = MatMul(t, w)", "y = Add(p, b)" }
    assert.same({ 0, 1, 1 }, kernels({ "x: f16[64,8]" }, LAYER, nodes))
  end)

  it("runs SiLU as one kernel", function()
    assert.same({ 1, 0 }, kernels({ "x: f32[8]" }, {}, { "s = Sigmoid(x)", "y = Mul(x, s)" }))
  end)

  it("runs a gate on another tensor as two", function()
    assert.same({ 1, 1 }, kernels({ "x: f32[8]", "z: f32[8]" }, {}, { "s = Sigmoid(x)", "y = Mul(z, s)" }))
  end)

  it("runs a reciprocal square root as one kernel", function()
    assert.same({ 1, 0 }, kernels({ "x: f32[8]" }, {}, { "s = Sqrt(x)", "y = Reciprocal(s)" }))
  end)

  it("runs a GELU that is spelt out as one kernel", function()
    local nodes = { "a = Div(x, c)", "b = Erf(a)", "d = Add(b, c)", "e = Mul(x, d)", "y = Mul(e, c)" }
    assert.same({ 0, 1, 0, 0, 0 }, kernels({ "x: f32[8]" }, { "c: f32[]" }, nodes))
  end)

  it("leaves the arithmetic before and after a GELU to its own kernels", function()
    local nodes = {
      "x = Mul(u, c)", "h = Mul(x, c)", "a = Div(x, c)", "b = Erf(a)", "d = Add(b, c)", "g = Mul(h, d)",
      "y = Mul(g, c)",
    }
    assert.same({ 1, 0, 0, 1, 0, 0, 1 }, kernels({ "u: f32[8]" }, { "c: f32[]" }, nodes))
  end)

  it("does not take an error function that gates another tensor for a GELU", function()
    local nodes = { "a = Div(x, c)", "b = Erf(a)", "d = Add(b, c)", "y = Mul(z, d)" }
    assert.same({ 1, 1, 1, 1 }, kernels({ "x: f32[8]", "z: f32[8]" }, { "c: f32[]" }, nodes))
  end)

  it("keeps a product's kernel apart from its bias if another op reads the product", function()
    local nodes = { "p = MatMul(x, w)", "a = Add(p, b)", "y = Mul(a, p)" }
    assert.same({ 1, 1, 1 }, kernels({ "x: f16[8,64]" }, LAYER, nodes))
  end)

  it("does not take a second sum for a bias", function()
    assert.same({ 1, 1 }, kernels({ "x: f16[8,64]" }, LAYER, { "p = Gemm(x, w, b)", "y = Add(p, b)" }))
  end)

  it("fuses small tensors whose values are followed but not known", function()
    local nodes = { "p = Pow(x, two)", "s = Sqrt(p)", "y = Reciprocal(s)" }
    assert.same({ 1, 1, 0 }, kernels({ "x: f32[8]" }, { "two: f32[]={2}" }, nodes))
  end)

  describe("of a variance", function()
    local x = { "x: f32[8,64]" }
    local nodes = { "m = ReduceMean(x)", "d = Sub(x, m)", "s = Mul(d, d)", "v = ReduceMean(s)" }

    it("is one reduction", function()
      assert.same({ 1, 0, 0, 0 }, kit.kernels_by_node(x, {}, nodes))
    end)

    it("leaves a normalisation that is written out, whose differences are read again", function()
      local normalised = table.move(nodes, 1, 4, 1, { [5] = "y = Div(d, v)" })
      assert.same({ 1, 1, 1, 1, 1 }, kit.kernels_by_node(x, {}, normalised))
    end)
  end)

  describe("of attention that is spelt out", function()
    local function softmax_kernels(dims, key)
      local nodes = { "a = Mul(x, c)", "b = Mul(x, c)", ("s = MatMul(a, %s)"):format(key), "p = Softmax(s)",
        "y = MatMul(p, b)" }
      return kit.kernels_by_node({ "x: f32" .. dims }, { "c: f32[]" }, nodes)[4]
    end

    it("adds the math back end's four kernels where both operands are scaled", function()
      assert.equal(5, softmax_kernels("[2,8,8]", "b"))
    end)

    it("adds none where one is, or where a fused kernel could have run", function()
      assert.same({ 1, 1 }, { softmax_kernels("[2,8,8]", "x"), softmax_kernels("[1,2,8,8]", "b") })
    end)
  end)

  it("applies a group normalisation's scale and shift in its own kernels", function()
    local weights = { "one: f32[2]", "to: i64[4]={1,4,3,3}", "w: f32[4,1,1]" }
    local nodes = { "n = InstanceNormalization(x, one, one)", "r = Reshape(n, to)", "m = Mul(r, w)", "y = Add(m, w)" }
    assert.same({ 3, 0, 0, 0 }, kernels({ "x: f32[1,2,18]" }, weights, nodes))
  end)
end)
