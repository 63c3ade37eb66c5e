local kit = require("spec.rules.rewrites.parallel.kit")

local PARAMS = 16 * 64 + 64 + 64 * 16 + 16
local SMALL_BUCKETS = 4096 / (1 << 20) -- MiB: one layer's weights

local function train(params, optimizer)
  return kit.estimate(kit.mlp(), { "training", { optimizer = optimizer or "sgd" } }, { "parallel", params })
end

describe("data parallelism", function()
  it("all-reduces small gradients in one bucket", function()
    local report = train { data = 4 }
    local reduces = kit.of_type(report, "AllReduce")
    assert.equal(1, #reduces)
    assert.costs({ time_ns = 6 * PARAMS, phase = "backward", stream = "links" }, reduces[1])
    assert.costs({ devices = 4, gradient_bytes = 4 * PARAMS, inaccurate = false }, report.totals)
  end)

  it("hides the last layer's all-reduce behind the first layer's gradients", function()
    local report = train { data = 4, bucket_mib = SMALL_BUCKETS }
    local first = kit.of_type(report, "AllReduce")[1]
    local totals = report.totals
    assert.is_true(totals.overlapped_ns >= first.time_ns and first.time_ns >= 6 * 64 * 16)
    local serial = train { data = 4, bucket_mib = SMALL_BUCKETS, overlap = false }.totals
    assert.costs({ overlapped_ns = 0, time_ns = totals.time_ns + totals.overlapped_ns }, serial)
    assert.equal(totals.time_ns, totals.forward_ns + totals.backward_ns + totals.update_ns)
  end)

  it("has the update wait for the last all-reduce", function()
    local report = train { data = 4 }
    local reduce, update = kit.of_type(report, "AllReduce")[1], kit.of_type(report, "_foreach_add_")[1]
    assert.equal(reduce.start_ns + reduce.time_ns, update.start_ns)
  end)

  it("crosses the network between replicas that each fill a machine", function()
    local reduce = train { data = 2, tensor = 4 }.named.reduce_gradients_1
    assert.equal(10 * 4 * 2 * (16 * 16 + 16), reduce.time_ns)
  end)

  it("keeps a quarter of the gradients and of AdamW's state when they are sharded", function()
    local report = train({ data = 4, shard = true }, "adamw")
    local expected = { gradient_bytes = PARAMS, optimizer_bytes = 2 * PARAMS, params = PARAMS, inaccurate = false }
    assert.costs(expected, report.totals)
    assert.costs({ op = "ReduceScatter", time_ns = 3 * PARAMS }, report.named.reduce_gradients_1)
    assert.costs({ op = "AllGather", time_ns = 3 * PARAMS }, report.named.gather_weights_1)
  end)

  it("says that replicas exchange nothing without training", function()
    local report = kit.estimate(kit.mlp(), { "parallel", { data = 4 } })
    assert.equal(4, report.totals.devices)
    assert.matches("The replicas exchange nothing", kit.notes(report))
  end)
end)
