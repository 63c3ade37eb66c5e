local Folder = require("spec.support.folder")
local bench = require("spec.fit.support.bench")

local SCORE = "score times.jsonl" .. bench.CARD

describe("opcost score", function()
  local folder
  before_each(function()
    folder = bench.new()
    -- The Relus are predicted at 1000 and the Neg at 700: errors of +25%, 0, -50% and -75%.
    folder:write("times.jsonl", bench.record("Relu", 500, { time_ns = 800 })
      .. bench.record("Relu", 500, { time_ns = 1000 }) .. bench.record("Relu", 500, { time_ns = 2000 })
      .. bench.record("Neg", 1, { time_ns = 2800 }))
  end)
  after_each(function() folder:remove() end)

  it("gives the mean, median, 90th percentile, worst error and bias", function()
    local all = folder:json(SCORE).ops.all
    assert.same({ 4, 0.375, 0.375, 0.75, -0.25 }, { all.count, all.mean, all.median, all.worst, all.bias })
    assert.near(0.675, all.p90, 1e-12)
  end)

  it("gives the error by op type", function()
    local groups = folder:json(SCORE).ops.groups
    assert.same({ { "Neg", "Relu" }, { 0.75, 0.25 } }, { Folder.pluck(groups, "name"), Folder.pluck(groups, "mean") })
  end)

  it("lists the worst cases with their lines in the rules and in the data", function()
    assert.same({ { kind = "op", group = "Neg", case = "Neg f32[1]", place = "times.jsonl:4", rule = "mine.lua:8",
      measured_ns = 2800, predicted_ns = 700, error = -0.75 } }, folder:json(SCORE .. " --worst 1").ops.worst)
  end)

  it("names the rule that gives most of a model's time", function()
    folder:write("times.jsonl", '{"model":"pair.onnx","dims":{"batch":5},"graph_ns":1000}')
    local worst = folder:json(SCORE).models.worst[1]
    assert.same({ "pair.onnx batch=5", 2000, "mine.lua:5" }, { worst.case, worst.predicted_ns, worst.rule })
  end)

  it("prints a table", function()
    assert.matches("\nall +4 +37.5%% +37.5%% +67.5%% +75.0%% +%-25.0%%\n", folder:output(SCORE))
  end)

  it("writes a CSV row for each measurement", function()
    assert.same({ 0.25, 0, -0.5, -0.75 }, Folder.pluck(bench.rows(folder:output(SCORE .. " --format csv")), "error"))
  end)

  it("says on standard error what a CSV leaves out", function()
    folder:write("times.jsonl", bench.record("Relu", 500, { time_ns = 800 }) .. bench.record("Relu", 500, {}))
    assert.matches("Left out: 1 measurement with no time_ns", folder:run(SCORE .. " --format csv").err, 1, true)
    assert.equal("", folder:run(SCORE).err)
  end)

  it("counts the predictions that are guesses", function()
    folder:write("times.jsonl", bench.record("NoSuchOp", 1, { time_ns = 5 }))
    assert.matches("Marked as guesses: 1 prediction.", folder:output(SCORE), 1, true)
  end)
end)
