local disk = require("spec.support.disk")
local kit = require("spec.rules.gpu.kit")
local new_rules = require("opcost.rules").new
local opcost = require("opcost")
local spec = require("opcost.spec")

local SQUARE = "f16[1024,1024]"

local function above_gpu(define)
  local mine = new_rules { extends = "gpu" }
  define(mine)
  return kit.rules(nil, { rules = mine })
end

local function changing_matmul(change)
  return above_gpu(function(rules)
    rules:cost("MatMul", function(op, ctx)
      local work = ctx:base(op)
      change(work)
      return work
    end)
  end)
end

describe("a rule above gpu", function()
  local doubling = changing_matmul(function(work) work.macs = 2 * work.macs end)

  it("sets the share of the matrix units' peak", function()
    local rules = changing_matmul(function(work) work.compute_efficiency = 0.5 end)
    assert.costs({ compute_ns = math.ceil(2 * 1024 ^ 3 / 20000) }, rules:op("MatMul", { SQUARE, SQUARE }))
  end)

  it("doubles the compute time by doubling the count", function()
    local inputs = { SQUARE, SQUARE }
    assert.near(2 * kit.gpu:op("MatMul", inputs).compute_ns, doubling:op("MatMul", inputs).compute_ns, 1)
  end)

  it("holds where the product is fused with its bias", function()
    local function layer(rules)
      local weights = { "w: " .. SQUARE, "b: f16[1024]" }
      return kit.graph(rules, { "x: " .. SQUARE }, weights, { "p = MatMul(x, w)", "y = Add(p, b)" }).nodes.p.compute_ns
    end
    assert.near(2 * layer(kit.gpu), layer(doubling), 1)
  end)

  it("gets a GPU's time for its own elementwise weights", function()
    local rules = above_gpu(function(mine) mine:elementwise { Neg = 8 } end)
    assert.equal(kit.time("Exp", { SQUARE }), rules:op("Neg", { SQUARE }).time_ns)
  end)
end)

describe("another runtime on the same kernels", function()
  it("times a loop as gpu does, with the example of the manual", function()
    local source = disk.read("docs/gpu.md"):match("```lua\n(.-)```")
    local rules = kit.rules(nil, { rules = { { name = "example", source = source } } })
    assert.equal(kit.time("Exp", { SQUARE }), rules:op("Exp", { SQUARE }).time_ns)
  end)
end)

describe("the gpu rules", function()
  local SAMPLES = {
    { "MatMul", { "f16[m,k]", "f16[k,n]" } },
    { "MatMul", { "f32[b,m,k]", "f32[b,k,n]" } },
    { "MatMulInteger", { "u8[m,k]", "i8[k,n]" } },
    { "Conv", { "f16[n,c,h,8]", "f16[k,c,3,3]" }, { pads = { 1, 1, 1, 1 } } },
    { "Conv", { "f32[n,c,h]", "f32[k,c,1]" } },
    { "Attention", { "f16[b,2,q,d]", "f16[b,2,k,d]", "f16[b,2,k,d]" } },
    { "Attention", { "f32[b,2,q,d]", "f32[b,1,k,d]", "f32[b,1,k,d]" } },
    { "Softmax", { "f16[a,b,c]" }, { axis = 1 } },
    { "ReduceMax", { "f32[a,b,c]", "i64[1]={1}" } },
    { "LayerNormalization", { "f32[a,b]", "f32[b]" } },
    { "LpNormalization", { "f32[a,b]" } },
    { "CumSum", { "f32[a,b]", "i64[]={0}" } },
    { "Gather", { "f32[8,b]", "i64[a]" } },
    { "ScatterElements", { "f32[8,b]", "i64[a,b]", "f32[a,b]" } },
    { "Concat", { "f32[a,b]", "f32[a,c]" }, { axis = 1 } },
    { "AveragePool", { "f32[n,c,8,8]" }, { kernel_shape = { 2, 2 } } },
  }
  local roofline = spec.rules("roofline")
  local bare = spec.rules("gpu")

  for i, sample in ipairs(SAMPLES) do
    it(("keep the roofline's counts, for empty and large operands alike: %s (%d)"):format(sample[1], i), function()
      local more = { sizes = { 0, 1, 3, 64, 100000 } }
      local counted = roofline:vary(sample[1], sample[2], sample[3], more)
      for _, rules in ipairs { kit.gpu, bare } do
        for j, timed in ipairs(rules:vary(sample[1], sample[2], sample[3], more)) do
          assert.costs({ macs = counted[j].node.macs, ops = counted[j].node.ops }, timed.node)
        end
      end
    end)
  end

  it("mark an op of unknown rank, and still start its kernel", function()
    local node = kit.counting:op("Softmax", { "f32[*]" })
    assert.same({ true, 1 }, { node.inaccurate, kit.kernels(node) })
  end)

  it("add the cost of being timed alone to op records only", function()
    local slow = kit.rules { record_launch_ns = 500 }
    local record = { outputs = { "f32[8]" } }
    assert.equal(kit.time("Relu", { "f32[8]" }, {}, record) + 500, slow:op("Relu", { "f32[8]" }, {}, record).time_ns)
    assert.equal(kit.time("Relu", { "f32[8]" }), slow:op("Relu", { "f32[8]" }).time_ns)
  end)

  it("describe and bound every parameter", function()
    for _, param in ipairs(opcost.new { rules = { "gpu" } }:params()) do
      assert.is_true(#param.description > 0 and param.min <= param.default and param.default <= param.max, param.name)
    end
  end)
end)
