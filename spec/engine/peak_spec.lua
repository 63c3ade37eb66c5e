local kit = require("spec.engine.kit")
local spec = require("opcost.spec")
local tensorflow = require("spec.rules.tensorflow_kit")

local roofline = spec.rules("roofline")
local body, node = kit.body, kit.node

local X = "x: f32[100]"
local ROW = 400 -- its bytes

local function graph(inputs, weights, nodes, outputs)
  local description = body(inputs, nodes, outputs or { "y" })
  description.weights = weights
  return description
end

local function activations(...) return roofline:graph(graph(...)).totals.peak_activation_bytes end

---Allows for counters, conditions and other scalars.
local function assert_rows(rows, bytes) assert.near(rows * ROW, bytes, ROW / 4) end

local function loop(carried, outputs, inputs, nodes, results)
  local trip = body({ "i: i64[]", "go: bool[]", table.unpack(inputs) }, nodes, { "go", table.unpack(results) })
  return { op = "Loop", inputs = { "trips", "", table.unpack(carried) }, outputs = outputs, attrs = { body = trip } }
end

local TEN_TRIPS = "trips: i64[]={10}"

describe("a model's input", function()
  local function two_caches()
    local nodes = { "a = Relu(past_a)", "b = Relu(past_b)" }
    return roofline:model(graph({ "past_a: f32[100]", "past_b: f32[100]" }, nil, nodes, { "a", "b" }))
  end

  it("stays until the run ends", function() assert.equal(4 * ROW, kit.totals(two_caches()).peak_bytes) end)

  it("is freed after its last use if the caller gives it up", function()
    for _, name in ipairs { "past_a", "past*" } do
      local model = two_caches()
      assert.equal(4 * ROW, kit.totals(model).peak_bytes)
      model:donate(name)
      assert.equal(3 * ROW, kit.totals(model).peak_bytes)
    end
  end)

  it("cannot be given up by a name that matches none", function()
    assert.error_matches(function() two_caches():donate("past_c") end, "has no input 'past_c' %(did you mean")
  end)

  it("counts once if it is updated in place", function()
    local inputs = { "cache: f32[1,100,1]", "new: f32[1,1,1]" }
    local model = roofline:model(graph(inputs, nil, { "y = TensorScatter(cache, new)" }))
    assert.equal(ROW + 4, kit.totals(model).peak_bytes)
  end)

  it("is left out if it is a placeholder that nothing reads", function()
    local function placeholder(name, tensor)
      return { op = "Placeholder", name = name, outputs = { spec.tensor(name .. ": " .. tensor) }, feed = true }
    end
    local nodes = { placeholder("x", "f32[100]"), placeholder("dummy", "f32[?,1000]"), "y = Relu(x)" }
    local report = tensorflow.graph({}, nodes, {})
    assert.runs({ "Placeholder", "Relu" }, report)
    assert.equal(2 * ROW, report.totals.peak_bytes)
    assert.same({}, report.unbound_dims)
  end)
end)

describe("work on weights alone", function()
  local WEIGHTS = { "p: i8[10,10]", "q: i8[10,10]", "scale: f32[]" }
  local NODES = {
    "v = DequantizeLinear(p, scale)", "w = DequantizeLinear(q, scale)", "t = Neg(w)",
    "h = MatMul(x, v)", "y = MatMul(h, t)",
  }

  local function as_written(model) return roofline:rewrite("qdq", model, { literal = true }) end

  it("runs just before its use", function()
    local report = as_written(graph({ "x: f32[1,10]" }, WEIGHTS, NODES))
    assert.runs({ "DequantizeLinear", "MatMul", "DequantizeLinear", "Neg", "MatMul" }, report)
    assert.equal(2 * ROW + 40, report.totals.peak_activation_bytes)
  end)

  it("does so in a body that reads the weights around it", function()
    local nodes = { loop({ "start" }, { "z" }, { "x: f32[1,10]" }, NODES, { "y" }) }
    local report = as_written(graph({ "start: f32[1,10]" }, { TEN_TRIPS, table.unpack(WEIGHTS) }, nodes, { "z" }))
    assert.runs({ "DequantizeLinear", "MatMul", "DequantizeLinear", "Neg", "MatMul", "Loop" }, report)
  end)
end)

describe("a loop", function()
  local WEIGHTS = { TEN_TRIPS, "twenty: i64[1]={20}" }
  local SCRATCH = { "big = Tile(x, twenty)", "top = ReduceMax(big)", "row = Mul(x, top)" }

  it("fills its stacked output while its body runs", function()
    assert_rows(10 + 20, activations({ X }, WEIGHTS, { loop({}, { "y" }, {}, SCRATCH, { "row" }) }))
  end)

  it("does so if it is a Scan", function()
    local scan = node("y = Scan(rows)", { num_scan_inputs = 1, body = body({ X }, SCRATCH, { "row" }) })
    assert_rows(10 + 20, activations({ "rows: f32[10,100]" }, WEIGHTS, { scan }))
  end)

  it("makes no copy of a weight that it passes on", function()
    local inputs = { "h: f32[100]", "same: f32[100,100]" }
    local nodes = { loop({ "x", "w" }, { "y", "kept" }, inputs, { "next = MatMul(h, same)" }, { "next", "same" }) }
    assert_rows(2, activations({ X }, { TEN_TRIPS, "w: f32[100,100]" }, nodes))
  end)
end)

