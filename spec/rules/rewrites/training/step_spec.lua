-- A whole training step: which weights are trained, the update, checkpoints, and the totals.
local describe_graph = require("opcost.spec.describe").graph
local kit = require("spec.rules.rewrites.training.kit")

local FLOAT = 4
local WEIGHTS = 3 * 4 + 4 * 5

local function two_layers(dtype)
  local weights = { "w1: " .. dtype .. "[3,4]", "w2: " .. dtype .. "[4,5]" }
  return kit.graph({ "x: " .. dtype .. "[2,3]" }, weights, {
    kit.scoped("net.first", "a = MatMul(x, w1)"),
    kit.scoped("net.first", "b = Gelu(a)"),
    kit.scoped("net.second", "y = MatMul(b, w2)"),
  })
end
local NET = two_layers("f32")

local function refuses(words, graph, params)
  assert.error_matches(function() kit.step(graph, params) end, words, 1, true)
end

local function traffic(report)
  local read, written = 0, 0
  for _, node in ipairs(kit.nodes(report, "update")) do
    read, written = read + node.read_bytes, written + node.written_bytes
  end
  return { read, written }
end

describe("The weights that are trained", function()
  it("have one gradient although they are tied", function()
    local report = kit.step(kit.graph({ "x: f32[2,3]" }, { "w: f32[3,3]" }, { "h = MatMul(x, w)", "y = MatMul(h, w)" }))
    assert.equal("MatMulGradWeights add", kit.kernels(report, "backward", "h"))
    assert.equal(9 * FLOAT, report.totals.gradient_bytes)
  end)

  it("do not include one that nothing reads", function()
    local graph = kit.graph({ "x: f32[2,3]" }, { "w: f32[3,5]", "spare: f32[7]" }, { "y = MatMul(x, w)" })
    local totals = kit.step(graph, { optimizer = "adamw" }).totals
    assert.costs({ params = 15 + 7, gradient_bytes = 15 * FLOAT, optimizer_bytes = 2 * 15 * FLOAT }, totals)
  end)

  it("leave out a frozen scope, where the backward pass then ends", function()
    for _, params in ipairs { { frozen = { "first" } }, { only = { "second" } }, { frozen = { "w1" } } } do
      local report = kit.step(NET, params)
      assert.equal(2 * 4 * 5, kit.macs(report, "backward"))
      assert.costs({ gradient_bytes = 20 * FLOAT, saved_bytes = 2 * 4 * FLOAT }, report.totals)
    end
  end)

  it("get their gradients through a frozen layer", function()
    assert.equal("MatMulGradInput", kit.kernels(kit.step(NET, { frozen = { "second" } }), "backward", "y"))
  end)

  it("must be some, and a scope must exist", function()
    refuses("there is nothing to train", NET, { frozen = { "net" } })
    refuses("frozen=frist matches nothing", NET, { frozen = { "frist" } })
    refuses("checkpoint=third matches nothing", NET, { checkpoint = { "third" } })
  end)

  it("do not include a table of sines that only scales larger tensors", function()
    local graph = kit.after_weight("[5,2,3]", { "a = Mul(h, sines)", "y = Mul(a, sines)" }, { "sines: f32[2,3]" })
    assert.equal(30 * FLOAT, kit.step(graph).totals.gradient_bytes)
  end)

  it("do not include the mean that an image is centred by", function()
    local weights = { "mean: f32[3,1,1]", "w: f32[2,3,1,1]" }
    local graph = kit.graph({ "x: f32[1,3,4,4]" }, weights, { "h = Sub(x, mean)", "y = Conv(h, w)" })
    assert.equal(6 * FLOAT, kit.step(graph).totals.gradient_bytes)
  end)

  it("are inputs in a graph that stores none, known by their use", function()
    local graph = kit.graph({ "w: f32[3,5]", "b: f32[5]", "x: f32[2,3]" }, {}, { "h = MatMul(x, w)", "y = Add(h, b)" })
    local report = kit.step(graph)
    assert.costs({ params = 20, gradient_bytes = 20 * FLOAT, saved_bytes = 6 * FLOAT }, report.totals)
    assert.matches("2 count as weights by their use, and as data: x.", kit.notes(report), 1, true)
    assert.equal((6 + 5) * FLOAT, kit.step(graph, { data = { "w" } }).totals.gradient_bytes)
  end)
end)

describe("The update", function()
  local BYTES = WEIGHTS * FLOAT

  it("of SGD reads the weights and gradients, writes the weights, and has no state", function()
    local report = kit.step(NET)
    assert.equal("_foreach_add_", kit.kernels(report, "update"))
    assert.same({ 2 * BYTES, BYTES }, traffic(report))
    assert.costs({ gradient_bytes = BYTES, optimizer_bytes = 0 }, report.totals)
  end)

  it("with momentum has one state", function()
    assert.equal(BYTES, kit.step(NET, { momentum = true }).totals.optimizer_bytes)
    assert.same({ 3 * BYTES, 2 * BYTES }, traffic(kit.step(NET, { momentum = true, fused = true })))
  end)

  it("of AdamW is eight passes over two states, which stay in memory", function()
    local report = kit.step(NET, { optimizer = "adamw" })
    assert.same({ (1 + 2 + 1 + 3 + 1 + 1 + 1 + 3) * BYTES, 8 * BYTES }, traffic(report))
    assert.costs({ optimizer_bytes = 2 * BYTES, persistent_bytes = 3 * BYTES, params = WEIGHTS }, report.totals)
  end)

  it("of fused AdamW is one pass", function()
    assert.same({ 4 * BYTES, 3 * BYTES }, traffic(kit.step(NET, { optimizer = "adamw", fused = true })))
  end)

  it("keeps its state in the weights' dtype, unless it is given one", function()
    assert.equal(2 * 2 * WEIGHTS, kit.step(two_layers("f16"), { optimizer = "adamw" }).totals.optimizer_bytes)
    local wide = kit.step(two_layers("f16"), { optimizer = "adamw", state = "float32" })
    assert.equal(2 * 4 * WEIGHTS, wide.totals.optimizer_bytes)
  end)

  it("takes 16 bytes a parameter with float32 master weights", function()
    local totals = kit.step(two_layers("bf16"), { optimizer = "adamw", master_weights = true }).totals
    assert.costs({ param_bytes = 2 * WEIGHTS, gradient_bytes = 2 * WEIGHTS, optimizer_bytes = 12 * WEIGHTS }, totals)
  end)
end)

