local Folder = require("spec.support.folder")
local bench = require("spec.fit.support.bench")
local json = require("opcost.json")

describe("opcost records", function()
  local folder
  before_each(function() folder = bench.new() end)
  after_each(function() folder:remove() end)

  local function records(arguments)
    local list = {}
    for line in folder:output("records " .. arguments):gmatch("[^\n]+") do list[#list + 1] = json.decode(line) end
    return list
  end

  it("lists a model's equal ops once", function()
    assert.same({ "Mul", "Relu", "MatMul" }, Folder.pluck(records(Folder.NET), "op"))
  end)

  it("refuses a model with an unbound dim", function()
    assert.matches("dim 'batch' is not known; give it with --dim", folder:run("records net.onnx").err, 1, true)
  end)

  it("names an option that it did not use", function()
    local of_model = folder:run("records pair.onnx --dim batch=1 --dtype float16")
    assert.matches("--dtype and --max-mb are for the sweep", of_model.err, 1, true)
    assert.matches("--precision is for a model", folder:run("records --count 1 --precision fp8").err, 1, true)
  end)

  it("sweeps as many distinct ops as it is asked for, the same each time", function()
    local twice = "(opcost records --count 200; opcost records --count 200)"
    assert.equal("200\n", folder:shell(twice .. " | sort -u | wc -l").out)
  end)

  it("sweeps ops that the rules estimate without a guess", function()
    folder:output("records --count 300 -o sweep.jsonl")
    assert.equal(0, folder:json("ops sweep.jsonl").totals.inaccurate_nodes)
  end)

  it("keeps the sweep within --max-mb and --dtype", function()
    for _, record in ipairs(records("--count 100 --max-mb 1 --dtype bfloat16")) do
      local data = record.inputs[record.op == "Where" and 2 or 1]
      assert.equal("bfloat16", data.dtype)
      assert.is_true(2 * require("opcost.rules").product(data.shape) <= 1e6)
    end
  end)
end)
