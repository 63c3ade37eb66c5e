local kit = require("spec.engine.kit")
local opcost = require("opcost")

local TENSOR = 400 -- bytes of `x`, and of each elementwise result

-- Rules that give each op a kind, whatever the shipped ones say.
local function with_kinds()
  local rules = kit.new_rules()
  for op, computes in pairs { Relu = "relu", Abs = "abs", Neg = "negate", Add = "add", Mul = "multiply" } do
    rules:cost(op, function() return { family = "pointwise", geometry = { computes = computes }, ops = 100 } end)
  end
  rules:cost("Identity", function() return { family = "view", alias = 1 } end)
  rules:cost("Softmax", function() return { family = "rows", ops = 100 } end)
  return rules
end

local function fusing(kinds, rule)
  local rules = with_kinds()
  rules:fuse_region(kinds, rule)
  return rules
end

local function estimate(nodes, rules) return kit.model(kit.engine(rules), "f32[100]", nodes):estimate() end

local POINTWISE = { grow = { "pointwise", "view" } }
local DIAMOND = { "a = Relu(x)", "b = Abs(a)", "c = Neg(a)", "y = Add(b, c)" }

describe("a fused region", function()
  it("takes branches, and reads and writes only what crosses its border", function()
    local report = estimate(DIAMOND, fusing(POINTWISE))
    local totals = report:summary().totals
    assert.same({ [2] = "a", [3] = "a", [4] = "a" }, report:column("fused_into"))
    assert.same({ TENSOR, TENSOR, 400 }, { totals.read_bytes, totals.written_bytes, totals.ops })
  end)

  it("takes the time of all its operations", function()
    assert.same({ 40 + 80, 0, 0, 0 }, estimate(DIAMOND, fusing(POINTWISE)):column("time_ns"))
  end)

  it("holds memory for a result that one of its ops writes over another's", function()
    local rules = fusing(POINTWISE)
    rules:cost("Floor", function() return { family = "pointwise", alias = { 1 }, read = TENSOR, written = TENSOR } end)
    local totals = estimate({ "a = Relu(x)", "y = Floor(a)" }, rules):summary().totals
    assert.equal(TENSOR, totals.peak_activation_bytes)
  end)

  it("holds no memory for what its ops pass to each other", function()
    assert.equal(2 * TENSOR, estimate(DIAMOND, fusing(POINTWISE)):summary().totals.peak_bytes)
  end)

  it("reads an input once, however many of its ops use it", function()
    local report = estimate({ "s = Softmax(x)", "a = Add(s, x)", "b = Mul(a, s)", "y = Add(b, x)" }, fusing(POINTWISE))
    assert.equal(2 * TENSOR, report:node(2).read_bytes)
  end)

  it("reads an input through a view, and writes a result through one", function()
    local node = estimate({ "v = Identity(x)", "a = Relu(v)", "y = Identity(a)" }, fusing(POINTWISE)):node(1)
    assert.same({ TENSOR, TENSOR }, { node.read_bytes, node.written_bytes })
  end)

  it("writes every result that is used outside", function()
    local report = estimate({ "a = Relu(x)", "b = Abs(a)", "s = Softmax(a)", "y = Sub(b, s)" }, fusing(POINTWISE))
    assert.equal(2 * TENSOR, report:node(1).written_bytes)
  end)

  it("does not write a result of which only the shape is used", function()
    local report = estimate({ "a = Relu(x)", "s = Shape(a)", "b = Abs(a)", "y = Reshape(b, s)" }, fusing(POINTWISE))
    assert.equal(TENSOR, report:node(1).written_bytes)
  end)

  it("takes ops on tensors that are small enough to have a value", function()
    local model = kit.model(kit.engine(fusing(POINTWISE)), "f32[2]", { "a = Mul(x, x)", "b = Add(a, x)", "y = Neg(b)" })
    assert.same({ [2] = "a", [3] = "a" }, model:estimate():column("fused_into"))
  end)

  it("leaves out an op that waits for something outside that waits for the region", function()
    local report = estimate({ "a = Relu(x)", "b = Abs(a)", "s = Softmax(b)", "y = Add(a, s)" }, fusing(POINTWISE))
    assert.same({ [2] = "a" }, report:column("fused_into"))
  end)

  it("may have any size", function()
    local nodes = { "n1 = Relu(x)" }
    for i = 2, 999 do nodes[i] = ("n%d = Abs(n%d)"):format(i, i - 1) end
    nodes[1000] = "y = Neg(n999)"
    local totals = estimate(nodes, fusing { grow = { "pointwise" }, limit = 1000 }):summary().totals
    assert.equal(TENSOR, totals.read_bytes)
  end)

  it("is followed through the cache by what crosses its border", function()
    local rules = fusing(POINTWISE)
    rules:options { residency = true }
    local device = { gigaops = 10, gb_per_sec = 10, intermediate_bytes = 1e6 }
    local engine = opcost.new { device = device, rules = { "roofline", rules } }
    local report = kit.model(engine, "f32[100]", { "a = Relu(x)", "b = Abs(a)", "y = Softmax(b)" }):estimate()
    assert.same({ 40, 0, 0 }, report:column("memory_ns"))
  end)
end)

