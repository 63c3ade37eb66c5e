-- The same step from each format, and what only one format can say.
local exports = require("spec.read.support.exports")
local kit = require("spec.rules.rewrites.training.kit")
local tensor = require("opcost.spec").tensor

local FLOAT = 4
local INT64 = 5 -- the number that a .pt2 file has for the dtype
-- x w1, a tanh, and w2, with x of [2,3], w1 of [3,4] and w2 of [4,5].
local STEP = { macs = 2 * 24 + 3 * 40, saved_bytes = (6 + 8) * FLOAT, gradient_bytes = 32 * FLOAT, params = 32 }

local function totals_of(bytes)
  local model = kit.rules.engine:read(bytes)
  model:rewrite("training")
  return model:estimate():summary().totals
end

local function product(result, left, right)
  return { "aten.mm.default", { "self", left }, { "mat2", right }, outputs = { result } }
end

local function program()
  return {
    inputs = { "x" },
    weights = { { "parameter", "w1", "first.weight" }, { "parameter", "w2", "second.weight" } },
    nodes = {
      product("a", "x", "w1"),
      { "aten.tanh.default", { "self", "a" }, outputs = { "b" } },
      product("y", "b", "w2"),
    },
    outputs = { "y" },
    tensors = { x = { 2, 3 }, w1 = { 3, 4 }, w2 = { 4, 5 }, a = { 2, 4 }, b = { 2, 4 }, y = { 2, 5 } },
  }
end

