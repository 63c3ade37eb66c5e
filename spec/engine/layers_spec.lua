local kit = require("spec.engine.kit")
local opcost = require("opcost")

local function ops(count) return function() return { ops = count } end end

local function layer_names(options)
  local names = {}
  for i, layer in ipairs(opcost.new(options):layers()) do names[i] = layer.name end
  return names
end

describe("a stack of rule sets", function()
  it("lets the later win", function()
    assert.equal(2, kit.unary(kit.engine(kit.costing("Relu", ops(1)), kit.costing("Relu", ops(2))), "Relu").ops)
  end)

  it("goes on to the layer below when a rule returns nothing", function()
    assert.equal(100, kit.unary(kit.engine(kit.costing("Relu", function() end)), "Relu").ops)
  end)

  it("puts a set with no `extends` on the device's set", function()
    assert.same({ "shapes", "roofline", "gpu", "mine" }, layer_names { rules = { kit.new_rules { name = "mine" } } })
  end)

  it("puts a set on the one that it extends, and not on the device's", function()
    local mine = kit.new_rules { name = "mine", extends = "roofline" }
    assert.same({ "shapes", "roofline", "mine" }, layer_names { rules = { mine } })
  end)

  it("loads an extended set only once", function()
    assert.same({ "shapes", "roofline", "gpu" }, layer_names { rules = { "roofline", "gpu" } })
  end)

  it("does not apply a set that is in use again", function()
    local mine = kit.new_rules { name = "mine" }
    assert.same({ "shapes", "roofline", "gpu", "mine" }, layer_names { rules = { mine, "gpu" } })
    assert.same({ "shapes", "roofline", "gpu" }, layer_names { rules = { "gpu", "gpu" } })
  end)

  it("lets a set that stands alone hide those that extended it", function()
    local function time(rules) return kit.unary(opcost.new { rules = rules }, "Relu").time_ns end
    assert.equal(time { "roofline" }, time { "gpu", "roofline" })
  end)

  it("keeps only the shape rules from beneath a set that stands alone", function()
    local node = kit.unary(kit.engine(kit.new_rules { extends = false }), "Relu")
    assert.same({ 0, true, { 100 } }, { node.ops, node.inaccurate, node.outputs[1].shape })
  end)

  it("follows a change of device to that device's set", function()
    local engine = opcost.new { device = "h100" }
    assert.equal("gpu", engine:layers()[3].name)
    engine:set_device(kit.TEN)
    assert.equal(2, #engine:layers())
  end)

  it("credits the topmost rule that answered", function()
    assert.matches("kit.lua:%d+$", kit.unary(kit.engine(kit.costing("Relu", ops(1))), "Relu").rule)
  end)
end)

describe("ctx:base", function()
  it("gives the work of the layers below", function()
    local doubled = kit.costing("Relu", function(op, ctx)
      local work = ctx:base(op)
      work.ops, work.macs = 2 * work.ops, work.macs + 1
      return work
    end)
    assert.equal(202, kit.unary(kit.engine(doubled), "Relu").ops)
  end)

  it("gives a table that is safe to change", function()
    local shared = { ops = 5 }
    local adjusted = kit.costing("Relu", function(op, ctx)
      local work = ctx:base(op)
      work.ops = 6
      return work
    end)
    kit.unary(kit.engine(kit.costing("Relu", function() return shared end), adjusted), "Relu")
    assert.same({ ops = 5 }, shared)
  end)
end)

describe("a rule's scope", function()
  local function costed(scope)
    local rules = kit.new_rules()
    rules:cost("Relu", ops(7), scope)
    return kit.unary(kit.engine(rules), "Relu").ops == 7
  end

  it("can be a dialect", function()
    assert.same({ true, false }, { costed { dialect = "onnx" }, costed { dialect = "tensorflow" } })
  end)

  it("can be a range of opsets", function()
    assert.same({ true, true, false }, { costed { opset = { 13 } }, costed { opset = { 23, 23 } },
      costed { opset = { 1, 22 } } })
  end)

  it("can be a domain", function()
    local rules = kit.new_rules { domain = "my" }
    rules:cost("Relu", ops(7))
    assert.same({ 7, 100 }, { kit.unary(kit.engine(rules), "my:Relu").ops, kit.unary(kit.engine(rules), "Relu").ops })
  end)

  it("may not overlap another's for the same op", function()
    local rules = kit.costing("Relu", ops(1))
    rules:elementwise({ Relu = 2 }, { dialect = "onnx" })
    local _, message = pcall(kit.engine, rules)
    assert.matches("layers_spec.lua:%d+: 'Relu' has a cost rule in this layer already, at .*kit.lua", message)
  end)

  it("has no misspelt field", function()
    assert.error_matches(function() costed { dialekt = "onnx" } end,
      "unknown scope field 'dialekt' %(did you mean 'dialect'")
  end)
end)

describe("a weight", function()
  it("hides the cost rules below it", function()
    local rules = kit.new_rules()
    rules:elementwise { Softmax = 3 }
    assert.equal(300, kit.unary(kit.engine(rules), "Softmax").ops)
  end)

  it("can be read by other rules", function()
    local rules = kit.costing("Relu", function(_, ctx) return { ops = ctx.weights.Exp } end)
    rules:elementwise { Exp = 42 }
    assert.equal(42, kit.unary(kit.engine(rules), "Relu").ops)
  end)
end)

describe("work with no cost under a unitless set", function()
  local function cost_of(rules) return kit.unary(opcost.new { rules = { "tfrt", rules } }, "Tanh").cost end

  it("costs its operations, from a weight", function()
    local rules = kit.new_rules()
    rules:elementwise { Tanh = 40 }
    assert.equal(4000, cost_of(rules))
  end)

  it("costs its operations, from a rule", function()
    assert.equal(2 * 3 + 4, cost_of(kit.costing("Tanh", function() return { macs = 3, ops = 4 } end)))
  end)

  it("is not confused with a cost of 0", function()
    assert.equal(0, cost_of(kit.costing("Tanh", function() return { ops = 4, cost = 0 } end)))
  end)
end)

describe("a family rule", function()
  it("adjusts every op of that family, and no other", function()
    local rules = kit.new_rules()
    rules:family("elementwise", function(_, work) work.overhead_ns = 1000 end)
    assert.equal(1090, kit.unary(kit.engine(rules), "Relu").time_ns)
    assert.is_true(kit.unary(kit.engine(rules), "Softmax").time_ns < 1000)
  end)
end)

describe("a retired parameter", function()
  local function engine_with_retired()
    local rules = kit.costing("Relu", function(_, ctx) return { ops = ctx.params.old } end)
    rules:param("old", 8, { retired = "use new" })
    return kit.engine(rules)
  end

  local function notes(engine)
    local tensors = { { dtype = "float32", shape = { 4 } } }
    return engine:ops({ { op = "Relu", inputs = tensors, outputs = tensors } }):estimate():summary().notes
  end

  it("is not listed, and reads as its default with no note", function()
    local engine = engine_with_retired()
    for _, param in ipairs(engine:params()) do assert.not_equal("old", param.name) end
    assert.equal(8, kit.unary(engine, "Relu").ops)
    assert.is_nil(notes(engine))
  end)

  it("can be set, with a note", function()
    local engine = engine_with_retired()
    engine:set_param("old", 3)
    assert.equal(3, kit.unary(engine, "Relu").ops)
    assert.same({ "The parameter old is retired: use new." }, notes(engine))
  end)

  it("can be stored in a device, with a note", function()
    local engine = engine_with_retired()
    engine:set_device { name = "mine", gigaops = 10, gb_per_sec = 10, params = { old = 5 } }
    assert.equal(5, kit.unary(engine, "Relu").ops)
    assert.same({ "mine has values for retired parameters, so fit it again: old." }, notes(engine))
  end)
end)

describe("a parameter", function()
  local function scaled()
    local rules = kit.costing("Relu", function(_, ctx) return { ops = ctx.params.scale } end)
    rules:param("scale", 8, { min = 1, max = 512 })
    return kit.engine(rules)
  end

  it("is the caller's value, else the device's, else the default", function()
    local engine, seen = scaled(), {}
    seen[1] = kit.unary(engine, "Relu").ops
    engine:set_device { gigaops = 10, gb_per_sec = 10, params = { scale = 9 } }
    seen[2] = kit.unary(engine, "Relu").ops
    engine:set_param("scale", 10)
    seen[3] = kit.unary(engine, "Relu").ops
    engine:set_param("scale", nil)
    assert.same({ 8, 9, 10, 9 }, { seen[1], seen[2], seen[3], kit.unary(engine, "Relu").ops })
  end)

  it("stays within its bounds", function()
    assert.error_matches(function() scaled():set_param("scale", 0) end, "'scale' must be at least 1, not 0")
  end)

  it("cannot be misspelt", function()
    assert.error_matches(function() scaled():set_param("scael", 2) end, "no parameter 'scael' %(did you mean 'scale'")
  end)
end)

describe("checked arithmetic", function()
  local rules = require("opcost.rules")

  it("takes numbers and lists", function()
    assert.same({ 24, 10, 3.0 }, { rules.product(2, { 3, 4 }), rules.sum({ 1, 2 }, 3, 4), rules.product(2, 1.5) })
  end)

  it("raises where integers would wrap", function()
    assert.error_matches(function() rules.product(1 << 32, 1 << 31) end, "overflows")
    assert.error_matches(function() rules.sum(math.maxinteger, 1) end, "overflows")
  end)

  it("lets a zero undo an overflow", function() assert.equal(0, rules.product(1 << 40, 1 << 40, 0)) end)
end)

describe("a file that a set extends", function()
  after_each(kit.tidy)

  it("is in the stack once, however its path is spelt", function()
    local new = 'return require("opcost.rules").new '
    local folder = kit.folder { ["a.lua"] = new .. "{}", ["b.lua"] = new .. '{ extends = "./a.lua" }' }
    assert.equal(4, #kit.engine(folder .. "/a.lua", folder .. "/b.lua"):layers())
  end)
end)

describe("a slip of the hand", function()
  it("in a dtype's width is put down to its line", function()
    local rules = kit.new_rules()
    rules:options { widths = { flaot = 3 } }
    assert.matches("layers_spec.lua:%d+: widths: unknown dtype 'flaot'", select(2, pcall(kit.engine, rules)))
  end)

  it("in calling ctx:base is explained", function()
    local engine = kit.engine(kit.costing("Relu", function(op, ctx) return ctx.base(op) end))
    assert.error_matches(function() kit.unary(engine, "Relu") end, "%(Relu%): ctx:base and ctx:cost take the op")
  end)

  it("in an option of the module is refused", function()
    local engine = kit.engine()
    assert.error_matches(function() engine:open("a", { signatur = "b" }) end, "did you mean 'signature'")
    assert.error_matches(function() engine:open("a", { tags = "serve" }) end, "'tags' must be a list")
    assert.error_matches(function() engine:set_limits { instruction = 5 } end, "did you mean 'instructions'")
    assert.error_matches(function() engine:set_overlap("no") end, "true, false or nil")
    assert.error_matches(function() opcost.new { path = "." } end, "a list of folders")
  end)

  it("that leaves one set out of its list does no harm", function()
    assert.same({ "shapes", "roofline" }, layer_names { rules = "roofline" })
    assert.equal("mine", layer_names { rules = kit.new_rules { name = "mine" } }[4])
  end)
end)
