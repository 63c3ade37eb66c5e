local disk = require("spec.support.disk")
local kit = require("spec.engine.kit")

local THREE = { "a = Relu(x)", "b = Relu(a)", "y = Relu(b)" }

local function counted_model(rule, nodes)
  local counting, calls = kit.counted(rule)
  local rules = kit.costing("Relu", counting)
  rules:param("used", 1)
  rules:param("unused", 1)
  local engine = kit.engine(rules)
  return kit.model(engine, "f32[100]", nodes or THREE), calls, engine
end

teardown(kit.tidy)

describe("equal ops", function()
  it("are evaluated once", function()
    local model, calls = counted_model(function() return { ops = 1 } end)
    assert.same({ 3, 1 }, { kit.totals(model).ops, calls.n })
  end)

  it("differ by their attributes", function()
    local nodes = { kit.node("a = Relu(x)", { n = 1 }), kit.node("y = Relu(a)", { n = 2 }) }
    assert.equal(3, kit.totals((counted_model(function(op) return { ops = op.attrs.n } end, nodes))).ops)
  end)

  it("are evaluated apart once a rule reads a name", function()
    local model = counted_model(function(op) return { ops = op.name == "b" and 5 or 0 } end)
    assert.same({ 0, 5, 0 }, model:estimate():column("ops"))
  end)

  it("are evaluated apart once a rule reads a neighbour", function()
    local model = counted_model(function(op) return { ops = (op:producer(1) and 1 or 0) + 2 * #op:consumers() } end)
    assert.same({ 2, 3, 1 }, model:estimate():column("ops"))
  end)

  it("differ by the layouts of their inputs", function()
    local model = counted_model(function(op)
      local flipped = op.inputs[1].layout == "flipped"
      return { ops = flipped and 1 or 0, layout = not flipped and "flipped" or nil }
    end)
    assert.same({ 0, 1, 0 }, model:estimate():column("ops"))
  end)
end)

describe("a second estimate", function()
  local function by_param(_, ctx) return { ops = ctx.params.used } end

  it("runs no rule after a change that none has read", function()
    local model, calls, engine = counted_model(by_param)
    model:estimate()
    engine:set_param("unused", 2)
    engine:set_device { gigaops = 10, gb_per_sec = 20 }
    assert.same({ 120, 1 }, { kit.totals(model).memory_ns, calls.n })
  end)

  it("runs the rules that read a changed parameter", function()
    local model, _, engine = counted_model(by_param)
    local before = model:estimate()
    engine:set_param("used", 7)
    assert.same({ 21, 3 }, { kit.totals(model).ops, before:summary().totals.ops })
  end)

  it("runs the rules that read a changed device", function()
    local model, _, engine = counted_model(function(_, ctx) return { ops = ctx.device.gigaops } end)
    model:estimate()
    engine:set_device { gigaops = 4, gb_per_sec = 10 }
    assert.equal(12, kit.totals(model).ops)
  end)

  it("loads no rule file again on going back to a device with other rules", function()
    local source = 'local r, n = require("opcost.rules").new { extends = false }, 0 '
      .. 'r:cost("Relu", function() n = n + 1 return { ops = %d + n } end) return r'
    local folder = kit.folder { ["a.lua"] = source:format(100), ["b.lua"] = source:format(200) }
    local engine = require("opcost").new { path = { folder } }
    local function ops_under(rules, size)
      engine:set_device { gigaops = 10, gb_per_sec = 10, rules = rules }
      return kit.totals(kit.model(engine, size, { "y = Relu(x)" })).ops
    end
    assert.same({ 101, 201, 102 }, { ops_under("a", "f32[1]"), ops_under("b", "f32[1]"), ops_under("a", "f32[2]") })
    engine:reload()
    assert.equal(201, ops_under("b", "f32[1]"))
  end)

  it("sees a parameter that was set while another device's rules were in use", function()
    local source = 'local r = require("opcost.rules").new { extends = false } r:param("n", 1) '
      .. 'r:cost("Relu", function(_, ctx) return { ops = %d * ctx.params.n } end) return r'
    local folder = kit.folder { ["a.lua"] = source:format(100), ["b.lua"] = source:format(200) }
    local engine = require("opcost").new { path = { folder } }
    local model = kit.model(engine, "f32[1]", { "y = Relu(x)" })
    local function ops_under(rules)
      engine:set_device { name = rules, source = ("return { gigaops = 1, gb_per_sec = 1, rules = %q }"):format(rules) }
      return kit.totals(model).ops
    end
    assert.same({ 100, 200 }, { ops_under("a"), ops_under("b") })
    engine:set_param("n", 3)
    assert.same({ 300, 600 }, { ops_under("a"), ops_under("b") })
  end)

  it("reads a device again if a file that it extends has been edited", function()
    local folder = kit.folder {
      ["card.lua"] = 'return { extends = "base.lua" }',
      ["base.lua"] = "return { gigaops = 1, gb_per_sec = 1 }",
    }
    local engine = require("opcost").new { device = folder .. "/card.lua" }
    disk.write(folder .. "/base.lua", "return { gigaops = 2, gb_per_sec = 1 }")
    engine:set_device(folder .. "/card.lua")
    assert.equal(2, engine:device().gigaops)
  end)

  it("passes on a layout that a parameter has changed", function()
    local model, _, engine = counted_model(function(op, ctx)
      return { ops = op.inputs[1].layout and 1 or 0, layout = ctx.params.used > 1 and "flipped" or nil }
    end)
    model:estimate()
    engine:set_param("used", 2)
    assert.same({ 0, 1, 1 }, model:estimate():column("ops"))
  end)

  it("infers again when a shape rule read the parameter", function()
    local rules = kit.new_rules()
    rules:param("width", 2)
    rules:shape("Relu", function(_, ctx) return { dtype = "float32", shape = { ctx.params.width } } end)
    local engine = kit.engine(rules)
    local model = kit.model(engine, "f32[100]", { "y = Relu(x)" })
    model:estimate()
    engine:set_param("width", 3)
    assert.same({ 3 }, model:estimate():summary().outputs[1].shape)
  end)

  it("is right after one that failed", function()
    local model, _, engine = counted_model(function(_, ctx) return { ops = 5 - ctx.params.used } end)
    model:estimate()
    engine:set_param("used", 6)
    assert.error_matches(function() model:estimate() end, "0 or more")
    engine:set_param("used", 2)
    assert.equal(9, kit.totals(model).ops)
  end)
end)