describe("a sequence", function()
  local WEIGHTS = { TEN_TRIPS, "first: i64[]={0}", "twenty: i64[1]={20}" }
  local LIST = { "list: sequence[]" }

  it("holds its tensors until its last use", function()
    local nodes = {
      "a = Sin(x)", "one = SequenceConstruct(a)", "b = Cos(x)", "two = SequenceInsert(one, b)",
      "big = Tile(x, twenty)", "top = ReduceMax(big)", "item = SequenceAt(two, first)", "y = Mul(item, top)",
    }
    assert_rows(2 + 20, activations({ X }, WEIGHTS, nodes))
  end)

  it("frees them after that", function()
    local nodes = {
      "none = SequenceEmpty()", "one = SequenceInsert(none, x)", "item = SequenceAt(one, first)",
      "y = Tile(item, twenty)",
    }
    assert_rows(1 + 20, activations({ X }, WEIGHTS, nodes))
  end)

  it("gains a tensor on each trip of a loop, and keeps them afterwards", function()
    local nodes = {
      "none = SequenceEmpty()",
      loop({ "none" }, { "full" }, LIST, { "a = Sin(x)", "more = SequenceInsert(list, a)" }, { "more" }),
      "big = Tile(x, twenty)", "top = ReduceMax(big)", "item = SequenceAt(full, first)", "y = Mul(item, top)",
    }
    assert_rows(10 + 20, activations({ X }, WEIGHTS, nodes))
  end)

  it("does so in a loop whose other shapes change", function()
    local trip = { node("longer = Concat(ids, one)", { axis = 0 }), "more = SequenceInsert(list, x)" }
    local growing = loop({ "one", "none" }, { "all", "y" }, { "ids: bool[?]", LIST[1] }, trip, { "longer", "more" })
    local bytes = activations({ X }, { "trips: i64[]={200}", "one: bool[1]" }, { "none = SequenceEmpty()", growing })
    assert.near(200 * ROW, bytes, 2 * ROW)
  end)

  it("does not grow in a loop that erases as much as it inserts", function()
    local trip = { "more = SequenceInsert(list, x)", "fewer = SequenceErase(more, first)" }
    local nodes = { "two = SequenceConstruct(x, x)", loop({ "two" }, { "y" }, LIST, trip, { "fewer" }) }
    assert_rows(3, activations({ X }, WEIGHTS, nodes))
  end)

  it("holds the results of a SequenceMap", function()
    local map = node("y = SequenceMap(three)", { body = body({ "item: f32[100]" }, { "r = Sin(item)" }, { "r" }) })
    assert_rows(3 + 3 + 1, activations({ X }, nil, { "three = SequenceConstruct(x, x, x)", map }))
  end)

  it("is grown only by a rule whose first output is a view", function()
    local engine = kit.engine(kit.costing("Relu", function() return { stored_bytes = 4 } end))
    assert.error_matches(function() kit.unary(engine, "Relu") end, "'stored_bytes' needs an 'alias'")
  end)
end)

describe("TensorFlow's", function()
  local const = tensorflow.const
  local SETUP = {
    const("zero", "i32[]={0}"), const("one", "i32[]={1}"), const("ten", "i32[]={10}"), const("shape", "i32[1]={100}"),
  }

  local function peak(nodes)
    local all = table.move(nodes, 1, #nodes, #SETUP + 1, { table.unpack(SETUP) })
    return tensorflow.graph({ X }, all, { "y" }).totals.peak_activation_bytes
  end

  it("tensor list holds what a While writes to it", function()
    local state = { "i: i32[]", "list: variant[]", "item: f32[100]" }
    local test = body(state, { const("end", "i32[]={10}"), "go = Less(i, end)" }, { "go" })
    local trip = { const("step", "i32[]={1}"), "j = AddV2(i, step)", "more = TensorListSetItem(list, i, item)" }
    assert_rows(10 + 10, peak {
      "none = TensorListReserve(shape, ten)",
      node("n, full, same = While(zero, none, x)", { cond = test, body = body(state, trip, { "j", "more", "item" }) }),
      node("y = TensorListStack(full, shape)", { element_dtype = "float32" }),
    })
  end)

  it("tensor array holds what is written to it", function()
    assert_rows(2 + 1, peak {
      node("array, flow = TensorArrayV3(ten)", { dtype = "float32" }),
      "first = TensorArrayWriteV3(array, zero, x, flow)", "second = TensorArrayWriteV3(array, one, x, first)",
      node("y = TensorArrayReadV3(array, zero, second)", { dtype = "float32" }),
    })
  end)

  it("stack holds what is pushed until it is popped", function()
    local pop = node("y = StackPopV2(stack)", { elem_type = "float32" })
    pop.after = { "a", "b" }
    assert_rows(2 + 1, peak { "stack = StackV2(ten)", "a = StackPushV2(stack, x)", "b = StackPushV2(stack, x)", pop })
  end)
end)
