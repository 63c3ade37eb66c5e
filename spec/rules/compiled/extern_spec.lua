local kit = require("spec.rules.compiled.kit")
local node, names = kit.node, kit.kernel_names

describe("a convolution under Inductor", function()
  local IMAGE = { "x: f16[2,64,8,8]" }
  local FILTERS = { "w: f16[64,64,3,3]", "b: f16[64]" }

  it("has its channels last, so its operands are copied and its result is not", function()
    local kernels = names(IMAGE, FILTERS, { "y = Conv(x, w)" }, "y")
    assert.same({ "contiguous copy", "contiguous copy", "implicit gemm" }, kernels)
  end)

  it("needs no copy of what a generated kernel writes", function()
    assert.same({ "implicit gemm" }, names(IMAGE, FILTERS, { "a = Relu(x)", "v = Neg(w)", "y = Conv(a, v)" }, "y"))
  end)

  it("stays planar if most of the graph's work is in groups", function()
    local nodes = { "a = Relu(x)", node("y = Conv(a, w)", { group = 2 }) }
    assert.equal("convert input", names(IMAGE, { "w: f16[64,32,3,3]" }, nodes, "y")[1])
  end)

  it("stays planar in a graph of 120 ops for each convolution", function()
    local nodes = { "t1 = Relu(x)" }
    for i = 2, 119 do nodes[i] = ("t%d = Relu(t%d)"):format(i, i - 1) end
    table.insert(nodes, "y = Conv(t119, w)")
    assert.equal("convert input", names(IMAGE, FILTERS, nodes, "y")[1])
  end)

  it("leaves its bias to the kernel that follows", function()
    local nodes = { "a = Relu(x)", "v = Neg(w)", "c = Conv(a, v, b)", "y = Relu(c)" }
    assert.same({ "implicit gemm" }, names(IMAGE, FILTERS, nodes, "c"))
    assert.costs({ read_bytes = 2 * (2 * 64 * 6 * 6 + 64) }, kit.graph(IMAGE, FILTERS, nodes).nodes.y)
  end)

  it("adds its bias with a kernel of its own if none follows", function()
    local nodes = { "a = Relu(x)", "v = Neg(w)", "y = Conv(a, v, b)" }
    assert.same({ "implicit gemm", "add bias" }, names(IMAGE, FILTERS, nodes, "y"))
  end)
end)

describe("a linear layer under Inductor", function()
  local INPUT, LAYER = { "x: f16[32,64]" }, { "w: f16[64,64]", "b: f16[64]" }

  it("leaves its bias to the kernel that follows", function()
    local report = kit.graph(INPUT, LAYER, { "p = MatMul(x, w)", "a = Add(p, b)", "y = Gelu(a)" })
    assert.equal("y", report.nodes.a.fused_into)
  end)

  it("adds its bias itself if a library reads the result", function()
    local report = kit.graph(INPUT, LAYER, { "p = MatMul(x, w)", "a = Add(p, b)", "y = MatMul(a, w)" })
    assert.equal("p", report.nodes.a.fused_into)
  end)
end)

describe("attention that is spelt out", function()
  local function fused_into(dtype, scaling)
    local inputs = { ("q: %s[2,4,128,64]"):format(dtype), ("k: %s[2,4,64,128]"):format(dtype) }
    local weights = { ("c: %s[]"):format(dtype), ("m: %s[128,128]"):format(dtype) }
    local nodes = { "s = MatMul(q, k)", table.unpack(scaling) }
    table.move({ "p = Softmax(t)", "y = MatMul(p, q)" }, 1, 2, #nodes + 1, nodes)
    local report = kit.graph(inputs, weights, nodes)
    return report.nodes.s.fused_into, report.totals
  end

  it("is one kernel, whose scores take no memory", function()
    local leader, totals = fused_into("f16", { "t = Mul(s, c)" })
    assert.equal("y", leader)
    assert.equal(2 * (2 * 4 * 128 * 64), totals.peak_activation_bytes) -- the result
  end)

  it("may have a mask after a division", function()
    assert.equal("y", (fused_into("f16", { "d = Div(s, c)", "t = Add(d, m)" })))
  end)

  it("is not matched without a scale of the scores", function()
    assert.is_nil((fused_into("f16", { "t = Add(s, m)" })))
  end)

  it("is not matched in float32", function()
    assert.is_nil((fused_into("f32", { "t = Mul(s, c)" })))
  end)
end)
