local kit = require("spec.rules.tensorflow_kit")
local const, node = kit.const, kit.node

local ROW_MACS = 6 * 5

local SUM = { output_types = { "float32" }, output_shapes = { kit.tensor("f32[5]") } }
local STEP = {
  const("w", "f32[6,5]"), const("axis", "i32[]={0}"), "h = MatMul(batch, w)", "s = Sum(h, axis)", "y = AddV2(sum, s)",
}

local function with(attrs, more)
  for name, value in pairs(attrs) do more[name] = value end
  return more
end

-- A graph that multiplies each batch of `data`, which the stages make from the 10 `rows`.
local function looping(stages, loop)
  local nodes = { "rows = TensorSliceDataset(x)", const("yes", "bool[]={1}"), const("no", "bool[]={0}") }
  for name, number in pairs { zero = 0, one = 1, three = 3, four = 4, seven = 7, ever = -1 } do
    table.insert(nodes, const(name, ("i64[]={%d}"):format(number)))
  end
  local f = kit.body({ "sum: f32[5]", "batch: f32[?,6]" }, STEP, { "y" })
  for _, part in ipairs { stages, loop or { node("total = ReduceDataset(data, start)", with(SUM, { f = f })) } } do
    table.move(part, 1, #part, #nodes + 1, nodes)
  end
  return kit.body({ "x: f32[10,6]", "start: f32[5]" }, nodes, { "total" })
end

local function totals(...) return kit.rules:graph(looping(...)).totals end

describe("a loop over a dataset", function()
  for what, case in pairs {
    ["a short last batch"] = { 10, "data = BatchDatasetV2(rows, four, no)" },
    ["a dropped last batch"] = { 8, "data = BatchDatasetV2(rows, four, yes)" },
    ["epochs"] = {
      3 * 8, "b = BatchDatasetV2(rows, four, yes)", "r = RepeatDataset(b, three)", "data = PrefetchDataset(r, one)",
    },
    ["a part of an endless dataset"] = {
      7 * 4, "r = RepeatDataset(rows, ever)", "b = BatchDatasetV2(r, four, no)", "data = TakeDataset(b, seven)",
    },
    ["skipped rows"] = { 7, "s = SkipDataset(rows, three)", "data = BatchDatasetV2(s, four, no)" },
    ["a shard"] = { 3, "s = ShardDataset(rows, three, one)", "data = BatchDatasetV2(s, four, no)" },
    ["the shorter of two zipped datasets"] = {
      3, "r = RangeDataset(zero, seven, three)", "z = ZipDataset(rows, r)", "data = BatchDatasetV2(z, four, no)",
    },
  } do
    it("counts " .. what, function()
      assert.costs({ macs = case[1] * ROW_MACS, inaccurate = false }, totals { table.unpack(case, 2) })
    end)
  end

  local FILTERED = { "some = FilterDataset(rows)", "data = BatchDatasetV2(some, four, yes)" }

  it("counts one batch, marked, where the length is unknown", function()
    assert.costs({ macs = 4 * ROW_MACS, inaccurate = true }, totals(FILTERED))
  end)

  it("takes a length as the dataset's value", function()
    local model = kit.rules:model(looping(FILTERED))
    model:set_value(model:estimate():summary().unknown_sizes[1].tensor, { 25 })
    assert.costs({ macs = 25 * 4 * ROW_MACS, inaccurate = false }, model:estimate():summary().totals)
  end)

  local BATCHES = { "data = BatchDatasetV2(rows, four, no)" }
  local SCAN = node("states = ScanDataset(data, start)", {
    f = kit.body({ "sum: f32[5]", "batch: f32[?,6]" }, STEP, { "y", "y" }), Tstate = { "float32" },
  })
  local function keep_last(dataset)
    local f = kit.body({ "old: f32[5]", "new: f32[5]" }, { "y = Identity(new)" }, { "y" })
    return node(("total = ReduceDataset(%s, start)"):format(dataset), with(SUM, { f = f }))
  end

  it("is counted as AutoGraph writes it", function()
    assert.costs({ macs = 10 * ROW_MACS, inaccurate = false }, totals(BATCHES, { SCAN, keep_last("states") }))
  end)

  it("runs to the end, marked, where it may break", function()
    local loop = { SCAN, "some = TakeWhileDataset(states)", keep_last("some") }
    assert.costs({ macs = 10 * ROW_MACS, inaccurate = true }, totals(BATCHES, loop))
  end)
end)
