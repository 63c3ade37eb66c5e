local kit = require("spec.engine.kit")

local FLATTENED = { "flat = Reshape(x, rows)", "y = Relu(flat)" }
local ROWS = { rows = "i64[2]={-1,4}" }

describe("an unbound dim", function()
  local function report() return kit.model(kit.engine(), "f32[batch,8,4]", FLATTENED, ROWS):estimate() end

  it("counts as 1 even where it is folded into another dim", function()
    assert.equal(8 * 4, report():node(2).ops)
  end)

  it("stays unknown in the shapes", function() assert.same({ -1, 4 }, report():summary().outputs[1].shape) end)

  it("marks the ops that measure it, and the totals", function()
    assert.same({ false, true }, report():column("inaccurate"))
    assert.is_true(report():summary().totals.inaccurate)
  end)

  it("is named in the report", function()
    assert.same({ { input = "x", axis = 0, name = "batch" } }, report():summary().unbound_dims)
  end)

  it("may be too small for an op, whose outputs then count as 1", function()
    local model = kit.model(kit.engine(), "f32[1,1,n]", { "y = Conv(x, w)" }, { w = "f32[2,1,3]" })
    assert.equal(2 * 3, kit.totals(model).macs)
  end)
end)

describe("a binding", function()
  local function model() return kit.model(kit.engine(), "f32[batch,8,4]", FLATTENED, ROWS) end

  it("settles a dim, and can be changed and undone", function()
    local bound, seen = model(), {}
    for i, size in ipairs { 2, 5, false } do
      bound:bind_dim("batch", size or nil)
      seen[i] = bound:estimate():summary().outputs[1].shape[1]
    end
    assert.same({ 16, 40, -1 }, seen)
  end)

  it("may replace an input's fixed dims", function()
    local bound = model()
    bound:set_input("x", { 1, 2, 4 })
    assert.equal(8, kit.totals(bound).ops)
  end)

  it("may give an input's value", function()
    local bound = kit.model(kit.engine(), "i64[2]", { "y = ConstantOfShape(x)" })
    bound:set_value("x", { 3, 5 })
    assert.same({ 3, 5 }, bound:estimate():summary().outputs[1].shape)
  end)

  it("refuses a fraction as the value of an integer input", function()
    local bound = kit.model(kit.engine(), "i64[1]", { "y = ConstantOfShape(x)" })
    assert.error_matches(function() bound:set_value("x", { 1.5 }) end, "'x' is int64, so it cannot be 1.5")
  end)

  it("suggests the name that was meant", function()
    assert.error_matches(function() model():bind_dim("bacth", 1) end, "no symbolic dim 'bacth' %(did you mean 'batch'")
    assert.error_matches(function() model():fetch("flta") end, "no tensor or node 'flta' %(did you mean 'flat'")
  end)

  it("must have the input's rank", function()
    assert.error_matches(function() model():set_input("x", { 4 }) end, "takes 3 dims, not 1")
  end)

  it("prunes to what is fetched", function()
    local bound = model()
    bound:fetch("flat")
    assert.same({ "flat" }, bound:estimate():column("name"))
  end)
end)

describe("a shape rule", function()
  local function shapes(rule, x, nodes)
    local rules, found = kit.new_rules(), {}
    rules:shape("my:Op", rule)
    for i, node in kit.model(kit.engine(rules), x, nodes):estimate():nodes() do found[i] = node.outputs[1].shape end
    return found
  end

  it("can teach earlier tensors a dim", function()
    local function must_be_five(op, ctx) return { dtype = "float32",
      shape = { ctx:equate(op.inputs[1].shape[1], 5) } } end
    assert.same({ { 5 }, { 5 } }, shapes(must_be_five, "f32[?]", { "a = Relu(x)", "y = my:Op(a)" }))
  end)

  it("does not pass on the value of a tensor that it returns", function()
    local rules = kit.new_rules()
    rules:shape("my:Op", function(op) return op.inputs[1] end)
    local model = kit.model(kit.engine(rules), "f32[1]", { "a = my:Op(w)", "y = ConstantOfShape(a)" },
      { w = "i64[1]={7}" })
    assert.same({ -1 }, model:estimate():summary().outputs[1].shape)
  end)

  it("gets an unknown dim from arithmetic on one", function()
    local function doubled(op) return { dtype = "float32", shape = { 2 * op.inputs[1].shape[1] } } end
    assert.same({ { -1 } }, shapes(doubled, "f32[n]", { "y = my:Op(x)" }))
  end)

  it("cannot misspell a field of its result", function()
    assert.error_matches(function() shapes(function() return { dims = { 1 } } end, "f32[1]", { "y = my:Op(x)" }) end,
      "not 'dims'")
  end)
end)

describe("a constrain rule", function()
  it("teaches an input its shape, whichever shape rule the op has", function()
    local rules = kit.new_rules()
    rules:constrain("Sigmoid", function(op) op.inputs[1]:refine { 2, 3 } end)
    local model = kit.model(kit.engine(rules), "f32[*]", { "y = Sigmoid(x)" })
    assert.same({ 2, 3 }, model:estimate():summary().outputs[1].shape)
  end)
end)

describe("an op with no rule", function()
  it("takes its declared shape, costs its operands and is named", function()
    local custom = { op = "my:Op", inputs = { "x" }, outputs = { { name = "a", dtype = "float32", shape = { 50 } } } }
    local report = kit.model(kit.engine(), "f32[100]", { custom, "y = Relu(a)" }):estimate()
    assert.same({ 60, 45 }, report:column("time_ns"))
    assert.same({ { op = "my:Op", nodes = 1 } }, report:summary().unruled_ops)
    assert.equal(60, report:summary().totals.inaccurate_ns)
  end)
end)

describe("an operand whose dtype is unknown, and so has no bytes,", function()
  local spec = require("opcost.spec")
  local UNTYPED = { dtype = "unknown", shape = { 1000 } }

  it("marks an op that computes or copies it", function()
    local roofline = spec.rules("roofline")
    assert.equal("a dtype is unknown", roofline:op("Relu", { UNTYPED }).reason)
    assert.equal("a dtype is unknown", roofline:op("Concat", { UNTYPED, UNTYPED }, { axis = 0 }).reason)
  end)

  it("does not mark a view of it", function()
    assert.is_false(spec.rules("roofline"):op("Identity", { UNTYPED }).inaccurate)
  end)
end)