describe("A checkpointed scope", function()
  it("saves only its input, and runs again as far as its backward pass needs", function()
    assert.equal((6 + 8 + 8) * FLOAT, kit.step(NET).totals.saved_bytes)
    local report = kit.step(NET, { checkpoint = { "net" } })
    assert.equal(6 * FLOAT, report.totals.saved_bytes)
    assert.equal("MatMul Gelu", kit.kernels(report, "recompute"))
  end)

  it("is each scope that a wildcard matches", function()
    assert.equal((6 + 8) * FLOAT, kit.step(NET, { checkpoint = { "net.*" } }).totals.saved_bytes)
  end)
end)

describe("Dropout", function()
  local GRAPH = kit.after_weight("[2,3]", { "y = Dropout(h)" })

  it("stays off in a model that was exported for inference, and the report says so", function()
    local report = kit.step(GRAPH)
    assert.equal(0, report.totals.saved_bytes)
    assert.matches("dropout=true switches it on", kit.notes(report), 1, true)
  end)

  it("saves a byte for each element once it is on", function()
    local report = kit.step(GRAPH, { dropout = true })
    assert.equal("native_dropout_backward", kit.kernels(report, "backward", "y"))
    assert.equal(6, report.totals.saved_bytes)
  end)
end)

describe("A step's totals", function()
  local function time_of(report, phase)
    local time = 0
    for _, node in ipairs(kit.nodes(report, phase)) do time = time + node.time_ns end
    return time
  end

  it("split the time by phase, and count what runs again as backward", function()
    local report = kit.step(NET, { checkpoint = { "net" } })
    assert.costs({
      forward_ns = time_of(report, "forward"),
      backward_ns = time_of(report, "backward") + time_of(report, "recompute"),
      update_ns = time_of(report, "update"),
    }, report.totals)
  end)

  it("have a utilisation that leaves out what runs again", function()
    local flops, peak = 2 * (2 * 24 + 3 * 40), 10
    for _, params in ipairs { {}, { checkpoint = { "net" } } } do
      local totals = kit.step(NET, params).totals
      assert.near(flops / peak / totals.time_ns, totals.mfu, 1e-9)
    end
  end)

  it("have float32 gradients and 16-bit saved tensors under autocast", function()
    local model = kit.rules.engine:graph(describe_graph(NET))
    model:rewrite("training")
    model:rewrite("precision", { mode = "autocast-bfloat16" })
    local cast_weights = 4 * 5 -- the second layer's, for its input's gradient
    local expected = { gradient_bytes = WEIGHTS * FLOAT, saved_bytes = (6 + 8 + 8 + cast_weights) * 2 }
    assert.costs(expected, model:estimate():summary().totals)
  end)
end)

describe("A step in 8 bits", function()
  it("quantises each layer's gradient once, for both of its products", function()
    local model = kit.rules.engine:graph(describe_graph(two_layers("bf16")))
    model:rewrite("precision", { mode = "fp8" })
    model:rewrite("training")
    local report, dtypes = model:estimate(), {}
    for i = 1, report:count() do
      local node = report:node(i)
      if node.origin == "y" then table.insert(dtypes, node.op .. ":" .. report:explain(i).timing.dtype) end
    end
    assert.same({ "MatMulGradInput:float8e4m3fn", "MatMulGradWeights:float8e4m3fn" }, { table.unpack(dtypes, 2) })
    assert.equal(2 * WEIGHTS, report:summary().totals.gradient_bytes)
  end)
end)

describe("A model that seems to have lost its batch normalisation", function()
  ---Four blocks, each a convolution with a bias from `x` to `c`, and then these ops from `c` to `y`.
  local function blocks(lines)
    local nodes = {}
    for i = 1, 4 do
      local names = { x = i == 1 and "x" or "y" .. i - 1, c = "c" .. i, r = "r" .. i, y = i == 4 and "y" or "y" .. i }
      for _, line in ipairs { "c = Conv(x, w, b)", table.unpack(lines) } do
        table.insert(nodes, (line:gsub("%a+", names)))
      end
    end
    return kit.step(kit.graph({ "x: f32[1,2,4,4]" }, { "w: f32[2,2,1,1]", "b: f32[2]" }, nodes))
  end

  it("is marked, with a note", function()
    local report = blocks { "y = Neg(c)" }
    assert.is_true(report.totals.inaccurate)
    assert.matches("folded BatchNorm", kit.notes(report), 1, true)
  end)

  it("is marked though it has kept the normalisations that follow no convolution", function()
    assert.is_true(blocks({ "r = Relu(c)", "y = BatchNormalization(r, b, b, b, b)" }).totals.inaccurate)
  end)

  it("is not one whose convolutions are normalised", function()
    assert.is_false(blocks({ "r = BatchNormalization(c, b, b, b, b)", "y = Relu(r)" }).totals.inaccurate)
  end)
end)
