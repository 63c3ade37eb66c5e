-- Each family's backward kernels, and what it saves. The values follow from PyTorch's derivative formulas.
local kit = require("spec.rules.rewrites.training.kit")

local node = kit.node
local FLOAT, INDEX = 4, 8

local function step(...) return kit.step(kit.after_weight(...)) end

---The op under test is called `y`.
local function expect(report, kernels, saved_bytes)
  assert.equal(kernels, kit.kernels(report, "backward", "y"))
  assert.costs({ saved_bytes = saved_bytes, inaccurate = false }, report.totals)
end

describe("The backward pass of a product", function()
  it("makes a linear layer three products of one size, and sums its bias's gradient", function()
    local report = step("[2,3]", { "y = Gemm(h, w, b)" }, { "w: f32[3,5]", "b: f32[5]" })
    expect(report, "MatMulGradInput MatMulGradWeights sum", 2 * 3 * FLOAT)
    local backward = kit.nodes(report, "backward", "y")
    assert.gives({ "f32[2,3]" }, backward[1])
    assert.gives({ "f32[3,5]" }, backward[2])
    assert.costs({ macs = 3 * 2 * 3 * 5, gradient_bytes = (6 + 15 + 5) * FLOAT }, report.totals)
  end)

  it("gives the model's input no gradient", function()
    local report = kit.step(kit.graph({ "x: f32[2,3]" }, { "w: f32[3,5]" }, { "y = MatMul(x, w)" }))
    expect(report, "MatMulGradWeights", 2 * 3 * FLOAT)
    assert.equal(2 * 2 * 3 * 5, report.totals.macs)
  end)

  it("saves no activation where the other factor needs no gradient", function()
    expect(step("[2,3]", { "y = MatMul(h, m)" }, {}, { "m: f32[3,5]" }), "MatMulGradInput", 3 * 5 * FLOAT)
  end)

  it("saves a factor as it was broadcast along a part of the batch, and sums its gradient", function()
    local report = step("[7,4,2,3]", { "y = MatMul(h, w)" }, { "w: f32[4,3,5]" })
    expect(report, "MatMulGradInput MatMulGradWeights sum", 7 * 4 * (2 * 3 + 3 * 5) * FLOAT)
  end)
end)

describe("An einsum", function()
  local function saved_bytes(equation)
    local einsum = node("y = Einsum(h, w)", { equation = equation })
    return step("[2,3,4]", { einsum }, { "w: f32[5,3,4]" }).totals.saved_bytes
  end

  it("saves no weight whose summed dims are in the order of their letters", function()
    assert.equal(2 * 3 * 4 * FLOAT, saved_bytes("bdn,hdn->bh"))
  end)

  it("saves a reordered copy of any other", function()
    assert.equal((2 * 3 * 4 + 5 * 3 * 4) * FLOAT, saved_bytes("bnd,hnd->bh"))
  end)
end)

describe("The backward pass of a convolution", function()
  it("is two more of its size, with groups too", function()
    local conv = node("y = Conv(h, w, b)", { group = 2 })
    local report = step("[1,4,8,8]", { conv }, { "w: f32[6,2,3,3]", "b: f32[6]" })
    expect(report, "ConvGradInput ConvGradFilter sum", 4 * 8 * 8 * FLOAT)
    assert.equal(2 * (6 * 6 * 6) * (2 * 3 * 3), kit.macs(report, "backward"))
  end)

  it("is the same for a transposed one", function()
    local report = step("[1,4,6,6]", { "y = ConvTranspose(h, w)" }, { "w: f32[4,2,3,3]" })
    expect(report, "ConvGradInput ConvGradFilter", 4 * 6 * 6 * FLOAT)
    assert.equal(2 * (4 * 6 * 6) * (2 * 3 * 3), kit.macs(report, "backward"))
  end)
end)

describe("The backward pass of attention", function()
  it("is one kernel of five products, and saves no scores", function()
    local report = step("[1,2,5,4]", { "y = Attention(h, k, v)" }, {}, { "k: f32[1,2,7,4]", "v: f32[1,2,7,4]" })
    local queries, keys, rows = 2 * 5 * 4, 2 * 7 * 4, 2 * 5
    expect(report, "AttentionGrad", (2 * queries + 2 * keys + rows) * FLOAT)
    assert.equal(5 * (2 * 5 * 7) * 4, kit.macs(report, "backward"))
  end)
end)

