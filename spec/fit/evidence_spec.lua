local Folder = require("spec.support.folder")
local bench = require("spec.fit.support.bench")
local evidence = require("opcost.fit.evidence")
local lfs = require("lfs")

describe("the bound on held-out errors", function()
  -- Subjects with the errors 0.01, 0.02 and so on.
  local function subjects(count)
    local by_subject = {}
    for i = 1, count do by_subject["s" .. i] = { i / 100 } end
    return by_subject
  end

  it("is the 18th of 19 subjects, which a 20th stays within 18 times in 20", function()
    assert.equal(0.18, (evidence.bound(subjects(19))))
  end)

  it("counts a subject once, however often it was measured", function()
    local by_subject = subjects(19)
    for i = 1, 100 do by_subject.s1[i] = 0.01 end
    assert.equal(0.18, (evidence.bound(by_subject)))
  end)

  it("lies beyond the worst of a few subjects", function()
    assert.near(0.04 * math.sqrt(9 / 4), evidence.bound(subjects(4)), 1e-12)
  end)
end)

describe("a fitted device", function()
  local folder
  before_each(function() folder = bench.new() end)
  after_each(function() folder:remove() end)

  local function saved() return load(folder:read("card.lua"))() end

  it("records the parameters and the sizes that its data reached, and its error", function()
    folder:output("fit times.jsonl -o card.lua" .. bench.CARD)
    local found = saved().evidence
    assert.same({ "element_ns", "start_ns" }, found.params)
    assert.near(bench.true_ns(100), found.families.other.shortest_ns, 10)
    assert.near(bench.true_ns(40000), found.families.other.longest_ns, 100)
    assert.equal(0.021, found.families.other.error) -- exact times give the least error, 2% as a logarithm
  end)

  it("says so if its fit held nothing out", function()
    folder:output("fit times.jsonl -o card.lua --folds 0" .. bench.CARD)
    assert.matches("the fit held nothing out", folder:output("estimate pair.onnx --dim batch=9 --device card.lua"))
  end)

  it("keeps its earlier evidence when some more parameters are fitted", function()
    folder:write("neg.jsonl", bench.record("Neg", 10, { time_ns = 900 }) .. bench.record("Neg", 20, { time_ns = 900 }))
    folder:output("fit times.jsonl -o card.lua" .. bench.CARD)
    folder:output("fit neg.jsonl --device card.lua -o card.lua --only neg_ns")
    assert.same({ "element_ns", "neg_ns", "start_ns" }, saved().evidence.params)
    assert.equal("20 op times; 2 op times", saved().calibrated)
  end)

  it("gives a range in the table, in explain and in diff", function()
    folder:write("card.lua", [[return { extends = "ten.lua", rules = "mine.lua", calibrated = "times",
      params = { start_ns = 400, element_ns = 1 },
      evidence = { families = { other = { error = 0.25 } }, params = { "start_ns", "element_ns" } } }]])
    local model = "pair.onnx --dim batch=6 --device card.lua"
    assert.matches("Time +2.00 µs +%(1.60 to 2.50%)", folder:output("estimate " .. model))
    assert.matches("It costs 1.00 µs %(800 ns to 1.25 µs%)", folder:output("explain " .. model .. " first"))
    local changed = folder:output("diff " .. model .. " --vs --set element_ns=2")
    assert.matches("Old time 2.00 µs %(1.60 to 2.50%)", changed)
    assert.matches("New time 3.20 µs .*Uncalibrated: 100.0%% of the time", changed)
  end)
end)

-- The fit starts from a far slower card's datasheet.
describe("a device that was fitted to text models", function()
  local MODELS = lfs.currentdir() .. "/bench/data/models"
  local folder

  setup(function()
    folder = Folder.new()
    local runs = "gzip -dc bench/data/h100/models.jsonl.gz | grep -E '(bert_base|electra_small)_float16'"
    assert(os.execute(("%s >'%s/text.jsonl'"):format(runs, folder.path)))
    folder:output("fit text.jsonl --device t4 --only 'matrix_*,*_share' -o card.lua --models " .. MODELS)
  end)
  teardown(function() folder:remove() end)

  local RESNET = ("estimate %s/resnet18_float16.onnx.gz --dim batch=32 --device card.lua"):format(MODELS)

  it("warns that ResNet-18's time is uncalibrated", function()
    assert.matches("Uncalibrated: .*nothing was measured of the%sfamily%sconvolution", folder:output(RESNET))
  end)

  it("gives ResNet-18 a wide range", function()
    local totals = folder:json(RESNET).totals
    assert.is_true(totals.uncalibrated_ns > 0.7 * totals.time_ns)
    assert.is_true(totals.time_high_ns > 4 * totals.time_ns and totals.time_low_ns < totals.time_ns / 4)
  end)
end)
