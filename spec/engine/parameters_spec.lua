local kit = require("spec.engine.kit")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")
local node = kit.node

local function graph(inputs, weights, nodes)
  local description = kit.body(inputs, nodes, { "y" })
  description.weights = weights
  return description
end

local function totals(inputs, weights, nodes) return roofline:graph(graph(inputs, weights, nodes)).totals end

local function constant(name, tensor) return node(name .. " = Constant()", { value = spec.tensor(tensor) }) end

local function microsoft(line, attrs)
  local made = node(line, attrs)
  made.domain = "com.microsoft"
  return made
end

describe("the parameters", function()
  it("leave out shapes and masks, which still take memory", function()
    local weights = { "w: f32[3,4]", "shape: i64[1]={8}", "mask: bool[8]", "zero: f32[]" }
    local nodes = { "a = MatMul(x, w)", "b = Reshape(a, shape)", "y = Where(mask, b, zero)" }
    local expected = { params = 12 + 1, param_bytes = 52, persistent_bytes = 52 + 8 + 8 }
    assert.costs(expected, totals({ "x: f32[2,3]" }, weights, nodes))
  end)

  it("include Constant nodes, other than scalars and shapes", function()
    local nodes = {
      constant("w", "f32[3,4]"), constant("shape", "i64[1]={8}"), constant("two", "f32[]={2}"),
      "a = MatMul(x, w)", "b = Reshape(a, shape)", "y = Mul(b, two)",
    }
    assert.costs({ params = 12, param_bytes = 48 }, totals({ "x: f32[2,3]" }, nil, nodes))
  end)

  it("include the constants of a branch, whether or not it is taken", function()
    local function branch(tensor) return kit.body({}, { constant("w", tensor), "r = MatMul(x, w)" }, { "r" }) end
    local nodes = { node("y = If(which)", { then_branch = branch("f32[3,4]"), else_branch = branch("f16[3,5]") }) }
    for _, condition in ipairs { "which: bool[]", "which: bool[]={true}" } do
      assert.costs({ params = 12 + 15, param_bytes = 48 + 30 }, totals({ "x: f32[2,3]", condition }, nil, nodes))
    end
  end)

  it("belong to the first node that reads them, however often it runs", function()
    local inputs = { "i: i64[]", "go: bool[]", "h: f32[2,3]" }
    local body = kit.body(inputs, { "a = MatMul(h, w)", "b = MatMul(a, w)" }, { "go", "b" })
    local loop = { op = "Loop", inputs = { "trips", "", "x" }, outputs = { "y" }, attrs = { body = body } }
    local weights = { "w: f32[3,3]", "trips: i64[]={5}", "unused: f32[100]" }
    local report = roofline:model(graph({ "x: f32[2,3]" }, weights, { loop })):estimate()
    assert.costs({ params = 9, param_bytes = 36, runs = 5 }, report:node(1))
    assert.same({ 0, 0 }, { report:node(2).params, report:node(3).params })
    assert.costs({ name = "MatMul", params = 9, param_bytes = 36 }, report:groups("op")[1])
    assert.equal(9 + 100, report:summary().totals.params)
  end)
end)

describe("a packed weight", function()
  local X = { "x: f32[1,64]" }
  local LAYER = { K = 64, N = 8, bits = 4, block_size = 32 }

  it("counts as its values, as do packed zero points", function()
    local weights = { "w: u8[8,2,16]", "scales: f32[16]", "zeros: u8[8]" }
    local nodes = { microsoft("y = MatMulNBits(x, w, scales, zeros)", LAYER) }
    assert.costs({ params = 512 + 16 + 16, param_bytes = 256 + 64 + 8 }, totals(X, weights, nodes))
  end)

  it("counts once when it is a constant that two ops read, one through a view", function()
    local nodes = {
      constant("w", "u8[8,2,16]"), "same = Identity(w)",
      microsoft("a = MatMulNBits(x, w, scales)", LAYER), microsoft("b = MatMulNBits(x, same, scales)", LAYER),
      "y = Add(a, b)",
    }
    assert.costs({ params = 512 + 16, param_bytes = 256 + 64 }, totals(X, { "scales: f32[16]" }, nodes))
  end)

  it("is no parameter when the caller feeds it", function()
    local nodes = { microsoft("y = MatMulNBits(x, w, scales)", LAYER) }
    assert.costs({ params = 16 }, totals({ X[1], "w: u8[8,2,16]" }, { "scales: f32[16]" }, nodes))
  end)

  it("counts in each projection of a fused layer", function()
    local weights = { "gate: u8[8,2,16]", "up: u8[8,2,16]", "scales: f32[16]" }
    local mlp = microsoft("y = MatMulNBitsMlp()", LAYER)
    mlp.inputs = { "x", "", "", "gate", "scales", "", "up", "scales" }
    assert.costs({ params = 2 * 512 + 16 }, totals(X, weights, { mlp }))
  end)

  it("counts in an embedding table", function()
    local nodes = { microsoft("y = GatherBlockQuantized(w, ids, scales)", { bits = 2, block_size = 32 }) }
    assert.costs({ params = 640 + 20 }, totals({ "ids: i64[3]" }, { "w: u8[10,16]", "scales: f32[10,2]" }, nodes))
  end)

  it("counts in a mixture of experts, at three bits too", function()
    local weights = { "up: u8[4,16,24]", "up_scales: f32[4,16]", "down: u8[4,64,6]", "down_scales: f32[4,64]" }
    local experts = microsoft("y = QMoE()", { expert_weight_bits = 3 })
    experts.inputs = { "x", "router", "up", "up_scales", "", "down", "down_scales" }
    local expected = { params = 2 * 4096 + 64 + 256, macs = 2 * 16 * 64 }
    assert.costs(expected, totals({ X[1], "router: f32[1,4]" }, weights, { experts }))
  end)

  it("counts when its words are int32", function()
    local unpack = node("y = Unpack(w, length)", { bits = 4 })
    unpack.opset = 29
    assert.costs({ params = 32, param_bytes = 16 }, totals({}, { "w: i32[2,2]", "length: i64[]={16}" }, { unpack }))
  end)

  it("is given by input", function()
    local engine = kit.engine(kit.costing("Relu", function() return { packed = 2 } end))
    assert.error_matches(function() kit.unary(engine, "Relu") end, "'packed' must be a table by input, not 2")
  end)
end)
