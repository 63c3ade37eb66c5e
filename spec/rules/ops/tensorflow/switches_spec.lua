local kit = require("spec.rules.tensorflow_kit")
local const = kit.const

local function joined(...)
  local nodes = {}
  for _, part in ipairs { ... } do table.move(part, 1, #part, #nodes + 1, nodes) end
  return nodes
end

-- A loop called `id` counts from `start` while below `limit`. Its `step` makes ID_y from ID_x, which starts as `x`.
local function loop(id, start, limit, x, step)
  local nodes = { const(id .. "_one", "i32[]={1}") }
  for _, line in ipairs {
    "@_i0 = Enter(" .. start .. ")", "@_n = Enter(" .. limit .. ")", "@_x0 = Enter(" .. x .. ")",
    "@_im = Merge(@_i0, @_in)", "@_xm = Merge(@_x0, @_xn)", "@_less = Less(@_im, @_n)", "@_go = LoopCond(@_less)",
    "@_if, @_i = Switch(@_im, @_go)", "@_xf, @_x = Switch(@_xm, @_go)", "@_j = AddV2(@_i, @_one)",
    "@_in = NextIteration(@_j)", "@_xn = NextIteration(@_y)", "@_count = Exit(@_if)", "@_out = Exit(@_xf)",
  } do
    nodes[#nodes + 1] = line:gsub("@", id)
  end
  return joined(nodes, step)
end

local function number(name, value) return { const(name, ("i32[]={%d}"):format(value)) } end
local function squaring(id) return { (("@_y = MatMul(@_x, @_x)"):gsub("@", id)) } end -- 8 multiply-accumulates

describe("a Switch and Merge loop", function()
  local function run(inputs, limit)
    local nodes = joined(number("zero", 0), limit, loop("a", "zero", "n", "x", squaring("a")), { "y = Relu(a_out)" })
    return kit.graph(joined({ "x: f32[2,2]" }, inputs), nodes, { "y" })
  end

  it("runs its body once a trip, its test once more, and what follows once", function()
    local nodes = run({}, number("n", 1000)).nodes
    assert.same({ 1000, 1001, 1 }, { nodes.a_y.runs, nodes.a_less.runs, nodes.y.runs })
  end)

  it("keeps the shapes that its body preserves", function()
    assert.gives({ "f32[2,2]" }, run({}, number("n", 3)).nodes.y)
  end)

  it("counts one trip, as a guess, up to an unknown limit", function()
    assert.costs({ macs = 8, inaccurate = true }, run({ "n: i32[]" }, {}).totals)
  end)

  it("multiplies the trips of a loop within it", function()
    local inner = joined(number("from", 0), number("to", 7), loop("b", "from", "to", "a_x", squaring("b")))
    local nodes = joined(number("zero", 0), number("n", 5), loop("a", "zero", "n", "x", { "a_y = Relu(b_out)" }), inner)
    local report = kit.graph({ "x: f32[2,2]" }, nodes, { "a_out" })
    assert.same({ 35, 5 }, { report.nodes.b_y.runs, report.nodes.a_y.runs })
  end)

  it("takes its limit from the counter of a loop before it", function()
    local first = loop("a", "zero", "n", "x", squaring("a"))
    local second = loop("b", "zero", "a_count", "a_out", squaring("b"))
    local report = kit.graph({ "x: f32[2,2]" }, joined(number("zero", 0), number("n", 9), first, second), { "b_out" })
    assert.costs({ macs = 2 * 9 * 8, inaccurate = false }, report.totals)
  end)

  it("gets the sizes of a list that a loop before it fills", function()
    local first = loop("a", "zero", "n", "empty", { "a_y = TensorListSetItem(a_x, a_i, x)" })
    local lists = {
      const("any", "i32[]={-1}"), "empty = TensorListReserve(any, n)", "item = TensorListGetItem(a_out, zero, any)",
    }
    local nodes = joined(number("zero", 0), number("n", 3), lists, first, loop("b", "zero", "n", "item", squaring("b")))
    assert.costs({ macs = 3 * 8, inaccurate = false }, kit.graph({ "x: f32[2,2]" }, nodes, { "b_out" }).totals)
  end)

  it("repeats the body of a call within it", function()
    local call = kit.node("a_y = PartitionedCall(a_x)", { f = kit.body({ "f_x: f32[*]" }, squaring("f"), { "f_y" }) })
    local nodes = joined(number("zero", 0), number("n", 5), loop("a", "zero", "n", "x", { call }))
    assert.equal(5 * 8, kit.graph({ "x: f32[2,2]" }, nodes, { "a_out" }).totals.macs)
  end)
end)

describe("a Switch and Merge conditional", function()
  local function run(predicate)
    return kit.graph({ "x: f32[2,2]", "p: " .. predicate }, {
      "test = Identity(p)",
      "no, yes = Switch(x, test)",
      "once = MatMul(no, no)",
      "half = MatMul(yes, yes)",
      "twice = MatMul(half, half)",
      "either = Merge(once, twice)",
      "y = Relu(either)",
    }, { "y" })
  end

  it("runs only the side that a known predicate picks", function()
    assert.costs({ macs = 8, inaccurate = false }, run("bool[]={false}").totals)
    assert.costs({ macs = 16, inaccurate = false }, run("bool[]={true}").totals)
  end)

  it("skips a conditional within the side not taken, and what only that side needs", function()
    local report = kit.graph({ "x: f32[2,2]", "p: bool[]={false}", "q: bool[]" }, {
      const("w", "f32[2,2]"),
      "test = Identity(p)",
      "no, yes = Switch(x, test)",
      "unused, q_within = Switch(q, test)",
      "noise = MatMul(w, w)",
      "left, right = Switch(yes, q_within)",
      "inner = Merge(left, right)",
      "after = MatMul(inner, noise)",
      "y = Merge(no, after)",
    }, { "y" })
    assert.costs({ macs = 0, inaccurate = false }, report.totals)
  end)

  it("skips the side not taken of a conditional within one that depends on data", function()
    local nodes = kit.graph({ "x: f32[2,2]", "p: bool[]", "q: bool[]={true}" }, {
      "outer = Identity(p)", "inner = Identity(q)", "no, yes = Switch(x, outer)", "left, right = Switch(yes, inner)",
      "skipped = Relu(left)", "taken = Relu(right)", "either = Merge(skipped, taken)", "y = Merge(no, either)",
    }, { "y" }).nodes
    assert.same({ 0, 1 }, { nodes.skipped.runs, nodes.taken.runs })
  end)

  it("is judged anew in each call of its function", function()
    local f = kit.body({ "a: f32[*]", "b: bool[*]" }, {
      "test = Identity(b)", "no, yes = Switch(a, test)", "square = MatMul(yes, yes)", "out = Merge(no, square)",
    }, { "out" })
    local calls = { kit.node("y = PartitionedCall(x, p)", { f = f }), kit.node("z = PartitionedCall(y, p)", { f = f }) }
    assert.equal(0, kit.graph({ "x: f32[2,2]", "p: bool[]={false}" }, calls, { "z" }).totals.macs)
  end)

  it("counts both sides of an unknown predicate, and marks only them", function()
    local report = run("bool[]")
    assert.costs({ macs = 24, inaccurate = true }, report.totals)
    assert.costs({ inaccurate = false }, report.nodes.y)
  end)
end)
