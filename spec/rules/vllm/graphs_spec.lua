local kit = require("spec.rules.gpu.kit")

local counting = kit.rules({ launch_ns = 100000 }, { rules = "vllm" })

local function kernels_by_node(inputs, weights, nodes)
  local counts = {}
  for i, node in ipairs(kit.graph(counting, inputs, weights, nodes).nodes) do counts[i] = kit.kernels(node) end
  return counts
end

describe("a graph under vllm", function()
  it("runs a residual's addition and the norm after it as one kernel", function()
    local nodes = {
      "s = Add(x, r)", "p = Mul(s, s)", "m = ReduceMean(p, axes)", "q = Sqrt(m)", "n = Div(s, q)", "y = Mul(n, w)",
    }
    local counts = kernels_by_node({ "x: f16[4,64]", "r: f16[4,64]" }, { "w: f16[64]", "axes: i64[1]={1}" }, nodes)
    table.sort(counts)
    assert.same({ 0, 0, 0, 0, 0, 1 }, counts)
  end)

  it("runs a rotary embedding as one kernel", function()
    local nodes = {
      kit.node("a, b = Split(x)", { axis = 1, num_outputs = 2 }), "n = Neg(b)",
      kit.node("r = Concat(n, a)", { axis = 1 }),
      "c = Mul(x, cos)", "s = Mul(r, sin)", "y = Add(c, s)",
    }
    assert.same({ 0, 1, 0, 0, 0, 0 }, kernels_by_node({ "x: f16[4,64]", "cos: f16[64]", "sin: f16[64]" }, {}, nodes))
  end)

  describe("with a gated feed-forward layer", function()
    local INPUTS = { "x: f16[4,1,64]" }
    local WEIGHTS = { "gate: f16[64,256]", "up: f16[64,256]", "down: f16[256,64]" }
    local NODES = {
      "h = Relu(x)", "g = MatMul(h, gate)", "u = MatMul(h, up)", "s = Sigmoid(g)", "a = Mul(g, s)", "m = Mul(a, u)",
      "y = MatMul(m, down)",
    }

    it("starts one product for the layers that share an input, and one activation", function()
      assert.same({ 1, 1, 0, 1, 0, 0, 1 }, kernels_by_node(INPUTS, WEIGHTS, NODES))
    end)

    it("gives each of those layers the time of its own columns", function()
      local merged = kit.graph(counting, INPUTS, WEIGHTS, NODES).nodes
      local wide = kit.graph(counting, INPUTS, { "both: f16[64,512]" }, { "y = MatMul(x, both)" }).nodes.y
      assert.near(wide.compute_ns / 2, merged.g.compute_ns, 1)
      assert.near(wide.compute_ns / 2, merged.u.compute_ns, 1)
    end)
  end)

  it("has a node for the server's own time if it takes tokens", function()
    local rules = kit.rules({ step_ns = 100000, sequence_ns = 10000 }, { rules = "vllm" })
    local lookup = kit.graph(rules, { "tokens: i64[4,1]" }, { "table: f16[99,64]" }, { "y = Gather(table, tokens)" })
    assert.equal(100000 + 4 * 10000, lookup.nodes.server.time_ns)
    assert.is_nil(kit.graph(rules, { "x: f16[4,64]" }, {}, { "y = Relu(x)" }).nodes.server)
  end)

  describe("with a cache", function()
    local INPUTS = { "q: f16[1,8,1,64]", "past: f16[1,2,99,64]", "new: f16[1,2,1,64]" }
    local JOIN = kit.node("k = Concat(past, new)", { axis = 2 })
    local BYTES = 2 * (8 * 64 + 2 * 2 * 100 * 64) -- the query, the keys and the values
    local APPENDED = 2 * 2 * 2 * 64

    it("appends in place", function()
      local nodes = kit.graph(counting, INPUTS, {}, { JOIN, "y = Attention(q, k, k)" }).nodes
      assert.costs({ time_ns = 0, written_bytes = 0 }, nodes.k)
      assert.equal(BYTES + APPENDED, nodes.y.read_bytes)
    end)

    it("does not repeat the heads for their groups", function()
      local weights = { "axis: i64[1]={2}", "groups: i64[5]={1,2,4,100,64}", "heads: i64[4]={1,8,100,64}" }
      local nodes = kit.graph(counting, INPUTS, weights, {
        JOIN, "u = Unsqueeze(k, axis)", "e = Expand(u, groups)", "r = Reshape(e, heads)", "y = Attention(q, r, r)",
      }).nodes
      assert.same({ 0, 0 }, { nodes.k.time_ns, nodes.r.time_ns })
      assert.equal(BYTES + APPENDED, nodes.y.read_bytes)
    end)

    it("still copies what is joined for another reader", function()
      assert.same({ 1, 1 }, kernels_by_node(INPUTS, {}, { JOIN, "y = Softmax(k)" }))
    end)
  end)
end)
