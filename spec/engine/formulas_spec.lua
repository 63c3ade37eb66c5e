local Folder = require("spec.support.folder")
local kit = require("spec.engine.kit")
local samples = require("spec.read.support.samples")

local function model(shape) return kit.model(kit.engine(), { dtype = "float32", shape = shape }, { "y = Relu(x)" }) end
local function shape_of(bound) return bound:estimate():summary().outputs[1].shape end

describe("a dim whose name is a formula", function()
  local function size(formula, bindings)
    local bound = model { "n", "m", formula }
    for name, value in pairs(bindings) do bound:bind_dim(name, value) end
    return shape_of(bound)[3]
  end

  -- n is 7, and m is 3.
  for formula, expected in pairs {
    ["n + 1"] = 8, ["2*n - m"] = 11, ["((n - 1)//2) + 1"] = 4, ["floor(n/2 + 1/2)"] = 4, ["ceiling(n/m)"] = 3,
    ["Max(1, -n + m)"] = 1, ["Min(n, m, 5)"] = 3, ["n**2"] = 49, ["2**m**2"] = 512, ["-m**2 + 10"] = 1, ["n^2"] = 49,
    ["-n//m + 3"] = 0, ["-n % m"] = 2, ["Mod(n, m)"] = 1, ["PythonMod(-n, m)"] = 2, ["floordiv(n, m) + mod(n, 4)"] = 5,
    ["ModularIndexing(n, 2, 2)"] = 1, ["CeilDiv(n, m)"] = 3, ["CeilToInt(IntTrueDiv(n, 4))"] = 2,
    ["TruncToInt(-0.500000000000000*ToFloat(n)) + 3"] = 0, ["RoundToInt(IntTrueDiv(n - 2, 2))"] = 2,
    ["FloorToInt(OpaqueUnaryFn_sqrt(ToFloat(n)))"] = 2, ["sqrt(n + 2)"] = 3, ["(n + 57)**(1/3)"] = 4,
    ["Abs(m - n)"] = 4, ["LShift(m, 2) + (n >> 1)"] = 15, ["BitwiseFn_bitwise_xor(n, m)"] = 4,
    ["Where(Eq(n, 7) & (m >= 4), 1, 2)"] = 2, ["Piecewise((1, n < m), (n, True))"] = 7, ["Min(n, int_oo)"] = 7,
    ["Add(FloorDiv(Symbol('n', positive=True, integer=True), Integer(2)), Integer(-1))"] = 2,
    ["Mul(Rational(1, 2), Add(Symbol('n'), Symbol('m')), Pow(Symbol('m'), Integer(2)))"] = 45,
    ["TruncToInt(Mul(Float('1.5e+0', precision=53), ToFloat(Symbol('n'))))"] = 10,
    ["Piecewise(ExprCondPair(Integer(1), Not(Unequality(n, Integer(8)))), ExprCondPair(Integer(2), true))"] = 2,
  } do
    it("follows from the bound dims in " .. formula, function()
      assert.equal(expected, size(formula, { n = 7, m = 3 }))
    end)
  end

  it("is worked out in fractions, where floats would come out just below 16", function()
    assert.equal(17, size("floor(n/3 - 1/3) + 1", { n = 49 }))
  end)

  it("is exact past the whole numbers that floats hold", function()
    assert.equal(1, size("(n**3 + 1) - n**3", { n = 1000001 }))
  end)

  for _, text in ipairs { "n + k", "n/2", "m - n", "n//0", "(n", "n m", "Max(n, k)", "Mod(n)", "floor(n, m)", "f(n)",
    "n**99", ("("):rep(300) .. "n" .. (")"):rep(300) } do
    it("stays unknown as " .. text:sub(1, 20), function() assert.equal(-1, size(text, { n = 7, m = 3 })) end)
  end

  it("may be bound itself", function() assert.equal(20, size("n + 1", { n = 7, ["n + 1"] = 20 })) end)
end)

describe("a dim that only a formula has", function()
  it("can be bound", function()
    local bound = model { "2*b", "b + 8" }
    bound:bind_dim("b", 3)
    assert.same({ 6, 11 }, shape_of(bound))
  end)

  it("follows from the size of the formula", function()
    local bound = model { "2*b", "b + 8" }
    bound:bind_dim("2*b", 6)
    assert.same({ 6, 11 }, shape_of(bound))
  end)
end)

describe("a dim that is bound to a formula", function()
  local function step()
    local bound = model { "past", "total", "2*total" }
    bound:bind_dim("total", "past+1")
    return bound
  end

  it("follows the dims in it, until it gets a size", function()
    local bound = step()
    bound:bind_dim("past", 9)
    assert.same({ 9, 10, 20 }, shape_of(bound))
    bound:bind_dim("total", 4)
    assert.same({ 9, 4, 8 }, shape_of(bound))
  end)

  it("needs those dims to have sizes", function()
    assert.error_matches(function() shape_of(step()) end, "dim 'total' is past+1, so 'past' needs a size too", 1, true)
  end)

  it("must come to a size", function()
    local bound = step()
    bound:bind_dim("past", 9)
    bound:bind_dim("total", "past/2")
    assert.error_matches(function() shape_of(bound) end, "comes to 4.5 and is no size")
  end)

  it("is refused with a misspelt name, or with no formula", function()
    assert.error_matches(function() step():bind_dim("total", "pats+1") end, "no symbolic dim 'pats' %(did you mean")
    assert.error_matches(function() step():bind_dim("total", "past+") end, "neither a size nor a formula")
  end)

  it("follows a dim that is swept", function()
    local folder = Folder.new()
    finally(function() folder:remove() end)
    folder:write("step.txtpb", samples.onnx(samples.value("input", "mask", { "past", "total" })
      .. 'node { op_type: "Relu" input: "mask" output: "y" } output { name: "y" }'))
    local out = folder:shell("opcost sweep step.txtpb --dim total=past+1 --dim past=2,5 --format json").out
    local points = require("opcost.json").decode(out).points
    assert.same({ 2 * 3, 5 * 6 }, { points[1].totals.ops, points[2].totals.ops })
  end)
end)

describe("an input's name that is a pattern", function()
  local function caches()
    local inputs = samples.value("input", "past_0", { "a" }) .. samples.value("input", "past_1", { "b" })
      .. samples.value("input", "past_mask", { 1, 1 })
    return kit.engine():read(samples.onnx(inputs .. [[
      node { op_type: "Concat" input: ["past_0", "past_1"] output: "y" attribute { name: "axis" type: INT i: 0 } }
      output { name: "y" }]]))
  end

  it("sets each input of that rank that matches", function()
    local bound = caches()
    bound:set_input("past_*", { 5 })
    assert.same({ 10 }, shape_of(bound))
  end)

  it("must match one", function()
    assert.error_matches(function() caches():set_input("past_?", { 5, 5 }) end, "no input of 2 dims matches 'past_%?'")
  end)
end)
