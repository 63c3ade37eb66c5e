local kit = require("spec.rules.tensorflow_kit")
local body, const, node = kit.body, kit.const, kit.node

-- One product of a 2 by 3 and a 3 by 3 matrix is 18 multiply-accumulates.
local SQUARE = const("w", "f32[3,3]")
local once = body({ "x: f32[*]" }, { SQUARE, "y = MatMul(x, w)" }, { "y" })
local twice = body({ "x: f32[*]" }, { SQUARE, "h = MatMul(x, w)", "y = MatMul(h, w)" }, { "y" })

describe("a functional branch", function()
  local function choose(op, selector, attrs)
    return kit.graph({ "p: " .. selector, "x: f32[2,3]" }, { node("y = " .. op .. "(p, x)", attrs) }, { "y" })
  end

  it("enters the side that a known condition picks", function()
    local report = choose("If", "bool[]={false}", { then_branch = twice, else_branch = once })
    assert.costs({ macs = 18, inaccurate = false }, report.totals)
  end)

  it("counts the more expensive side of an unknown condition, as a guess", function()
    local report = choose("If", "bool[]", { then_branch = once, else_branch = twice })
    assert.costs({ macs = 36, inaccurate = true }, report.totals)
  end)

  it("takes the last case for an index out of range", function()
    local constant = body({}, { const("x", "f32[2,3]"), SQUARE, "y = MatMul(x, w)" }, { "y" })
    local nothing = body({}, { const("y", "f32[2,3]") }, { "y" })
    local case = node("y = CaseRegion(p)", { region1 = nothing, region2 = constant })
    assert.equal(18, kit.graph({ "p: i32[]={7}" }, { case }, { "y" }).totals.macs)
  end)

  it("names a function that the model lacks", function()
    kit.refuses("the function 'gone' is not in the model", "PartitionedCall", { "f32[2]" }, { f = "gone" })
  end)
end)

describe("a functional loop", function()
  local CARRIED = { "i: i32[]", "x: f32[*]" }

  local function loop(test_nodes, step)
    local cond = body(CARRIED, test_nodes, { "go" })
    local nodes = { const("one", "i32[]={1}"), SQUARE, "j = AddV2(i, one)", table.unpack(step) }
    return { cond = cond, body = body(CARRIED, nodes, { "j", "y" }) }
  end

  local function below(limit) return { const("n", ("i32[]={%d}"):format(limit)), "go = Less(i, n)" } end
  local MULTIPLY = { "y = MatMul(x, w)" }

  local function run(attrs)
    return kit.graph({ "x: f32[2,3]" }, { const("zero", "i32[]={0}"), node("i, y = While(zero, x)", attrs) }, { "y" })
  end

  it("finds a trip count of a billion without following it", function()
    assert.costs({ macs = 18000000000, inaccurate = false }, run(loop(below(1000000000), MULTIPLY)).totals)
  end)

  it("costs nothing if it never runs", function() assert.equal(0, run(loop(below(0), MULTIPLY)).totals.macs) end)

  it("hands its last counter to the loop of its gradient", function()
    local backward = body({ "k: i32[]", "n: i32[]", "x: f32[*]" }, {
      const("one", "i32[]={1}"), SQUARE, "j = AddV2(k, one)", "y = MatMul(x, w)",
    }, { "j", "n", "y" })
    local test = body({ "k: i32[]", "n: i32[]", "x: f32[*]" }, { "go = Less(k, n)" }, { "go" })
    local report = kit.graph({ "x: f32[2,3]" }, {
      const("zero", "i32[]={0}"),
      node("trips, h = While(zero, x)", loop(below(500), MULTIPLY)),
      node("k, n, y = While(zero, trips, h)", { cond = test, body = backward }),
    }, { "y" })
    assert.costs({ macs = 2 * 500 * 18, inaccurate = false }, report.totals)
  end)

  local DATA_SAYS = { const("axes", "i32[2]={0,1}"), "top = Max(x, axes)", "more = IsFinite(top)" }

  it("runs to its limit, as a guess, if data may end it sooner", function()
    local test = { const("n", "i32[]={40}"), "room = Less(i, n)", table.unpack(DATA_SAYS) }
    table.insert(test, "go = LogicalAnd(room, more)")
    assert.costs({ macs = 40 * 18, inaccurate = true }, run(loop(test, MULTIPLY)).totals)
  end)

  it("counts one trip, as a guess, if only data ends it", function()
    local test = { table.unpack(DATA_SAYS) }
    table.insert(test, "go = Identity(more)")
    assert.costs({ macs = 18, inaccurate = true }, run(loop(test, MULTIPLY)).totals)
  end)

  it("counts each trip with its own shapes", function()
    local step = { const("axis", "i32[]={0}"), "h = MatMul(x, w)", "y = ConcatV2(x, h, axis)" }
    assert.costs({ macs = 9 * (2 + 4 + 8 + 16 + 32), inaccurate = false }, run(loop(below(5), step)).totals)
  end)

  it("names the input whose value would settle its trips", function()
    local carried = { "i: i32[]", "n: i32[]" }
    local step = body(carried, { const("one", "i32[]={1}"), "j = AddV2(i, one)" }, { "j", "n" })
    local attrs = { cond = body(carried, { "go = Less(i, n)" }, { "go" }), body = step }
    local nodes = { const("zero", "i32[]={0}"), node("y, m = While(zero, length)", attrs) }
    assert.equal("length", kit.graph({ "length: i32[]" }, nodes, { "y" }).unknown_sizes[1].tensor)
  end)

  it("follows a tensor that grows", function()
    local report = run(loop(below(5), { const("axis", "i32[]={0}"), "y = ConcatV2(x, x, axis)" }))
    assert.same({ 64, 3 }, report.outputs[1].shape)
  end)
end)

describe("ReduceDataset", function()
  it("counts its function for one element, as a guess", function()
    local nodes = { "h = MatMul(item, w)", "y = AddV2(sum, h)" }
    local f = body({ "sum: f32[*]", "item: f32[2,3]", "w: f32[*]" }, nodes, { "y" })
    local attrs = { f = f, output_types = { "float32" }, output_shapes = { kit.tensor("f32[2,3]") } }
    local inputs = { "data: variant[]", "start: f32[2,3]", "w: f32[3,3]" }
    local report = kit.graph(inputs, { node("total = ReduceDataset(data, start, w)", attrs) }, { "total" })
    assert.costs({ macs = 18, inaccurate = true }, report.totals)
    assert.gives({ "f32[2,3]" }, report.nodes.total)
  end)
end)
