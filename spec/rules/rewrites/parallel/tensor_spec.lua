local kit = require("spec.rules.rewrites.parallel.kit")
local spec = require("opcost.spec")

local node, shapes = kit.node, kit.shapes

local function split(graph, devices, ...) return kit.estimate(graph, { "parallel", { tensor = devices } }, ...) end

---Two sequences of five tokens, 32 wide, with a node `y` that projects `mixed` back.
local function attention_block(weights, nodes, more)
  local graph = { inputs = { "x: f32[2,5,32]" }, weights = weights, nodes = nodes, outputs = { "y" } }
  table.insert(weights, "wo: f32[32,32]")
  table.insert(nodes, node("y = MatMul(mixed, wo)"))
  for key, list in pairs(more or {}) do table.move(list, 1, #list, #graph[key] + 1, graph[key]) end
  return graph
end

local TO_HEADS = { perm = { 0, 2, 1, 3 } }

---Eight query heads of four elements, and two heads of keys and values, which are the same tensor and have a cache.
local function grouped_attention()
  return attention_block({
    "wq: f32[32,32]", "wk: f32[32,8]", "by_head: i64[4]={2,5,-1,4}", "flat: i64[3]={2,5,32}",
  }, {
    node("q = MatMul(x, wq)"), node("q4 = Reshape(q, by_head)"), node("qt = Transpose(q4)", TO_HEADS),
    node("k = MatMul(x, wk)"), node("k4 = Reshape(k, by_head)"), node("kt = Transpose(k4)", TO_HEADS),
    node("keys = Concat(past, kt)", { axis = 2 }), node("present = Cast(keys)", { to = 10 }),
    node("heads = Attention(qt, keys, keys)"),
    node("back = Transpose(heads)", TO_HEADS), node("mixed = Reshape(back, flat)"),
  }, { inputs = { "past: f32[2,2,7,4]" }, outputs = { "present" } })
end

describe("tensor parallelism on an MLP", function()
  it("splits the first layer by columns and the second by rows", function()
    local report = split(kit.mlp(), 4)
    assert.runs({ "Gemm", "Relu", "Gemm", "AllReduce" }, report)
    assert.equal("8,16 16,16 16", shapes(report.named.up.inputs))
    assert.equal("8,16 16,16 16", shapes(report.named.down.inputs))
    assert.costs({ devices = 4, macs = 2 * 8 * 16 * 16, params = 2 * (16 * 16 + 16) }, report.totals)
  end)

  it("sums the partial results on a ring", function()
    assert.costs({ time_ns = 6 * (8 * 16 * 4) // 4 }, split(kit.mlp(), 4).named.down_all_reduce)
  end)

  it("replicates a width that does not divide, and says so", function()
    local report = split(kit.mlp(), 3)
    assert.runs({ "Gemm", "Relu", "Gemm" }, report)
    assert.matches("100.0% of the model's MACs are replicated on every device: 'up'", kit.notes(report), 1, true)
    assert.matches("A split into 3 stops at 'down' (Gemm of [8,64])", kit.notes(report), 1, true)
  end)

  it("does not split across a normalisation", function()
    local graph = kit.mlp()
    graph.nodes[2] = node("act = LayerNormalization(up, b1)")
    assert.runs({ "Gemm", "LayerNormalization", "Gemm" }, split(graph, 4))
  end)

  it("leaves the two factors of a low-rank layer alone", function()
    local graph = kit.mlp()
    graph.nodes[2] = node("act = Identity(up)")
    assert.runs({ "Gemm", "Identity", "Gemm" }, split(graph, 4))
  end)

  it("gives each device its part of both halves of a fused gate", function()
    local report = split({
      inputs = { "x: f32[8,16]" },
      weights = { "w1: f32[16,64]", "w2: f32[32,16]" },
      nodes = {
        node("both = MatMul(x, w1)"), node("gate, up = Split(both)", { axis = 1, num_outputs = 2 }),
        node("act = Mul(gate, up)"), node("y = MatMul(act, w2)"),
      },
      outputs = { "y" },
    }, 4)
    assert.equal("8,8 8,8", shapes(report.named.gate.outputs))
    assert.costs({ macs = 8 * 16 * 16 + 8 * 8 * 16 }, report.totals)
  end)

  it("takes a part of a weight that another op needs whole", function()
    local graph = kit.mlp()
    table.insert(graph.nodes, node("size = ReduceSum(b1)"))
    table.insert(graph.outputs, "size")
    local report = split(graph, 4)
    assert.equal("64 16", shapes { report.nodes[1].inputs[1], report.nodes[1].outputs[1] })
    assert.costs({ op = "Shard", time_ns = 0 }, report.nodes[1])
  end)

  it("splits packed weights with their scales", function()
    local function sizes(k, n) return { K = k, N = n, bits = 4, block_size = 16 } end
    local report = split({
      inputs = { "x: f16[8,32]" },
      weights = { "w1: u8[128,2,8]", "s1: f16[256]", "w2: u8[32,8,8]", "s2: f16[32,8]" },
      nodes = {
        node("up = com.microsoft:MatMulNBits(x, w1, s1)", sizes(32, 128)), node("act = Relu(up)"),
        node("down = com.microsoft:MatMulNBits(act, w2, s2)", sizes(128, 32)),
      },
      outputs = { "down" },
    }, 4)
    assert.equal("8,32 32,2,8 32,2", shapes(report.named.down.inputs))
    assert.costs({ macs = 2 * 8 * 32 * 32, param_bytes = 2 * (32 * 32 // 2 + 64 * 2) }, report.totals)
  end)

  it("splits 8-bit layers, and quantises only a device's own part", function()
    local report = split(kit.mlp(), 4, { "precision", { mode = "fp8" } })
    assert.equal("8,16", shapes(kit.of_type(report, "Quantize")[2].outputs))
    assert.costs({ macs = 2 * 8 * 16 * 16, inaccurate = false }, report.totals)
  end)

  it("refuses a count that is no whole number", function()
    assert.error_matches(function() split(kit.mlp(), 2.5) end, "'tensor' must be a whole number from 1")
  end)
end)

describe("tensor parallelism on attention", function()
  it("gives each device its heads of a fused QKV, through spelt-out attention", function()
    local report = split(attention_block({
      "w: f32[32,96]", "packed: i64[5]={2,5,3,4,8}", "flat: i64[3]={2,5,32}",
      "i0: i64[]={0}", "i1: i64[]={1}", "i2: i64[]={2}", "bias: f32[4,5,5]",
    }, {
      node("qkv = MatMul(x, w)"), node("five = Reshape(qkv, packed)"),
      node("parts = Transpose(five)", { perm = { 2, 0, 3, 1, 4 } }),
      node("q = Gather(parts, i0)"), node("k = Gather(parts, i1)"), node("v = Gather(parts, i2)"),
      node("scores = Einsum(q, k)", { equation = "bhqd,bhkd->bhqk" }), node("biased = Add(scores, bias)"),
      node("shares = Softmax(biased)"), node("heads = MatMul(shares, v)"),
      node("back = Transpose(heads)", TO_HEADS), node("mixed = Reshape(back, flat)"),
    }), 2)
    assert.equal("2,5,3,2,8", shapes(report.named.five.outputs))
    assert.equal("2,2,5,5 2,5,5", shapes(report.named.biased.inputs))
    assert.costs({ macs = 10 * 32 * 48 + 2 * (2 * 2 * 5 * 5 * 8) + 10 * 16 * 32 }, report.totals)
  end)

  it("divides the cache, and what is returned of it", function()
    local report = split(grouped_attention(), 2)
    assert.equal("2,1,7,4 2,1,5,4", shapes(report.named.keys.inputs))
    assert.equal("2,1,12,4", shapes(report.named.present.outputs))
    assert.equal(0, #kit.of_type(report, "AllGather"))
  end)

  it("gives several devices the same key head where there are too few", function()
    local report = split(grouped_attention(), 4)
    assert.equal("2,2,5,4 2,1,12,4 2,1,12,4", shapes(report.named.heads.inputs))
    assert.equal("2,5,32 32,4", shapes(report.named.k.inputs))
  end)

  it("does not cut a head in two", function()
    local report = split(grouped_attention(), 16)
    assert.equal(0, #kit.of_type(report, "AllReduce"))
    assert.matches("A split into 16 stops at 'heads'", kit.notes(report), 1, true)
  end)

  it("recounts the heads of an op that has them side by side", function()
    local report = split(attention_block({ "wq: f32[32,32]", "wk: f32[32,16]" }, {
      node("q = MatMul(x, wq)"), node("k = MatMul(x, wk)"),
      node("mixed = Attention(q, k, k)", { q_num_heads = 8, kv_num_heads = 4 }),
    }), 4)
    assert.equal("2,5,8 2,5,4 2,5,4", shapes(report.named.mixed.inputs))
    assert.costs({ macs = 2 * 2 * 5 * 5 * (4 + 4) }, report.named.mixed)
  end)

  it("gathers queries that are normalised over all their heads", function()
    local report = split(attention_block({ "wq: f32[32,32]", "wk: f32[32,32]", "scale: f32[32]" }, {
      node("q = MatMul(x, wq)"), node("normed = RMSNormalization(q, scale)"), node("k = MatMul(x, wk)"),
      node("mixed = Attention(normed, k, k)", { q_num_heads = 8, kv_num_heads = 8 }),
    }), 4)
    local ops = { "MatMul", "AllGather", "RMSNormalization", "MatMul", "Shard", "Attention", "MatMul", "AllReduce" }
    assert.runs(ops, report)
  end)
end)

describe("tensor parallelism on a vocabulary", function()
  local TIED = {
    inputs = { "tokens: i64[8]" },
    weights = { "words: f32[1001,16]" },
    nodes = { node("x = Gather(words, tokens)"), node("scores = Gemm(x, words)", { transB = 1 }) },
    outputs = { "scores" },
  }

  it("pads a tied table, sums the lookups, and gathers the scores", function()
    local report = split(TIED, 4)
    assert.runs({ "Gather", "AllReduce", "Gemm", "AllGather" }, report)
    assert.costs({ params = 256 * 16, macs = 8 * 16 * 256 }, report.totals)
    assert.equal("8,1001", shapes(report.nodes[4].outputs))
  end)

  it("leaves the scores apart for a loss", function()
    assert.equal(0, #kit.of_type(split(TIED, 4, { "training" }), "AllGather"))
  end)

  it("keeps it whole on request", function()
    assert.runs({ "Gather", "Gemm" }, kit.estimate(TIED, { "parallel", { tensor = 4, vocabulary = false } }))
  end)
end)

describe("tensor parallelism with training", function()
  local function after_a_layer()
    local graph = kit.mlp()
    graph.inputs = { "raw: f32[8,16]" }
    table.insert(graph.nodes, 1, node("x = Mul(raw, gain)"))
    table.insert(graph.weights, "gain: f32[16]")
    return graph
  end

  it("sums the gradient of a block's input once, on the way back", function()
    local report = split(after_a_layer(), 4, { "training" })
    local reduces = kit.of_type(report, "AllReduce")
    assert.same({ 2, "backward", "8,16" }, { #reduces, reduces[2].phase, shapes(reduces[2].inputs) })
    assert.costs({ macs = 3 * 2 * 8 * 16 * 16, gradient_bytes = 4 * (2 * (16 * 16 + 16) + 16) }, report.totals)
    assert.is_false(report.totals.inaccurate)
  end)

  it("splits weights that are quantised at every step", function()
    local report = split(kit.mlp(), 4, { "precision", { mode = "fp8" } }, { "training" })
    assert.costs({ params = 2 * (16 * 16 + 16) }, report.totals)
  end)

  it("sums gradients where the weights are inputs, as in JAX", function()
    local graph = after_a_layer()
    graph.inputs, graph.weights = { "raw: f32[8,16]", table.unpack(graph.weights) }, nil
    local report = split(graph, 4, { "training", { only = { "gain" } } })
    assert.equal("backward", kit.of_type(report, "AllReduce")[2].phase)
  end)

  it("splits the model before it is differentiated", function()
    local report = kit.estimate(kit.mlp(), { "parallel", { tensor = 2, data = 2 } }, { "training" })
    assert.same({ "parallel.tensor", "training", "parallel.data" }, report.rewrites)
    assert.equal(4, report.totals.devices)
  end)
end)

describe("tensor parallelism in other dialects", function()
  it("splits TensorFlow's variables", function()
    local tensorflow = spec.rules("roofline", { device = kit.DEVICE, dialect = "tensorflow" })
    local function variable(name, shape)
      return { op = "VarHandleOp", outputs = { name }, attrs = { dtype = "float32", shape = { shape = shape } } }
    end
    local FLOAT = { dtype = "float32" }
    local report = split(tensorflow:model {
      inputs = { "x: f32[8,16]" },
      nodes = {
        variable("v1", { 16, 64 }), node("w1 = ReadVariableOp(v1)", FLOAT), node("up = MatMul(x, w1)"),
        variable("v2", { 64, 16 }), node("w2 = ReadVariableOp(v2)", FLOAT), node("act = Relu(up)"),
        node("down = MatMul(act, w2)"),
      },
      outputs = { "down" },
    }, 4)
    assert.costs({ macs = 2 * 8 * 16 * 16, params = 2 * 16 * 16, inaccurate = false }, report.totals)
  end)

  it("splits the stacked weights of a scan in StableHLO", function()
    local text = [[
      func.func @main(%x: !x, %a: !w, %b: !w) -> !x {
        %zero = stablehlo.constant dense<0> : !i
        %r:4 = stablehlo.while(%i = %zero, %h = %x, %u = %a, %d = %b) : !i, !x, !w, !w
        cond {
          %trips = stablehlo.constant dense<3> : !i
          %more = stablehlo.compare LT, %i, %trips, SIGNED : (!i, !i) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        } do {
          %o = stablehlo.constant dense<0> : !i
          %u1 = stablehlo.dynamic_slice %u, %i, %o, %o, sizes = [1, 16, 64] : (!w, !i, !i, !i) -> !one
          %d1 = stablehlo.dynamic_slice %d, %i, %o, %o, sizes = [1, 16, 64] : (!w, !i, !i, !i) -> !one
          %u2 = stablehlo.reshape %u1 : (!one) -> !m
          %d2 = stablehlo.reshape %d1 : (!one) -> !m
          %in = stablehlo.negate %h : !x
          %up = stablehlo.dot_general %u2, %in, contracting_dims = [0] x [1] : (!m, !x) -> !wide
          %act = stablehlo.tanh %up : !wide
          %down = stablehlo.dot_general %act, %d2, contracting_dims = [0] x [1] : (!wide, !m) -> !x
          %step = stablehlo.constant dense<1> : !i
          %next = stablehlo.add %i, %step : !i
          stablehlo.return %next, %down, %u, %d : !i, !x, !w, !w
        }
        return %r#1 : !x
      }]]
    local TYPES = {
      i = "i32", x = "8x16xf32", w = "3x16x64xf32", one = "1x16x64xf32", m = "16x64xf32", wide = "64x8xf32",
    }
    text = text:gsub("!(%a+)", function(name) return ("tensor<%s>"):format(TYPES[name]) end)
    local report = split(kit.roofline.engine:read(text), 4)
    assert.costs({ macs = 3 * 2 * 8 * 16 * 16, inaccurate = false }, report.totals)
    assert.equal("3,16,16", shapes { kit.of_type(report, "dynamic_slice")[1].inputs[1] })
    assert.costs({ runs = 3 }, kit.of_type(report, "AllReduce")[1])
    local step = split(kit.roofline.engine:read(text), 4, { "training" })
    assert.equal(2, #kit.of_type(step, "AllReduce"))
  end)

  it("gives each of four devices a quarter of an ATen Llama's products", function()
    local function llama() return kit.roofline.engine:open("examples/llama_1b.pt2") end
    local whole, report = kit.estimate(llama()).totals, split(llama(), 4)
    assert.near(whole.macs / 4, report.totals.macs, whole.macs * 1e-6)
    assert.equal(2 * 16 + 1, #kit.of_type(report, "AllReduce"))
  end)

  it("finds the heads of a graph whose dims are not bound", function()
    local function bert() return kit.roofline.engine:open("examples/bert_base.onnx") end
    local report = split(bert(), 4)
    assert.equal(2 * 12 + 1, #kit.of_type(report, "AllReduce"))
    assert.costs({ macs = kit.estimate(bert()).totals.macs // 4, inaccurate = true }, report.totals)
  end)

  it("leaves a graph that can be saved and built again", function()
    local model = kit.roofline:model(grouped_attention())
    local totals = split(model, 4).totals
    assert.equal(totals.time_ns, kit.estimate(kit.roofline.engine:graph(model:graph())).totals.time_ns)
  end)
end)