describe("The backward pass of a recurrent layer", function()
  it("has twice its products, and saves every step's gates and state", function()
    local lstm = node("y = LSTM(h, w, r)", { hidden_size = 4 })
    local report = step("[5,2,3]", { lstm }, { "w: f32[1,16,3]", "r: f32[1,16,4]" })
    expect(report, "RecurrentGradInput RecurrentGradWeights", 5 * 2 * (3 + 4 + 5 * 4) * FLOAT)
    assert.equal(2 * 5 * 2 * 16 * (3 + 4), kit.macs(report, "backward"))
  end)
end)

describe("The backward pass of an elementwise op", function()
  it("saves the result of a ReLU, which the next layer saves too", function()
    local report = step("[2,3]", { "r = Relu(h)", "y = MatMul(r, w)" }, { "w: f32[3,5]" })
    assert.equal("threshold_backward", kit.kernels(report, "backward", "r"))
    assert.equal(6 * FLOAT, report.totals.saved_bytes)
  end)

  it("saves the input of a GELU, beside its result for the next layer", function()
    local report = step("[2,3]", { "r = Gelu(h)", "y = MatMul(r, w)" }, { "w: f32[3,5]" })
    assert.equal(2 * 6 * FLOAT, report.totals.saved_bytes)
  end)

  it("takes a sigmoid and a product as the SiLU that they spell", function()
    expect(step("[2,3]", { "s = Sigmoid(h)", "y = Mul(h, s)" }), "silu_backward", 6 * FLOAT)
  end)

  it("marks a GELU that is spelt out with tanh, which a model may or may not run as one op", function()
    local gelu = { "a = Pow(h, k)", "b = Mul(a, k)", "c = Add(h, b)", "t = Tanh(c)", "g = Add(t, k)", "y = Mul(h, g)" }
    local report = step("[2,3]", gelu, { "k: f32[]" })
    assert.is_true(report.totals.inaccurate)
    assert.matches("custom autograd.Function", kit.notes(report), 1, true)
  end)

  it("does not take another gate with a tanh for a GELU", function()
    local gate = { "a = MatMul(h, w)", "t = Tanh(a)", "y = Mul(h, t)" }
    assert.is_false(step("[2,3]", gate, { "w: f32[3,3]" }).totals.inaccurate)
  end)

  it("starts no kernel for an addition, but sums over what was broadcast", function()
    expect(step("[2,3]", { "y = Add(h, b)" }, { "b: f32[3]" }), "sum", 0)
  end)

  it("adds up the gradients of a tensor that is read twice", function()
    expect(step("[2,3]", { "y = Mul(h, h)" }), "mul mul add", 6 * FLOAT)
  end)

  it("stops at a function that is flat", function()
    local report = step("[2,3]", { "f = Floor(h)", "y = Add(f, b)" }, { "b: f32[3]" })
    assert.equal(3 * FLOAT, report.totals.gradient_bytes)
  end)
end)

describe("The backward pass along rows", function()
  it("saves a layer normalisation's input, mean and deviation", function()
    local report = step("[2,3]", { "y = LayerNormalization(h, g, b)" }, { "g: f32[3]", "b: f32[3]" })
    expect(report, "NormGradInput NormGradWeights", (6 + 2 * 2) * FLOAT)
  end)

  it("trains a batch normalisation, whose stored statistics get no gradient", function()
    local weights = { "g: f32[3]", "b: f32[3]", "mean: f32[3]", "var: f32[3]" }
    local report = step("[2,3,4]", { "y = BatchNormalization(h, g, b, mean, var)" }, weights)
    assert.equal("Add BatchNormTraining mean", kit.kernels(report, "forward"))
    expect(report, "NormGradInput", (24 + 2 * 3) * FLOAT)
    assert.equal((24 + 2 * 3) * FLOAT, report.totals.gradient_bytes)
  end)

  it("saves a softmax's result", function() expect(step("[2,3]", { "y = Softmax(h)" }), "SoftmaxGrad", 6 * FLOAT) end)

  it("saves nothing for a mean, and both ends of a maximum", function()
    expect(step("[2,3]", { "y = ReduceMean(h, axes)" }, { "axes: i64[1]={1}" }), "div", 0)
    expect(step("[2,3]", { "y = ReduceMax(h, axes)" }, { "axes: i64[1]={1}" }), "eq mul", (6 + 2) * FLOAT)
  end)

  it("runs a running sum from the other end", function()
    expect(step("[2,3]", { "y = CumSum(h, axis)" }, { "axis: i64[]={1}" }), "flip cumsum flip", 0)
  end)
end)

