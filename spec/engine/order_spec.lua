-- What a rule file does is the same on every run, although the order of Lua's tables is not.
local kit = require("spec.engine.kit")

---The text that the body of a cost rule for the first Relu returns.
local function result_of(body, nodes)
  local source = ([[local rules = require("opcost.rules").new {}
    local function text(op) %s end
    rules:cost("Relu", function(op) return { inaccurate = text(op) } end)
    return rules]]):format(body)
  local model = kit.model(kit.engine { name = "mine", source = source }, "f32[1]", nodes or { "y = Relu(x)" })
  return model:estimate():node(1).reason
end

local LETTERS = "local t = { f = 1, b = 1, h = 1, d = 1, a = 1, g = 1, c = 1, e = 1 } local seen = '' "

describe("next", function()
  it("goes in the order of the keys", function()
    assert.equal("abcdefgh", result_of(LETTERS .. "for key in next, t do seen = seen .. key end return seen"))
  end)

  it("lets keys be cleared on the way", function()
    local body = "for key in next, t do seen = seen .. key; t[key] = nil; t.c = nil end return seen"
    assert.equal("abdefgh", result_of(LETTERS .. body))
  end)

  it("takes a work list from its start", function()
    local body = "while next(t) do local key = next(t); seen = seen .. key; t[key] = nil end return seen"
    assert.equal("abcdefgh", result_of(LETTERS .. body))
  end)

  it("empties a work list of 20,000 keys within the limit on instructions", function()
    local body = [[local t, taken = {}, 0
      for i = 1, 20000 do t["k" .. i] = true end
      while next(t) do t[next(t)] = nil; taken = taken + 1 end
      return tostring(taken)]]
    assert.equal("20000", result_of(body))
  end)

  it("gives keys that were added since its last call after the others", function()
    local body = [[local t, seen = { m = 1, n = 1 }, ""
      t[next(t)] = nil
      next(t)
      t.b, t.a, t.m = 1, 1, 1
      for key in next, t do seen = seen .. key end
      return seen]]
    assert.equal("nabm", result_of(body))
  end)
end)

describe("pairs", function()
  it("gives ops in the order of the graph", function()
    local body = [=[local set, seen = {}, ""
      local consumers = op:consumers()
      for i = #consumers, 1, -1 do set[consumers[i]] = true end
      for consumer in pairs(set) do seen = seen .. consumer.name end
      return seen]=]
    local nodes = { "r = Relu(x)", "d = Abs(r)", "b = Neg(r)", "c = Exp(r)", "a = Log(r)", "y = Sum(a, b, c, d)" }
    assert.equal("dbca", result_of(body, nodes))
  end)

  it("gives tables in the order of what they hold", function()
    local body = [[local set, seen = {}, ""
      for _, letter in ipairs { "d", "b", "a", "c" } do set[{ letter }] = true end
      for key in pairs(set) do seen = seen .. key[1] end
      return seen]]
    assert.equal("abcd", result_of(body))
  end)
end)

describe("of several misspelt fields, the first by name is reported", function()
  local function misspelt(fields)
    for letter in ("qzkbwmx"):gmatch(".") do fields[letter .. "_field"] = 1 end
    return fields
  end

  local function failure(rules) return select(2, pcall(kit.unary, kit.engine(rules), "Relu")) end

  it("in work", function()
    assert.matches("unknown work field 'b_field'", failure(kit.costing("Relu", function() return misspelt {} end)))
  end)

  it("in a kernel", function()
    local rules = kit.costing("Relu", function() return { kernels = { misspelt {} } } end)
    assert.matches("unknown kernel field 'b_field'", failure(rules))
  end)

  it("in a tensor", function()
    local rules = kit.new_rules()
    rules:shape("Relu", function() return misspelt { dtype = "float32" } end)
    assert.matches("not 'b_field'", failure(rules))
  end)
end)
