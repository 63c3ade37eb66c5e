local kit = require("spec.rules.tensorflow_kit")
local const, node = kit.const, kit.node

local ROW_MACS = 3 * 5 -- of one row of `x` times `w`

-- How many rows of `x` the nodes put in `picked`, which must be a guess.
local function assumed_rows(inputs, nodes)
  table.insert(nodes, const("w", "f32[3,5]"))
  table.insert(nodes, "y = MatMul(picked, w)")
  local report = kit.graph({ "x: f32[200,3]", table.unpack(inputs) }, nodes, { "y" })
  assert.is_true(report.nodes.y.inaccurate)
  return report.totals.macs / ROW_MACS
end

describe("a size that depends on data, in TensorFlow,", function()
  local BOXES = { "boxes: f32[200,4]", "scores: f32[200]", "limit: i32[]={50}", "bar: f32[]" }

  it("is the limit of non-max suppression", function()
    assert.equal(50, assumed_rows(BOXES, {
      "kept = NonMaxSuppressionV3(boxes, scores, limit, bar, bar)", "picked = Gather(x, kept)",
    }))
  end)

  it("comes out of a function", function()
    local f = kit.body({ "mask: bool[*]" }, { "found = Where(mask)" }, { "found" })
    assert.equal(70, assumed_rows({ "mask: bool[70]" }, {
      node("found = PartitionedCall(mask)", { f = f }), "picked = GatherNd(x, found)",
    }))
  end)

  it("is every element that Unique is given", function()
    assert.equal(64, assumed_rows({ "ids: i32[64]" }, { "rows, places = Unique(ids)", "picked = Gather(x, rows)" }))
  end)

  it("is an even part of a partition", function()
    local split = node("a, b, picked = DynamicPartition(x, parts)", { num_partitions = 3 })
    assert.equal(66, assumed_rows({ "parts: i32[200]" }, { split }))
  end)

  it("is an expert's even share of the routed tokens", function()
    local inputs = { "scores: f32[200,8]", "k: i32[]={2}", "expert: i32[]={5}", "axis: i32[]={1}" }
    assert.equal(200 * 2 / 8, assumed_rows(inputs, {
      "top, chosen = TopKV2(scores, k)", "hits = Equal(chosen, expert)", "mask = Any(hits, axis)",
      "found = Where(mask)", "picked = GatherNd(x, found)",
    }))
  end)
end)

describe("an assignment to a slice with unknown bounds", function()
  for _, op in ipairs { "StridedSliceAssign", "TensorStridedSliceUpdate" } do
    it("is marked for " .. op, function()
      local report = kit.rules:op(op, { "f32[10,4]", "i32[1]", "i32[1]", "i32[1]={1}", "f32[]" })
      assert.costs({ reason = "the size of the slice is unknown, and counts as that of the value" }, report)
    end)
  end
end)

describe("a batch from a queue", function()
  it("takes any shape", function()
    local attrs = { component_types = { "float32" }, shapes = { kit.tensor("f32[3]") } }
    local model = kit.rules:model(kit.body({}, {
      node("queue = FIFOQueueV2()", attrs), const("n", "i32[]={32}"),
      node("batch = QueueDequeueManyV2(queue, n)", attrs), const("w", "f32[3,5]"), "y = MatMul(batch, w)",
    }, { "y" }))
    model:set_input("batch", { 64, 3 })
    assert.costs({ macs = 64 * ROW_MACS, inaccurate = false }, model:estimate():summary().totals)
  end)
end)