describe("The backward pass of an op that picks elements", function()
  it("gives an embedding a gradient as large as its table, and saves the indices", function()
    local report = kit.step(kit.graph({ "ids: i64[5]" }, { "table: f32[100,8]" }, { "y = Gather(table, ids)" }))
    expect(report, "zeros ScatterAdd", 5 * INDEX)
    assert.equal(100 * 8 * FLOAT, report.totals.gradient_bytes)
  end)

  it("gathers the gradient of a scatter's updates", function()
    local inputs = { "table: f32[9,3]", "at: i64[2,1]" }
    expect(step("[2,3]", { "y = ScatterND(table, at, h)" }, {}, inputs), "ScatterGrad", 2 * INDEX)
  end)

  it("saves a max pool's input and indices", function()
    local pool = node("y = MaxPool(h)", { kernel_shape = { 2, 2 }, strides = { 2, 2 } })
    expect(step("[1,3,4,4]", { pool }), "PoolGrad", 48 * FLOAT + 12 * INDEX)
  end)

  it("saves the indices of the largest values", function()
    expect(step("[2,9]", { "y, at = TopK(h, k)" }, { "k: i64[1]={4}" }), "zeros ScatterAdd", 2 * 4 * INDEX)
  end)

  it("adds a resized gradient back, and saves nothing", function()
    local resize = { op = "Resize", name = "y", inputs = { "h", "", "", "sizes" }, outputs = { "y" } }
    expect(step("[1,1,2,2]", { resize }, { "sizes: i64[4]={1,1,4,4}" }), "zeros ScatterAdd", 0)
  end)
end)

describe("The backward pass of a copy", function()
  it("is free for a transpose and a concatenation", function()
    expect(step("[2,3]", { "y = Transpose(h)" }), "", 0)
    expect(step("[2,3]", { node("y = Concat(h, x)", { axis = 0 }) }), "", 0)
  end)

  it("puts a slice's gradient among zeros", function()
    local report = step("[9,3]", { "y = Slice(h, from, to)" }, { "from: i64[1]={0}", "to: i64[1]={2}" })
    expect(report, "zeros SliceGrad", 0)
    assert.equal(2 * 3 * FLOAT, kit.nodes(report, "backward", "y")[2].written_bytes)
  end)

  it("joins the parts of a split, with zeros for one that is not used", function()
    expect(step("[4,3]", { node("y, rest = Split(h)", { num_outputs = 2 }) }), "zeros cat", 0)
  end)
end)

describe("The backward pass of a loop", function()
  local function loop(nodes)
    local trip = kit.body({ "i: i64[]", "go: bool[]", "s: f32[2,3]" }, nodes, { "go", "next" })
    local owner = { op = "Loop", name = "y", inputs = { "trips", "", "x" }, outputs = { "y" }, attrs = { body = trip } }
    return kit.step(kit.graph({ "x: f32[2,3]" }, { "trips: i64[]={10}", "w: f32[3,3]" }, { owner }))
  end

  it("runs on every trip, and keeps what every trip saves", function()
    local report = loop { "p = MatMul(s, w)", "next = Gelu(p)" }
    assert.equal(10 * 2 * (2 * 3 * 3), kit.macs(report, "backward"))
    assert.costs({ saved_bytes = 10 * 2 * 6 * FLOAT, gradient_bytes = 9 * FLOAT, inaccurate = false }, report.totals)
    assert.is_true(report.totals.peak_activation_bytes > report.totals.saved_bytes)
  end)

  it("adds each trip's gradient to a weight's", function()
    local report = loop { "next = MatMul(s, w)" }
    assert.equal("MatMulGradInput MatMulGradWeights add", kit.kernels(report, "backward", "y/next"))
  end)

  it("goes through the lists that hold tensors", function()
    local nodes = { "list = SequenceConstruct(h, x)", "y = SequenceAt(list, first)" }
    assert.costs({ gradient_bytes = 6 * FLOAT }, step("[2,3]", nodes, { "first: i64[]={0}" }).totals)
  end)
end)

describe("An op with no backward rule", function()
  local GRAPH = kit.after_weight("[3,3]", { "y = Det(h)" })

  it("is marked and named, and lets the gradient through", function()
    local report = kit.step(GRAPH)
    assert.costs({ op = "UnknownGradient", reason = "Det has no backward rule" }, kit.nodes(report, "backward", "y")[1])
    assert.costs({ inaccurate = true, gradient_bytes = 9 * FLOAT }, report.totals)
    assert.matches("Det has no backward rule", kit.notes(report), 1, true)
  end)

  it("may get one from the user", function()
    local folders = require("spec.engine.kit")
    finally(folders.tidy)
    local path = folders.folder {
      ["mine.lua"] = [[return require("rewrites.training.define") {
        Det = function(step) step:give(1, step:aten("mul", { step:input(1), step.gradient })) end,
      }]],
    }
    expect(kit.rules:rewrite(path .. "/mine.lua", GRAPH), "mul", 9 * FLOAT)
  end)
end)
