local kit = require("spec.rules.rewrites.precision_kit")

local rules, dtypes = kit.rules, kit.dtypes

local SCALES = { "s: f32[]", "z: i8[]" }
local QUANTIZED_X = { "q = QuantizeLinear(x, s, z)", "d = DequantizeLinear(q, s, z)" }

---The input and the weights `w` are dequantised into `d` and `v`, and these nodes follow.
local function model(x, w, nodes)
  local all = { QUANTIZED_X[1], QUANTIZED_X[2], "v = DequantizeLinear(w, s, z)", table.unpack(nodes) }
  return kit.graph({ "x: " .. x }, { "w: " .. w, table.unpack(SCALES) }, all)
end

local function convolution()
  return model("f32[1,2,4,4]", "i8[3,2,3,3]", {
    "c = Conv(d, v)", "r = Relu(c)", "rq = QuantizeLinear(r, s, z)", "y = DequantizeLinear(rq, s, z)",
  })
end

describe("a QDQ file", function()
  it("is costed as its integer model, and says so", function()
    local report = rules:graph(convolution())
    assert.equal("QuantizeLinear:int8 Conv:int8 DequantizeLinear:float32", dtypes(report))
    local requantize = 4 -- for each result: a multiplication, a clamp and a rounding
    assert.costs({ ops = 2 * 12 * 18 + 12 * requantize, read_bytes = 32 + 54, written_bytes = 12 }, report.nodes[2])
    assert.same({ "qdq" }, report.rewrites)
    assert.matches("the integer model that a runtime makes of it", report.rewrite_notes[1])
  end)

  it("is costed literally on request, and says so", function()
    local report = rules:rewrite("qdq", convolution(), { literal = true })
    assert.equal(7, #report.nodes)
    assert.matches("Conv:float32 Relu:float32", dtypes(report))
    assert.matches("costed literally", report.rewrite_notes[1])
  end)

  it("has the same weights either way", function()
    local literal = rules:rewrite("qdq", convolution(), { literal = true }).totals
    assert.costs({ params = literal.params, param_bytes = literal.param_bytes }, rules:graph(convolution()).totals)
  end)

  it("has products that read integers and write floats", function()
    local report = rules:graph(model("f32[2,3]", "i8[3,5]", { "y = MatMul(d, v)" }))
    assert.equal("QuantizeLinear:int8 MatMul:float32", dtypes(report))
    assert.costs({ ops = 2 * 30 + 10, read_bytes = 6 + 15, written_bytes = 10 * 4 }, report.nodes[2])
  end)

  it("has products that dequantise their weights as they read them, also through a transpose", function()
    local report = rules:graph(model("f32[2,3]", "i8[5,3]", { "t = Transpose(v)", "y = MatMul(x, t)" }))
    assert.equal("Transpose:int8 MatMul:float32", dtypes(report))
    assert.costs({ ops = 2 * 30 + 15, read_bytes = 6 * 4 + 15 }, report.nodes[2])
  end)

  it("keeps in float an op that has no integer kernel", function()
    local report = rules:graph(model("f32[2,3]", "i8[3]", { "e = Erf(d)", "y = QuantizeLinear(e, s, z)" }))
    assert.runs({ "QuantizeLinear", "DequantizeLinear", "Erf", "QuantizeLinear" }, report)
    assert.is_nil(report.rewrites)
  end)

  it("keeps in float a convolution whose result is not quantised", function()
    local report = rules:graph(model("f32[1,2,4,4]", "i8[3,2,3,3]", { "y = Conv(d, v)" }))
    assert.costs({ read_bytes = (32 + 54) * 4 }, report.nodes[4])
  end)

  it("stores in integers a float weight that is only quantised", function()
    local nodes = { "wq = QuantizeLinear(w, s, z)", "v = DequantizeLinear(wq, s, z)", "y = MatMul(x, v)" }
    local report = rules:graph(kit.layer(nodes, SCALES))
    assert.costs({ read_bytes = 6 * 4 + 15 }, report.totals)
  end)

  it("is literal in training, which computes in float", function()
    local report = rules:rewrite({ stage = "training", run = function() end }, convolution())
    assert.matches("Conv:float32", dtypes(report))
  end)
end)
