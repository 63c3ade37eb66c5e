local kit = require("spec.engine.kit")

local node = kit.node

local ROW_MACS = 3 * 5
local WEIGHTS = { w = "f32[3,5]", zero = "i64[]={0}", one = "i64[]={1}", k = "i64[1]={5}" }

-- Data decides how many rows there are, as a speech model's durations decide its frames.
local function frames(engine)
  return kit.model(engine or kit.engine(), "f32[10,3]", {
    "h = Relu(x)", node("sum = ReduceSum(h)", { keepdims = 0 }), node("n = Cast(sum)", { to = 7 }),
    "steps = Range(zero, n, one)", "rows = Gather(x, steps)", "y = MatMul(rows, w)",
  }, WEIGHTS)
end

describe("an inner tensor", function()
  it("takes a shape, and the ops before it still count", function()
    local model = frames()
    model:set_input("steps", { 330 })
    assert.costs({ macs = 330 * ROW_MACS, nodes = 6, inaccurate = false }, kit.totals(model))
    assert.is_nil(model:estimate():summary().unknown_sizes)
  end)

  it("takes a value", function()
    local model = frames()
    model:set_value("n", { 330 })
    assert.costs({ macs = 330 * ROW_MACS, inaccurate = false }, kit.totals(model))
  end)

  for what, bind in pairs {
    shape = function(model) model:set_input("steps", { 330 }) end,
    value = function(model) model:set_value("n", { 330 }) end,
  } do
    it(("keeps its %s through a rewrite"):format(what), function()
      local model = frames()
      bind(model)
      model:rewrite(function(graph) graph:add { op = "Relu", inputs = { graph:inputs()[1] } } end)
      assert.costs({ macs = 330 * ROW_MACS, inaccurate = false }, kit.totals(model))
    end)
  end

  it("cannot have a shape that its op does not give", function()
    local model = frames()
    model:set_input("h", { 20, 3 })
    assert.error_matches(function() model:estimate() end,
      "the op that makes 'h' gives float32[10,3], so it cannot be float32[20,3]", nil, true)
  end)

  it("is suggested for a misspelt name", function()
    assert.error_matches(function() frames():set_input("stepz", { 1 }) end, "did you mean 'steps'")
  end)

  local function branching()
    local function branch(name)
      local body = kit.body({}, { "found = NonZero(x)", name .. " = Cast(found)" }, { name })
      body.name = name
      body.nodes[2].attrs = { to = 1 }
      return body
    end
    local choice = node("y = If(yes)", { then_branch = branch("left"), else_branch = branch("right") })
    return kit.model(kit.engine(), "f32[10]", { choice }, { yes = "bool[]={true}" })
  end

  for _, name in ipairs { "y/left/found", "left" } do
    it("is found within a branch as " .. name, function()
      local model = branching()
      model:set_input(name, { 1, 4 })
      assert.same({ 1, 4 }, model:estimate():summary().outputs[1].shape)
    end)
  end

  it("needs its path where two graphs have its name", function()
    assert.error_matches(function() branching():set_input("found", { 1, 4 }) end, "each have a tensor 'found'")
  end)
end)

describe("an initializer", function()
  it("takes another value", function()
    local model = kit.model(kit.engine(), "f32[100]", { "y, places = TopK(x, k)" }, WEIGHTS)
    model:set_value("k", { 40 })
    assert.same({ 40 }, model:estimate():summary().outputs[1].shape)
  end)
end)

describe("a shape rule", function()
  local function with_shape(rule, nodes)
    local rules = kit.new_rules()
    rules:shape("Pick", rule)
    return kit.model(kit.engine(rules), "f32[10,3]", nodes, WEIGHTS)
  end

  it("may assume a size", function()
    local function some_rows() return { dtype = "float32", shape = { -1, 3 }, assumed = { shape = { 7, 3 } } } end
    local model = with_shape(some_rows, { "rows = Pick(x)", "y = MatMul(rows, w)" })
    assert.costs({ macs = 7 * ROW_MACS, inaccurate = true }, kit.totals(model))
  end)

  it("sees the inputs of a producer", function()
    local function like_weights(op) return op:producer(1).inputs[2] end
    local model = with_shape(like_weights, { "h = MatMul(x, w)", "y = Pick(h)" })
    assert.same({ 3, 5 }, model:estimate():summary().outputs[1].shape)
  end)
end)
