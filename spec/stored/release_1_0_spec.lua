-- The files of 1.0/ are as users stored them with release 1.0. They must open in every later release: never edit them.
local Folder = require("spec.support.folder")

describe("what release 1.0 stored", function()
  local folder
  setup(function()
    folder = Folder.new()
    assert(os.execute(("cp spec/stored/1.0/* '%s'"):format(folder.path)))
  end)
  teardown(function() folder:remove() end)

  local OPS = "ops records.jsonl --rules rules.lua --device "

  it("estimates: op records, a rule file and a device", function()
    -- 42,000 operations at 20, 300 at 10, and 20,000 bytes at 10.
    assert.equal(2100 + 30 + 2000, folder:json(OPS .. "device.lua").totals.time_ns)
  end)

  it("estimates: a fitted device", function()
    assert.equal(math.ceil(100 / 0.501), folder:json(OPS .. "fitted.lua").nodes[1].compute_ns)
  end)

  it("beats the rules: measured costs", function()
    assert.equal(7, folder:json(OPS .. "device.lua --measured measured.csv").nodes[7].time_ns)
  end)

  it("is scored: op records with times", function()
    assert.matches("0%.1%%", folder:output("score records.jsonl --device fitted.lua"))
  end)

  it("is a baseline, with no figure changed: a JSON report", function()
    folder:output(OPS .. "device.lua -o new.json")
    assert.equal(0, folder:run("diff report.json new.json --fail-above 0%").status)
  end)

  it("has no field that a new report lacks: a JSON report", function()
    local old, new = require("opcost.json").decode(folder:read("report.json")), folder:json(OPS .. "device.lua")
    for _, pair in ipairs { { old, new }, { old.totals, new.totals }, { old.nodes[1], new.nodes[1] } } do
      for field, value in pairs(pair[1]) do assert.equal(type(value), type(pair[2][field]), field) end
    end
  end)
end)
