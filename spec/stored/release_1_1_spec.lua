-- The files of 1.1/ hold what release 1.1 added to the formats. They must open in every later release: never edit them.
local Folder = require("spec.support.folder")
local json = require("opcost.json")

describe("what release 1.1 stored", function()
  local folder
  setup(function()
    folder = Folder.new()
    assert(os.execute(("cp spec/stored/1.1/* '%s'"):format(folder.path)))
  end)
  teardown(function() folder:remove() end)

  -- A product of 2,000 operations and 1,200 bytes, and then a Relu of 100 elements.
  local MODEL = "estimate model.txtpb --dim batch=10 "
  local PLAIN = MODEL .. "--device device.lua --rules rules.lua "
  local TRAINING = PLAIN .. "--train sgd --parallel data=2 "

  local function node_of(report, op)
    for _, node in ipairs(report.nodes) do
      if node.op == op then return node end
    end
  end

  it("estimates: a device with links", function()
    -- Two steps of 100 ns, each with 200 bytes at 4.
    assert.equal(2 * (100 + 50), node_of(folder:json(TRAINING), "AllReduce").time_ns)
  end)

  it("estimates: a rule file with an op of its own", function()
    folder:write("smooth.jsonl", [[{"op": "my:Smooth", "outputs": [{"dtype": "float32", "shape": [50]}]}]])
    assert.equal(2 * 50, folder:json("ops smooth.jsonl --device device.lua --rules rules.lua").totals.ops)
  end)

  it("estimates: a rewrite, and a rule file's weight for a primitive", function()
    assert.equal(20 * 100, node_of(folder:json(PLAIN .. "--rewrite rewrite.lua"), "Exp").ops)
  end)

  it("estimates: each rule set of a fitted device", function()
    assert.equal(math.ceil(100 / 0.5001), folder:json(MODEL .. "--device fitted.lua").nodes[1].compute_ns)
    local under_runtime = folder:json(MODEL .. "--device fitted.lua --rules runtime.lua")
    assert.near(100 + 120 + 292.6, under_runtime.nodes[1].time_ns, 1)
  end)

  it("says what was not measured: a fitted device's evidence", function()
    local report = folder:json(MODEL .. "--device fitted.lua")
    assert.equal(node_of(report, "Relu").time_ns, report.totals.uncalibrated_ns)
  end)

  it("is scored whole: model runs in other precisions, in training and on several devices", function()
    assert.equal(4, folder:json("score runs.jsonl --device fitted.lua").models.all.count)
  end)

  it("is scored whole: the times, the machine and the fit that `opcost measure` wrote", function()
    -- 26 ops, each with a warm and a cold cache.
    assert.equal(2 * 26, folder:json("score mine.times.jsonl --device mine.lua").ops.all.count)
  end)

  it("is a baseline, with no figure changed: a JSON report of a training step", function()
    folder:output(TRAINING .. "-o new.json")
    assert.equal(0, folder:run("diff report.json new.json --fail-above 0%").status)
  end)

  it("has no field that a new report lacks: a JSON report", function()
    local old, new = json.decode(folder:read("report.json")), folder:json(TRAINING)
    local counterparts = { { old, new }, { old.totals, new.totals }, { old.uncalibrated[1], new.uncalibrated[1] } }
    for i, node in ipairs(old.nodes) do table.insert(counterparts, { node, new.nodes[i] }) end
    for _, pair in ipairs(counterparts) do
      for field, value in pairs(pair[1]) do assert.equal(type(value), type(pair[2][field]), field) end
    end
  end)
end)
