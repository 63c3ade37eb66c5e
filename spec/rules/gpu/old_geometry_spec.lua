local kit = require("spec.rules.gpu.kit")
local new_rules = require("opcost.rules").new
local node = kit.node

local LATER_FIELDS = {
  "operands", "computes", "fixed_layout", "steps", "source_axes", "axis", "mode", "returns_indices",
}
local KEPT = { recurrent = { steps = true }, resize = { mode = true }, copy = { axis = true } }

-- A user's layer between roofline and gpu, which gives every geometry as release 1.0 had it.
local function old_layer()
  local layer = new_rules { extends = "roofline" }
  layer:family("*", function(_, work)
    if not work.geometry then return work end
    local geometry, kept = {}, KEPT[work.family] or {}
    for field, value in pairs(work.geometry) do geometry[field] = value end
    for _, field in ipairs(LATER_FIELDS) do
      if not kept[field] then geometry[field] = nil end
    end
    work.geometry = geometry
    return work
  end)
  return layer
end

local SWAP = node("t = Transpose(x)", { perm = { 0, 1, 3, 2 } })
local X = { "x: f16[2,16,64,64]" }

local GRAPHS = {
  ["a cast"] = { nodes = { node("y = Cast(x)", { to = 1 }) } },
  ["a select of a scalar"] = { weights = { "m: bool[2,16,64,64]", "c: f16[]" }, nodes = { "y = Where(m, x, c)" } },
  ["a square"] = { weights = { "c: f16[]={2}" }, nodes = { "y = Pow(x, c)" } },
  ["a SiLU"] = { nodes = { "s = Sigmoid(x)", "y = Mul(x, s)" } },
  ["a linear layer"] = { weights = { "w: f16[64,32]", "b: f16[32]" }, nodes = { "p = MatMul(x, w)", "y = Add(p, b)" } },
  ["a Gemm"] = { weights = { "a: f32[512,64]", "w: f32[64,512]" }, nodes = { "y = Gemm(a, w)" } },
  ["a convolution of a view"] = { weights = { "w: f16[16,16,3,3]" }, nodes = { SWAP, "y = Conv(t, w)" } },
  ["a masked attention"] = { weights = { "m: bool[64,64]" }, nodes = { "y = Attention(x, x, x, m)" } },
  ["a softmax of a view"] = { nodes = { SWAP, "y = Softmax(t)" } },
  ["a concatenation with a view"] = { nodes = { SWAP, node("y = Concat(x, t)", { axis = 1 }) } },
  ["a gather at one index"] = {
    weights = { "i: i64[]={0}" },
    nodes = { node("g = Gather(x, i)", { axis = 3 }), "y = Relu(g)" },
  },
  ["a maximum pool with indices"] = { nodes = { node("y, i = MaxPool(x)", { kernel_shape = { 2, 2 } }) } },
  ["a reflected pad"] = {
    weights = { "p: i64[8]={0,0,1,1,0,0,1,1}" },
    nodes = { node("y = Pad(x, p)", { mode = "reflect" }) },
  },
  ["a slice with a step"] = {
    weights = { "from: i64[1]={0}", "to: i64[1]={64}", "axis: i64[1]={3}", "by: i64[1]={2}" },
    nodes = { "s = Slice(x, from, to, axis, by)", "y = Relu(s)" },
  },
  ["TensorFlow's split"] = {
    dialect = "tensorflow",
    weights = { "axis: i32[]={3}" },
    nodes = { node("a, b = Split(axis, x)", { num_split = 2 }), "y = Relu(a)" },
  },
}

describe("a geometry as release 1.0 had it keeps its gpu time and memory for", function()
  for name, graph in pairs(GRAPHS) do
    it(name, function()
      local function totals(rules)
        local engine = kit.rules(nil, { rules = rules, dialect = graph.dialect })
        return kit.graph(engine, X, graph.weights or {}, graph.nodes).totals
      end
      local today = totals("gpu")
      local expected = { time_ns = today.time_ns, peak_activation_bytes = today.peak_activation_bytes }
      assert.costs(expected, totals { old_layer(), "gpu" })
    end)
  end

  it("a user's own op, whose rule returns one table every time", function()
    local geometry = { batch = 1, m = 64, n = 64, k = 64, transpose_a = false, transpose_b = false, bias = false }
    local layer = new_rules { extends = "roofline" }
    layer:shape("my:Dense", function(op) return op.inputs[1] end)
    layer:cost("my:Dense", function()
      return { family = "product", geometry = geometry, dtype = "float16", macs = 64 ^ 3 }
    end)
    local inputs = { "f16[64,64]", "f16[64,64]" }
    local rules = kit.rules(nil, { rules = { layer, "gpu" } })
    assert.equal(kit.time("MatMul", inputs), rules:op("my:Dense", inputs).time_ns)
    assert.is_nil(geometry.operands)
  end)
end)
