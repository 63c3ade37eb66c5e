local kit = require("spec.engine.kit")
local roofline = require("opcost.spec").rules("roofline")

local node = kit.node

local ROW_MACS = 3 * 5 -- of one row of `x` times `w`

-- Multiplies the rows of `x` that the nodes put in `picked`.
local function picking(inputs, nodes, weights)
  table.insert(nodes, "y = MatMul(picked, w)")
  local graph = kit.body({ "x: f32[200,3]", table.unpack(inputs) }, nodes, { "y" })
  graph.weights = { "w: f32[3,5]", "zero: i64[]={0}", "two: i64[]={2}", table.unpack(weights or {}) }
  return roofline:graph(graph)
end

local function rows(report) return report.totals.macs / ROW_MACS end

describe("a size that depends on data", function()
  local function suppressing(scores, limit)
    return picking({ "boxes: f32[1,200,4]", "scores: " .. scores, "limit: " .. limit }, {
      "kept = NonMaxSuppression(boxes, scores, limit)",
      node("rows = Gather(kept, two)", { axis = 1 }),
      "picked = Gather(x, rows)",
    })
  end

  it("is the limit of NonMaxSuppression, for each class", function()
    assert.equal(50, rows(suppressing("f32[1,1,200]", "i64[1]={50}")))
    assert.equal(3 * 50, rows(suppressing("f32[1,3,200]", "i64[1]={50}")))
  end)

  it("is every box where the limit is higher, or unknown", function()
    assert.equal(200, rows(suppressing("f32[1,1,200]", "i64[1]={9223372036854775807}")))
    assert.equal(200, rows(suppressing("f32[1,1,200]", "i64[1]")))
  end)

  it("stays unknown, is marked, and is listed where it starts", function()
    local report = suppressing("f32[1,1,200]", "i64[1]={50}")
    assert.gives({ "f32[?,5]" }, report)
    assert.is_true(report.nodes[#report.nodes].inaccurate)
    local size = { node = "kept", op = "NonMaxSuppression", tensor = "kept", shape = { -1, 3 }, assumed = { 50, 3 } }
    assert.same({ size }, report.unknown_sizes)
  end)

  it("is every element of a mask", function()
    assert.equal(200, rows(picking({ "mask: bool[200]" }, { node("picked = Compress(x, mask)", { axis = 0 }) })))
    assert.equal(200, rows(picking({ "mask: bool[200]" }, {
      "found = NonZero(mask)", "rows = Gather(found, zero)", "picked = Gather(x, rows)",
    })))
  end)

  it("is every element that Unique is given", function()
    assert.equal(64, rows(picking({ "ids: i64[8,8]" }, { "rows = Unique(ids)", "picked = Gather(x, rows)" })))
  end)

  it("is 1 where it has no natural size, and only its start is listed", function()
    local report = picking({ "n: i64[]" }, {
      "steps = Range(zero, n, two)", "size = Size(steps)", "twice = Mul(size, two)", "rows = Range(zero, twice, two)",
      "picked = Gather(x, rows)",
    })
    assert.equal(1, rows(report))
    assert.same({ { node = "steps", op = "Range", tensor = "steps", shape = { -1 } } }, report.unknown_sizes)
  end)

  it("comes out of a branch", function()
    local branch = kit.body({}, { node("some = Compress(x, mask)", { axis = 0 }) }, { "some" })
    local other = kit.body({}, { "all = Identity(x)" }, { "all" })
    local choice = node("picked = If(yes)", { then_branch = branch, else_branch = other })
    local report = picking({ "mask: bool[200]" }, { choice }, { "yes: bool[]={true}" })
    assert.equal(200, rows(report))
    assert.equal("picked/some", report.unknown_sizes[1].tensor)
  end)

  it("sets the trips of a loop over it", function()
    local body = kit.body({ "i: i64[]", "go: bool[]" }, { "h = MatMul(row, w)" }, { "go", "h" })
    local graph = kit.body({ "mask: bool[40]" }, {
      "found = NonZero(mask)", "count = Size(found)", node("y = Loop(count, yes)", { body = body }),
    }, { "y" })
    graph.weights = { "row: f32[1,3]", "w: f32[3,5]", "yes: bool[]={true}" }
    assert.costs({ macs = 40 * ROW_MACS, inaccurate = true }, roofline:graph(graph).totals)
  end)
end)

describe("routed tokens", function()
  local EXPERTS = 4

  -- The rows that each expert gets. `mask_for` is the node that makes "mask#" for the expert "e#".
  local function routed(tokens, router, mask_for)
    local nodes, outputs = router, {}
    local weights = { "w: f32[3,5]", "zero: i64[]={0}", "k: i64[1]={2}", "depth: i64[]={4}", "bits: i64[2]={0,1}" }
    for expert = 0, EXPERTS - 1 do
      local lines = {
        mask_for, "found# = NonZero(mask#)", "rows# = Gather(found#, zero)", "in# = Gather(x, rows#)",
        "y# = MatMul(in#, w)",
      }
      for _, line in ipairs(lines) do table.insert(nodes, (line:gsub("#", expert))) end
      table.insert(weights, ("e%d: i64[]={%d}"):format(expert, expert))
      table.insert(outputs, "y" .. expert)
    end
    local inputs = { ("x: f32[%d,3]"):format(tokens), ("scores: f32[%d,%d]"):format(tokens, EXPERTS) }
    local graph = kit.body(inputs, nodes, outputs)
    graph.weights = weights
    local counts = {}
    for _, it in ipairs(roofline:graph(graph).nodes) do
      if it.op == "MatMul" then table.insert(counts, it.macs // ROW_MACS) end
    end
    return counts
  end

  local COMPARED = "mask# = Equal(chosen, e#)"

  it("are spread evenly over the experts of a top-k", function()
    assert.same({ 100, 100, 100, 100 }, routed(200, { "top, chosen = TopK(scores, k)" }, COMPARED))
  end)

  it("add up where they do not divide evenly", function()
    assert.same({ 1, 1, 0, 0 }, routed(1, { "top, chosen = TopK(scores, k)" }, COMPARED))
    assert.same({ 3, 2, 2, 2 }, routed(9, { node("chosen = ArgMax(scores)", { axis = 1 }) }, COMPARED))
  end)

  it("are found through a one-hot mask", function()
    local router = { "top, chosen = TopK(scores, k)", "hot = OneHot(chosen, depth, bits)", "masks = Transpose(hot)" }
    assert.same({ 4, 4, 3, 3 }, routed(7, router, "mask# = Gather(masks, e#)"))
  end)
end)
