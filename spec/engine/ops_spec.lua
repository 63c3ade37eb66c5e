-- rules:op, indexes of ops, dialects, and the module names of release 1.0.
local kit = require("spec.engine.kit")
local opcost = require("opcost")

teardown(kit.tidy)

local function like_input(op) return op.inputs[1] end

local function with_op(name, op)
  local rules = kit.new_rules()
  rules:op(name, op)
  return rules
end

describe("rules:op", function()
  local REPEAT = {
    defaults = { times = 3 },
    shape = function(op) return { dtype = "float32", shape = { op.attrs.times * op.inputs[1]:dim(1) } } end,
    cost = function(op) return { ops = op.attrs.times } end,
  }

  it("gives an op its shape and its cost, which both see its defaults", function()
    local node = kit.unary(kit.engine(with_op("my:Repeat", REPEAT)), "my:Repeat")
    assert.same({ { 300 }, 3 }, { node.outputs[1].shape, node.ops })
  end)

  it("keeps the defaults for its cost when a layer replaces its shape", function()
    local reshaped = kit.new_rules()
    reshaped:shape("my:Repeat", like_input)
    assert.equal(3, kit.unary(kit.engine(with_op("my:Repeat", REPEAT), reshaped), "my:Repeat").ops)
  end)

  it("takes a weight in place of a cost", function()
    local rules = with_op("my:Swish", { shape = like_input, weight = 9 })
    assert.equal(900, kit.unary(kit.engine(rules), "my:Swish").ops)
  end)

  it("keeps the name of the function when a layer changes the weight", function()
    local computes
    local heavier = kit.new_rules()
    heavier:elementwise { ["my:Swish"] = 20 }
    heavier:family("elementwise", function(_, work) computes = work.geometry.computes end)
    local swish = with_op("my:Swish", { shape = like_input, weight = 9, computes = "silu" })
    kit.unary(kit.engine(swish, heavier), "my:Swish")
    assert.equal("silu", computes)
  end)

  it("is refused with fields that do not go together", function()
    local function refused(op, words)
      assert.error_matches(function() kit.engine(with_op("my:Op", op)) end, words, nil, true)
    end
    refused({ cost = like_input, weight = 1 }, "a 'cost' or a 'weight', not both")
    refused({ cost = like_input, defaults = {} }, "need a 'shape'")
    refused({ shap = like_input }, "did you mean 'shape'")
    refused({}, "an op needs a 'shape', a 'cost' or a 'weight'")
  end)
end)

describe("an index of a user's own", function()
  local function engine_with(index)
    local folder = kit.folder {
      ["mine.lua"] = [[local rules = require("opcost.rules").new { dialect = "onnx" }
        rules:index("listed")
        return rules]],
      ["listed.lua"] = "return " .. index,
      ["broken.lua"] = "error('read too soon')",
      ["signs.lua"] = [[local rules = require("opcost.rules").new { dialect = "onnx" }
        rules:op({ "Abs", "Neg" }, { weight = 7 })
        return rules]],
    }
    return kit.engine(folder .. "/mine.lua")
  end

  it("has only the file of an op that is met read", function()
    local engine = engine_with('{ Abs = "signs", Neg = "signs", Exp = "broken" }')
    assert.same({ 700, 100 }, { kit.unary(engine, "Abs").ops, kit.unary(engine, "Relu").ops })
    assert.matches("broken.lua:1: read too soon", select(2, pcall(kit.unary, engine, "Exp")))
  end)

  it("must list every op of its files, and says so each time", function()
    local engine = engine_with('{ Abs = "signs" }')
    for _ = 1, 2 do
      assert.error_matches(function() kit.unary(engine, "Abs") end,
        'the index listed needs the line ["Neg"] = "signs"', nil, true)
    end
  end)
end)

describe("the shipped indexes", function()
  it("let an unknown op be costed without reading a rule file", function()
    local engine = kit.engine()
    kit.unary(engine, "Relu")
    local files = #engine:files()
    kit.unary(engine, "my:Unknown")
    assert.equal(files, #engine:files())
  end)
end)

describe("a helper module's name of release 1.0", function()
  it("gives the module that took its place", function()
    local source = [[local rules = require("opcost.rules").new {}
      assert(require("roofline.families.product") == require("families.product"))
      assert(require("shapes.common.dims") == require("shapes.dims"))
      rules:elementwise { Relu = require("roofline.primitives").add + 1 }
      return rules]]
    assert.equal(200, kit.unary(kit.engine { name = "mine", source = source }, "Relu").ops)
  end)
end)

describe("a device with parameters for several sets", function()
  local DEVICE = { gigaops = 10, gb_per_sec = 10, params = { scale = 2 }, sets = { fast = { params = { scale = 3 } } } }

  local function ops_under(name)
    local rules = kit.costing("Relu", function(_, ctx) return { ops = ctx.params.scale } end, { name = name })
    rules:param("scale", 1)
    return kit.unary(opcost.new { device = DEVICE, rules = { rules } }, "Relu").ops
  end

  it("gives a set its own, and the others the common ones", function()
    assert.same({ 3, 2 }, { ops_under("fast"), ops_under("slow") })
  end)
end)