describe("a region's kinds", function()
  local function fused(nodes, kinds) return estimate(nodes, fusing(kinds)):column("fused_into") end
  local LINE = { "a = Relu(x)", "b = Abs(a)", "c = Neg(b)", "y = Relu(c)" }

  it("may name one function of a family", function()
    assert.same({ [3] = "b" }, fused(LINE, { grow = { "pointwise:abs", "pointwise:negate" } }))
  end)

  it("give the time to the op that it starts from", function()
    assert.same({ "b", nil, "b", "b" }, fused(LINE, { start = { "pointwise:abs" }, grow = { "pointwise" } }))
  end)

  it("may take only consumers", function()
    local kinds = { start = { "pointwise:abs" }, grow = { "pointwise" }, forward = true }
    assert.same({ [3] = "b", [4] = "b" }, fused(LINE, kinds))
  end)

  it("may limit its size", function()
    assert.same({ [2] = "a", [4] = "c" }, fused(LINE, { grow = { "pointwise" }, limit = 2 }))
  end)

  it("may need a number of ops", function()
    assert.same({ [2] = "a", [3] = "a" }, fused(LINE, { grow = { "pointwise" }, at_least = 3, limit = 3 }))
    assert.same({}, fused(LINE, { grow = { "pointwise" }, at_least = 5 }))
  end)

  it("may ask for a single result, to which a forward region is cut back", function()
    local nodes = { "a = Relu(x)", "b = Abs(a)", "c = Neg(b)", "y = Sub(b, c)" }
    assert.same({}, fused(nodes, { grow = { "pointwise" }, single_result = true }))
    assert.same({ [2] = "a" }, fused(nodes, { grow = { "pointwise" }, single_result = true, forward = true }))
  end)

  it("are refused if misspelt or empty", function()
    assert.error_matches(function() fused(LINE, { grows = { "view" } }) end, "did you mean 'grow'")
    assert.error_matches(function() fused(LINE, { grow = {} }) end, "the first kind of 'start' must be a string")
  end)
end)

describe("a region's rule", function()
  it("sees the ops, their kinds and the border", function()
    local seen
    estimate(DIAMOND, fusing({ start = { "pointwise:add" }, grow = { "pointwise" } }, function(region)
      seen = { region.kinds[2], region.ops[3].type, region.start, #region.inputs, #region.outputs, region.read }
    end))
    assert.same({ "pointwise:abs", "Neg", 4, 1, 1, TENSOR }, seen)
  end)

  it("may time the kernel, while each op keeps its counts", function()
    local totals = estimate(DIAMOND, fusing(POINTWISE, function() return { compute_ns = 7 } end)):summary().totals
    assert.same({ 7 + 80, 400 }, { totals.time_ns, totals.ops })
  end)

  it("may fuse only some of the ops", function()
    local kinds = { start = { "pointwise:add" }, grow = { "pointwise" } }
    local report = estimate(DIAMOND, fusing(kinds, function() return true, { 4, 2 } end))
    assert.same({ [2] = "y" }, report:column("fused_into"))
    assert.equal(2 * TENSOR, report:node(4).read_bytes)
  end)

  it("fuses nothing if data would leave those ops and come back", function()
    local kinds = { start = { "pointwise:add" }, grow = { "pointwise" } }
    assert.same({}, estimate(DIAMOND, fusing(kinds, function() return true, { 1, 2, 4 } end)):column("fused_into"))
  end)

  it("is refused an index that is not in the region", function()
    local rules = fusing(POINTWISE, function() return true, { 1, 9 } end)
    assert.error_matches(function() estimate(DIAMOND, rules) end, "from 1 to 4, and not as 9")
  end)

  it("runs once for regions that are equal", function()
    local rule, calls = kit.counted(function() return true end)
    estimate({ "a = Relu(x)", "b = Abs(a)", "s = Softmax(b)", "c = Relu(s)", "y = Abs(c)" }, fusing(POINTWISE, rule))
    assert.equal(1, calls.n)
  end)

  it("runs again when a parameter that it read changes", function()
    local rules = fusing(POINTWISE, function(_, ctx) return ctx.params.fuse == 1 end)
    rules:param("fuse", 1)
    local engine = kit.engine(rules)
    local model = kit.model(engine, "f32[100]", DIAMOND)
    assert.equal(TENSOR, kit.totals(model).read_bytes)
    engine:set_param("fuse", 0)
    assert.equal(5 * TENSOR, kit.totals(model).read_bytes)
  end)
end)

describe("a fused chain", function()
  it("reads the later ops' inputs and writes the last one's result", function()
    local rules = kit.new_rules()
    rules:fuse { "ReduceMax", "Div" }
    local node = estimate({ "m = ReduceMax(x)", "y = Div(x, m)" }, rules):node(1)
    assert.same({ TENSOR, TENSOR }, { node.read_bytes, node.written_bytes })
  end)
end)