describe("Two layers train alike", function()
  local NODES = { "a = MatMul(x, w1)", "b = Tanh(a)", "y = MatMul(b, w2)" }

  for _, dialect in ipairs { "onnx", "tensorflow" } do
    it("in " .. dialect, function()
      local graph = kit.graph({ "x: f32[2,3]" }, { "w1: f32[3,4]", "w2: f32[4,5]" }, NODES)
      graph.dialect = dialect
      assert.costs(STEP, kit.step(graph).totals)
    end)
  end

  it("in ATen", function() assert.costs(STEP, totals_of(exports.archive(program()))) end)

  it("in StableHLO", function()
    assert.costs(STEP, totals_of [[
      func.func public @main(%w1: tensor<3x4xf32>, %w2: tensor<4x5xf32>, %x: tensor<2x3xf32>) -> tensor<2x5xf32> {
        %a = stablehlo.dot_general %x, %w1, contracting_dims = [1] x [0]
          : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
        %b = stablehlo.tanh %a : tensor<2x4xf32>
        %y = stablehlo.dot_general %b, %w2, contracting_dims = [1] x [0]
          : (tensor<2x4xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
        return %y : tensor<2x5xf32>
      }]])
  end)
end)

describe("A TensorFlow graph", function()
  it("trains a variable that rows are gathered from", function()
    local variable = kit.node("table = VarHandleOp()", { dtype = "float32", shape = tensor("f32[100,8]") })
    local graph = kit.graph({ "ids: i32[5]" }, {}, { variable, "y = ResourceGather(table, ids)" })
    graph.dialect = "tensorflow"
    assert.costs({ gradient_bytes = 100 * 8 * FLOAT, inaccurate = false }, kit.step(graph).totals)
  end)

  it("is refused if a gradient would have to pass through a lowered loop", function()
    local nodes = {
      "i0 = Enter(zero)", "n = Enter(ten)", "step = Enter(one)", "x0 = Enter(w)",
      "im = Merge(i0, next_i)", "xm = Merge(x0, next_x)", "less = Less(im, n)", "go = LoopCond(less)",
      "last_i, i = Switch(im, go)", "last_x, x = Switch(xm, go)", "j = AddV2(i, step)", "square = MatMul(x, x)",
      "next_i = NextIteration(j)", "next_x = NextIteration(square)", "y = Exit(last_x)",
    }
    local graph = kit.graph({}, { "zero: i32[]={0}", "one: i32[]={1}", "ten: i32[]={10}", "w: f32[2,2]" }, nodes)
    graph.dialect = "tensorflow"
    assert.error_matches(function() kit.step(graph) end, "a loop of Switch and Merge ops", 1, true)
  end)
end)

describe("A .pt2 file", function()
  local SECOND_ONLY = { macs = 24 + 2 * 40, gradient_bytes = 20 * FLOAT }

  it("says which parameters are frozen", function()
    local frozen = program()
    frozen.tensors.w1.requires_grad = false
    assert.costs(SECOND_ONLY, totals_of(exports.archive(frozen)))
  end)

  it("says nothing by freezing them all", function()
    local frozen = program()
    frozen.tensors.w1.requires_grad, frozen.tensors.w2.requires_grad = false, false
    assert.costs(STEP, totals_of(exports.archive(frozen)))
  end)

  it("says what runs under no_grad", function()
    local whole = program()
    local body = { inputs = { "x", "w1" }, nodes = { whole.nodes[1] }, outputs = { "a" }, tensors = whole.tensors }
    whole.nodes[1] = {
      "higher_order.wrap_with_set_grad_enabled", { "", { as_bool = false } },
      { "", { as_graph = { name = "body", graph = exports.graph(body) } } }, { "", "x" }, { "", "w1" },
      outputs = { "a" },
    }
    assert.costs(SECOND_ONLY, totals_of(exports.archive(whole)))
  end)

  it("trains a weight that is changed in place under no_grad", function()
    local whole = program()
    whole.tensors.halved = whole.tensors.w1
    local halving = { "aten.div_.Tensor", { "self", "w1" }, { "other", { as_int = 2 } }, outputs = { "halved" } }
    local body = { inputs = { "w1" }, nodes = { halving }, outputs = { "halved" }, tensors = whole.tensors }
    whole.nodes[1][3][2] = "halved"
    table.insert(whole.nodes, 1, {
      "higher_order.wrap_with_set_grad_enabled", { "", { as_bool = false } },
      { "", { as_graph = { name = "body", graph = exports.graph(body) } } }, { "", "w1" },
      outputs = { "halved" },
    })
    assert.costs(STEP, totals_of(exports.archive(whole)))
  end)

  it("passes a gradient through an assignment to a slice", function()
    local assigned = program()
    assigned.inputs = { "x", "b" }
    assigned.tensors.part, assigned.tensors.written = { 2, 4 }, { 2, 4 }
    assigned.nodes[2] = { "aten.slice.Tensor", { "self", "b" }, outputs = { "part" } }
    local assignment = { "aten.copy_.default", { "self", "part" }, { "src", "a" }, outputs = { "written" } }
    table.insert(assigned.nodes, 3, assignment)
    assert.costs(STEP, totals_of(exports.archive(assigned)))
  end)

  it("saves only the indices of a maximum that returns them", function()
    local pooled = program()
    pooled.tensors.y, pooled.tensors.at = { 2 }, { 2, dtype = INT64 }
    local maximum = { "aten.max.dim", { "self", "a" }, { "dim", { as_int = 1 } }, outputs = { "y", "at" } }
    pooled.nodes = { pooled.nodes[1], maximum }
    assert.equal(6 * FLOAT + 2 * 8, totals_of(exports.archive(pooled)).saved_bytes)
  end)

  it("has attention spelt out, with its probabilities saved, unless it has four dims", function()
    local attention = { "aten.scaled_dot_product_attention.default", { "query", "q" }, { "key", "k" }, { "value", "v" },
      outputs = { "y" } }
    local totals = totals_of(exports.archive {
      inputs = {},
      weights = { { "parameter", "q", "queries" }, { "parameter", "k", "keys" }, { "parameter", "v", "values" } },
      nodes = { attention },
      outputs = { "y" },
      tensors = { q = { 2, 5, 4 }, k = { 2, 7, 4 }, v = { 2, 7, 4 }, y = { 2, 5, 4 } },
    })
    assert.costs({ macs = (2 + 4) * (2 * 5 * 7 * 4), saved_bytes = 2 * (5 * 4 + 2 * 7 * 4 + 5 * 7) * FLOAT }, totals)
  end)

  it("stops a gradient at detach", function()
    local detached = program()
    detached.nodes[2][1] = "aten.detach.default"
    assert.costs(SECOND_ONLY, totals_of(exports.archive(detached)))
  end)
end)
