-- How the symbols of a .pt2 file get their sizes.
local exports = require("spec.read.support.exports")
local files = require("spec.read.support.files")

-- A model whose one op reads inputs of these sizes, called x1, x2 and so on, and makes a result of those.
local function model(inputs, result, ranges)
  local program = { inputs = {}, outputs = { "y" }, tensors = { y = result }, ranges = ranges }
  local probe = { "aten.Probe.default", outputs = { "y" } }
  for i, sizes in ipairs(inputs) do
    program.inputs[i], program.tensors["x" .. i] = "x" .. i, sizes
    probe[i + 1] = { "arg" .. i, "x" .. i }
  end
  program.nodes = { probe }
  return files.read(exports.archive(program))
end

local function summary(bound) return bound:estimate():summary() end
local function result(bound) return summary(bound).outputs[1].shape end
local function notes(bound) return table.concat(summary(bound).notes or {}, " ") end

describe("A symbol of a .pt2 file", function()
  local N = { "$n", 4 }
  local function square() return model({ { N, 3 } }, { { "Pow($n, Integer(2))", 16 } }) end

  it("has its traced size until it is bound, with a note", function()
    assert.same({ 16 }, result(square()))
    assert.matches("Sizes are as traced: n=4 (dim 0 of x1).", notes(square()), 1, true)
  end)

  it("is bound by its name or by an input, again and again", function()
    local bound = square()
    assert.same({ "n" }, bound:info().dims)
    bound:bind_dim("n", 1)
    local first = bound:estimate()
    bound:bind_dim("n", nil)
    bound:set_input("x1", { 9, 3 })
    assert.same({ { 1 }, { 81 }, "" }, { first:node(1).outputs[1].shape, result(bound), notes(bound) })
  end)

  it("follows from an input's size that is a formula", function()
    local bound = model({ { { "Add(Mul(Integer(2), $n), Integer(1))", 9 } } }, { { "Mul(Integer(3), $n)", 12 } })
    assert.same({ 12 }, result(bound))
    bound:set_input("x1", { 21 })
    assert.same({ 30 }, result(bound))
    bound:set_input("x1", { 20 })
    assert.error_matches(function() result(bound) end, "dim 0 of x1 cannot be 20: it is Add(Mul(2, n), 1)", 1, true)
  end)

  it("cannot have two sizes", function()
    local bound = model({ { N }, { N } }, { N })
    bound:set_input("x1", { 5 })
    bound:set_input("x2", { 6 })
    assert.error_matches(function() result(bound) end, "dim 0 of x2 cannot be 6: it is n, which is 5 elsewhere")
  end)

  it("is needed to change a size", function()
    local bound = square()
    bound:set_input("x1", { 4, 5 })
    assert.error_matches(function() result(bound) end, "dim 1 of x1 cannot be 5: it was exported as 3")
  end)

  it("cannot make a size negative", function()
    local bound = model({ { N } }, { { "Add($n, Integer(-3))", 1 } })
    bound:bind_dim("n", 2)
    assert.error_matches(function() result(bound) end, "node 'y': these sizes are too small")
  end)

  it("gets a note past the range of the export", function()
    local bound = model({ { N } }, { N }, { n = { min_val = 2, max_val = 8 } })
    bound:bind_dim("n", 9)
    assert.matches("n is 9, but the export holds only up to 8", notes(bound))
  end)

  it("gets a note below the range of the export", function()
    local bound = model({ { N } }, { N }, { n = { min_val = 4, max_val = 8 } })
    bound:bind_dim("n", 3)
    assert.matches("n is 3, but the export holds only from 4", notes(bound))
  end)

  it("may be 1 in a range from 2, as PyTorch allows", function()
    local bound = model({ { N } }, { N }, { n = { min_val = 2, max_val = 8 } })
    bound:bind_dim("n", 1)
    assert.not_matches("the export holds", notes(bound))
  end)

  it("may be bound to a formula of others, traced or bound", function()
    local bound = model({ { N }, { { "$total", 7 } } }, { { "$total", 7 } })
    bound:bind_dim("total", "n + 1")
    assert.same({ 5 }, result(bound))
    bound:set_input("x1", { 100 })
    assert.same({ 101 }, result(bound))
  end)

  it("is bound by the value of an int argument", function()
    local program = exports.probe { 3 }
    program.inputs[2], program.ints = { as_sym_int = { as_name = "copies" } }, { copies = N }
    program.tensors.y = { N, 3 }
    local bound = files.read(exports.archive(program))
    assert.matches("n=4 (copies)", notes(bound), 1, true)
    bound:set_value("copies", { 6 })
    assert.same({ 6, 3 }, result(bound))
  end)

  it("keeps its size through a rewrite", function()
    local bound = square()
    bound:bind_dim("n", 5)
    bound:rewrite(function(graph) graph:set_outputs { graph:outputs()[1], graph:inputs()[1] } end)
    assert.same({ 25 }, result(bound))
    assert.same({ 5, 3 }, summary(bound).outputs[2].shape)
  end)
end)

describe("Symbols that were traced with one size", function()
  local A, B, C, D = { "$a", 4 }, { "$b", 4 }, { "$c", 4 }, { "$d", 4 }
  local function caches() return model({ { 1, A }, { 1, B }, { 1, C }, { D } }, { A, B, C, D }) end

  it("follow one that is bound on the same axis, with a note", function()
    local bound = caches()
    bound:bind_dim("a", 100)
    assert.same({ 100, 100, 100, 4 }, result(bound))
    assert.matches("traced alike: b=100 (dim 1 of x2), c=100", notes(bound), 1, true)
  end)

  it("stay as traced where those that are bound differ", function()
    local bound = caches()
    bound:bind_dim("a", 100)
    bound:bind_dim("b", 200)
    assert.same({ 100, 200, 4, 4 }, result(bound))
  end)
end)

describe("A size that depends on data", function()
  local function masked() return model({ { 9 } }, { { "Mul(Integer(64), $u0)" } }) end

  it("counts as 1 and is marked, until it is bound", function()
    local found = summary(masked())
    assert.same({ -1 }, found.outputs[1].shape)
    assert.same({ { input = "y", axis = 0, name = "u0" } }, found.unbound_dims)
    assert.equal(64 * 4, masked():estimate():node(1).written_bytes)
    assert.is_true(masked():estimate():node(1).unknown_shapes)
  end)

  it("is bound by the shape of a tensor that has it", function()
    local bound = masked()
    bound:set_input("y", { 128 })
    assert.same({ { 128 }, {} }, { result(bound), summary(bound).unbound_dims })
  end)

  it("is bound by its symbol", function()
    local bound = masked()
    bound:bind_dim("u0", 3)
    assert.same({ { 192 }, {} }, { result(bound), summary(bound).unbound_dims })
  end)
end)
