local kit = require("spec.rules.gpu.kit")
local spec = require("opcost.spec")
local node = kit.node

local onnx = spec.rules("gpu", { device = "h100", overlap = "auto" })
local tensorflow = spec.rules("gpu", { device = "h100", overlap = "auto", dialect = "tensorflow" })

local X = "x: f16[8,512,768]"

local function time(rules, weights, nodes)
  local totals = kit.graph(rules, { X }, weights, nodes).totals
  assert.is_false(totals.inaccurate)
  return totals.time_ns
end

local function assert_alike(expected_ns, actual_ns)
  assert.near(1, actual_ns / expected_ns, 0.05)
end

describe("on an H100, ONNX and TensorFlow cost the same for", function()
  describe("a GELU that is spelt out", function()
    local C = { "c: f16[]" }
    local exported = time(onnx, C, { "a = Div(x, c)", "b = Erf(a)", "d = Add(b, c)", "e = Mul(x, d)", "y = Mul(e, c)" })

    it("as ONNX's own op", function()
      assert_alike(exported, time(onnx, {}, { "y = Gelu(x)" }))
    end)

    it("with erf, halving x first", function()
      local nodes = { "h = Mul(c, x)", "a = RealDiv(x, c)", "b = Erf(a)", "d = AddV2(c, b)", "y = Mul(h, d)" }
      assert_alike(exported, time(tensorflow, C, nodes))
    end)

    it("with erfc, as tf.nn.gelu writes it", function()
      local nodes = { "h = Mul(c, x)", "n = Neg(x)", "a = Mul(n, c)", "b = Erfc(a)", "y = Mul(h, b)" }
      assert_alike(exported, time(tensorflow, C, nodes))
    end)
  end)

  describe("a linear layer of rank 3 with a bias", function()
    local W, B = "w: f16[768,3072]", "b: f16[3072]"
    local exported = time(onnx, { W, B }, { "p = MatMul(x, w)", "y = Add(b, p)" })

    it("as a batched product", function()
      assert_alike(exported, time(tensorflow, { W, B }, { "p = BatchMatMulV2(x, w)", "y = AddV2(p, b)" }))
    end)

    it("as Keras writes it, with a reshape on each side of the product", function()
      local weights = { W, B, "flat: i32[2]={4096,768}", "back: i32[3]={8,512,3072}" }
      local nodes = { "r = Reshape(x, flat)", "p = MatMul(r, w)", "s = Reshape(p, back)", "y = BiasAdd(s, b)" }
      assert_alike(exported, time(tensorflow, weights, nodes))
    end)
  end)

  describe("x[:, 0] and the op that reads it", function()
    local exported = time(onnx, { "i: i64[]={0}" }, { node("s = Gather(x, i)", { axis = 1 }), "y = Tanh(s)" })

    it("as a strided slice", function()
      local weights = { "from: i32[2]={0,0}", "to: i32[2]={0,1}", "by: i32[2]={1,1}" }
      local slice = node("s = StridedSlice(x, from, to, by)", { begin_mask = 1, end_mask = 1, shrink_axis_mask = 2 })
      assert_alike(exported, time(tensorflow, weights, { slice, "y = Tanh(s)" }))
    end)

    it("as a gather", function()
      local weights = { "i: i32[]={0}", "axis: i32[]={1}" }
      assert_alike(exported, time(tensorflow, weights, { "s = GatherV2(x, i, axis)", "y = Tanh(s)" }))
    end)
  end)

  it("a stack of two tensors", function()
    local nodes = { "u = Unsqueeze(x, axis)", node("y = Concat(u, u)", { axis = 1 }) }
    local stacked = time(tensorflow, {}, { node("y = Pack(x, x)", { axis = 1, N = 2 }) })
    assert_alike(time(onnx, { "axis: i64[1]={1}" }, nodes), stacked)
  end)
end)
