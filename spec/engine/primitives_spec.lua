local kit = require("spec.engine.kit")

local function file(body)
  return { name = "mine", source = ('local rules = require("opcost.rules").new {}\n%s\nreturn rules'):format(body) }
end

local function ops_of(op, ...) return kit.unary(kit.engine(...), op).ops end

describe("a primitive that a layer changes", function()
  local EXP = 8 -- by default

  it("reaches every op that is built from it", function()
    local mine = file("rules:primitives { exp = 800 }")
    for _, op in ipairs { "Exp", "Softmax", "Sigmoid" } do
      assert.equal(100 * (800 - EXP), ops_of(op, mine) - ops_of(op))
    end
  end)

  it("may be one that is built from others", function()
    assert.equal(100 * 50, ops_of("Sigmoid", file("rules:primitives { sigmoid = 50 }")))
  end)

  it("is the topmost layer's", function()
    assert.equal(300, ops_of("Exp", file("rules:primitives { exp = 2 }"), file("rules:primitives { exp = 3 }")))
  end)

  it("reaches the rules of another user's layer", function()
    local below = file('rules:op("Relu", { weight = require("families.primitives").sigmoid })')
    assert.equal(100 * (20 + 1 + 4), ops_of("Relu", below, file("rules:primitives { exp = 20 }")))
  end)

  it("is as before once the layer is gone", function()
    local engine = kit.engine(file("rules:primitives { exp = 800 }"))
    engine:set_rules { "roofline" }
    assert.equal(100 * EXP, kit.unary(engine, "Exp").ops)
  end)

  it("is refused if misspelt", function()
    assert.matches("mine:2: unknown primitive 'expp' (did you mean 'exp'?)",
      select(2, pcall(kit.engine, file("rules:primitives { expp = 1 }"))), 1, true)
  end)

  it("follows the weight of its own op", function()
    assert.equal(100 * (800 - EXP), ops_of("Softmax", file("rules:elementwise { Exp = 800 }")) - ops_of("Softmax"))
  end)

  it("is doubled once by a weight that doubles it", function()
    local mine = file('rules:elementwise { Exp = 2 * require("families.primitives").exp }')
    assert.same({ 200 * EXP, 100 * EXP }, { ops_of("Exp", mine), ops_of("Softmax", mine) - ops_of("Softmax") })
  end)

  it("does not follow the weight of an op that is only named like it", function()
    assert.equal(ops_of("Softmax"), ops_of("Softmax", file("rules:elementwise { EXP = 800 }")))
  end)

  it("does not follow a scoped weight, or that of a plain instruction", function()
    assert.equal(ops_of("Softmax"), ops_of("Softmax", file('rules:elementwise({ Exp = 800 }, { dialect = "onnx" })')))
    assert.equal(ops_of("Softmax"), ops_of("Softmax", file("rules:elementwise { Add = 0 }")))
  end)
end)
