local kit = require("spec.engine.kit")
local roofline = require("opcost.spec").rules("roofline")

local node = kit.node

local CARRIED = { "i: i64[]", "go: bool[]", "x: f32[*]" }
local WEIGHTS = { "w: f32[3,3]", "row: f32[1,3]", "zero: i64[1]={0}", "one: i64[1]={1}", "end: i64[1]={1000000000}" }

-- A Loop that carries `x` as `y`.
local function loop_model(trips, x, nodes, weights)
  local body = kit.body(CARRIED, nodes, { "go", "y" })
  local graph = kit.body({ "start: " .. x }, { node("last = Loop(trips, yes, start)", { body = body }) }, { "last" })
  graph.weights = { ("trips: i64[]={%d}"):format(trips), "yes: bool[]={true}", table.unpack(WEIGHTS) }
  table.move(weights or {}, 1, #(weights or {}), #graph.weights + 1, graph.weights)
  return graph
end

local function run(...) return roofline:graph(loop_model(...)) end

local function append(output) return node(output .. " = Concat(x, row)", { axis = 0 }) end

-- The sum of fn(t) over the trips, from 1.
local function sum(trips, fn)
  local total = 0
  for trip = 1, trips do total = total + fn(trip) end
  return total
end

describe("a Loop whose shapes change", function()
  -- The cache gains a row, and one row attends to it: 3 multiply-adds for each row.
  local function attending()
    return { append("c"), node("s = Gemm(row, c)", { transB = 1 }), "t = Transpose(s)", "y = Mul(c, t)" }
  end

  it("counts each trip of a growing cache with its own rows", function()
    local report = run(32, "f32[100,3]", attending())
    assert.costs({ macs = 3 * (32 * 100 + 32 * 33 // 2), inaccurate = false }, report.totals)
    assert.gives({ "f32[132,3]" }, report)
  end)

  it("counts the same after a rewrite", function()
    local function add_relu(graph) graph:add { op = "Relu", inputs = { graph:inputs()[1] } } end
    local report = roofline:rewrite(add_relu, loop_model(32, "f32[100,3]", attending()))
    assert.costs({ macs = 3 * (32 * 100 + 32 * 33 // 2), inaccurate = false }, report.totals)
  end)

  it("names a node after its trip", function()
    assert.matches("/trip2/c$", run(2, "f32[100,3]", attending()).nodes[5].name)
  end)

  it("holds two caches at its peak, and not one for each trip", function()
    local peak = run(32, "f32[100,3]", { append("y") }).totals.peak_activation_bytes
    local last_cache_bytes = 132 * 3 * 4
    assert.is_true(peak > 1.9 * last_cache_bytes)
    assert.is_true(peak < 3 * last_cache_bytes) -- the model's input may stay too
  end)

  it("sums ten million trips from a few, and marks them", function()
    local trips = 10000000
    local report = run(trips, "f32[100,3]", attending())
    assert.costs({ macs = 3 * (trips * 100 + trips * (trips + 1) // 2), inaccurate = true }, report.totals)
    assert.gives({ "f32[10000100,3]" }, report)
    assert.is_true(#report.nodes < 100 * 4)
  end)

  for _, trips in ipairs { 65, 66, 67, 100, 257, 1000, 4099 } do
    it(("sums the squares of %d trips exactly"):format(trips), function()
      local nodes = { append("c"), node("s = Gemm(c, c)", { transB = 1 }), "y = MatMul(s, c)" }
      local expected = sum(trips, function(t) return 2 * 3 * (5 + t) * (5 + t) end)
      assert.equal(expected, run(trips, "f32[5,3]", nodes).totals.macs)
    end)
  end

  it("sees a sliding window stop growing", function()
    local nodes = { append("c"), "kept = Slice(c, window, end, zero)", "y = MatMul(kept, w)" }
    local report = run(5000, "f32[1,3]", nodes, { "window: i64[1]={-300}" })
    assert.equal(sum(5000, function(t) return 9 * math.min(1 + t, 300) end), report.totals.macs)
    assert.gives({ "f32[300,3]" }, report)
  end)

  it("follows a pyramid", function()
    local nodes = { "half = Slice(x, zero, end, zero, two)", "y = MatMul(half, w)" }
    local report = run(4, "f32[64,3]", nodes, { "two: i64[1]={2}" })
    assert.costs({ macs = 9 * (32 + 16 + 8 + 4), inaccurate = false }, report.totals)
  end)

  it("follows a slice that its counter ends", function()
    local nodes = {
      "stop = Add(i, one)", "head = Slice(x, zero, stop, zero)", "h = MatMul(head, w)", "s = ReduceSum(h)",
      "y = Add(x, s)",
    }
    assert.costs({ macs = 9 * 20 * 21 // 2, inaccurate = false }, run(20, "f32[20,3]", nodes).totals)
  end)

  it("lists the trips that one state fits as one", function()
    local report = run(20, "f32[1,3]", { append("c"), "y = Slice(c, window, end, zero)" }, { "window: i64[1]={-3}" })
    local runs = {}
    for _, it in ipairs(report.nodes) do
      if it.op == "Slice" then table.insert(runs, it.runs) end
    end
    assert.same({ 1, 1, 18 }, runs)
  end)

  it("marks the rest, and does not fail, where there are too many nested trips to tell apart", function()
    local nodes = { "a = Add(i0, i1)", "b = Add(a, i2)", "stop = Add(b, one)", "y0 = Slice(start, zero, stop, zero)" }
    for depth = 0, 2 do
      local body = kit.body({ ("i%d: i64[]"):format(depth), "go: bool[]" }, nodes, { "go", "s" .. depth })
      table.insert(body.nodes, node(("s%d = ReduceSum(y%d)"):format(depth, depth)))
      nodes = { node(("y%d = Loop(trips, yes)"):format(depth + 1), { body = body }) }
    end
    local graph = kit.body({ "start: f32[200,3]" }, nodes, { "y3" })
    graph.weights = { "trips: i64[]={50}", "yes: bool[]={true}", table.unpack(WEIGHTS) }
    assert.is_true(kit.totals(roofline:model(graph)).inaccurate)
  end)

  it("counts an unbound cache as starting with one row", function()
    assert.costs({ macs = 3 * (4 + 4 * 5 // 2), inaccurate = true }, run(4, "f32[past,3]", attending()).totals)
  end)
end)

describe("400 loops of 256 trips over an unbound dim", function()
  local function chain(condition)
    local nodes = {}
    for i = 1, 400 do
      local body = kit.body(CARRIED, { condition, "y = MatMul(x, w)" }, { "again", "y" })
      nodes[i] = node(("x%d = Loop(trips, yes, x%d)"):format(i, i - 1), { body = body })
    end
    local graph = kit.body({ "x0: f32[batch,3]" }, nodes, { "x400" })
    graph.weights = { "trips: i64[]={256}", "yes: bool[]={true}", "w: f32[3,3]", "zero: i64[]={0}" }
    return roofline:graph(graph).totals.macs
  end

  it("are not followed trip by trip", function() assert.equal(400 * 256 * 9, chain("again = Identity(go)")) end)

  it("nor where each tests its counter", function() assert.equal(400 * 256 * 9, chain("again = Less(i, trips)")) end)

  it("are refused where every trip must be followed to be counted", function()
    local function follow_all() chain("again = GreaterOrEqual(i, zero)") end
    assert.error_matches(follow_all, "limit of 100000 calls and trips")
  end)
end)
