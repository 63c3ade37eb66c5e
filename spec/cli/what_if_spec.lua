local Folder = require("spec.support.folder")

-- Two layers with 32 weights each. One row takes 64 multiply-accumulates.
local MLP = {
  inputs = { "x: f32[batch,4]" },
  weights = { "up: f32[4,8]", "down: f32[8,4]" },
  nodes = {
    { "first", "MatMul", { "x", "up" }, "a" },
    { "act", "Relu", { "a" }, "b" },
    { "second", "MatMul", { "b", "down" }, "y" },
  },
  outputs = { "y" },
}
local MODEL = "mlp.onnx --device ten.lua --dim batch=10"
local FORWARD_MACS = 10 * 64
local STEP_MACS = 3 * FORWARD_MACS - 10 * 32 -- the input needs no gradient

describe("--precision, --train and --parallel", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:model("mlp.onnx", MLP)
  end)
  after_each(function() folder:remove() end)

  it("compose in estimate, in one order however they are given", function()
    local report = folder:json(("estimate %s --parallel tensor=2 --train adamw --precision float16"):format(MODEL))
    assert.equal("precision", report.rewrites[1])
    assert.equal(STEP_MACS / 2, report.totals.macs)
    assert.equal(32 * 2, report.totals.gradient_bytes)
    assert.equal(2, report.totals.devices)
  end)

  it("take a value in any letter case, and by its short name", function()
    local function totals(options) return folder:json(("estimate %s %s"):format(MODEL, options)).totals end
    assert.same(totals("--precision bfloat16 --train adamw"), totals("--precision BF16 --train AdamW"))
    assert.same(totals(""), totals("--precision None"))
  end)

  it("take further parameters after a colon", function()
    local report = folder:json(("estimate %s --precision int4:group=4,rest=float16,skip=down"):format(MODEL))
    assert.equal(32 / 2 + 8 * 2 + 32 * 2, report.totals.param_bytes)
  end)

  it("give explain the rewritten node", function()
    assert.matches("i8[4,8]", folder:output(("explain %s first --precision int8"):format(MODEL)), 1, true)
    assert.matches("f32[4,4]", folder:output(("explain %s first --parallel tensor=2"):format(MODEL)), 1, true)
    assert.matches("f32[8,4]", folder:output(("explain %s second --train sgd"):format(MODEL)), 1, true)
  end)

  it("change the new side after --vs, where none turns one off", function()
    local function macs(options)
      for _, total in ipairs(folder:json(("diff %s %s"):format(MODEL, options)).totals) do
        if total.name == "macs" then return { total.old, total.new } end
      end
    end
    assert.same({ FORWARD_MACS, STEP_MACS }, macs("--vs --train sgd"))
    assert.same({ STEP_MACS, FORWARD_MACS }, macs("--train sgd --vs --train none"))
    assert.same({ STEP_MACS, STEP_MACS / 2 }, macs("--train sgd --vs --parallel tensor=2"))
  end)

  it("halve the traffic after --vs --precision float16", function()
    local bytes = {}
    for _, total in ipairs(folder:json(("diff %s --vs --precision float16"):format(MODEL)).totals) do
      bytes[total.name] = { total.old, total.new }
    end
    assert.same({ (80 + 80 + 40) * 4, (80 + 80 + 40) * 2 }, bytes.written_bytes)
  end)

  it("are axes of a sweep", function()
    local options = "--precision none,float16 --train none,sgd --parallel tensor=1,2"
    local points = folder:json(("sweep %s %s"):format(MODEL, options)).points
    assert.equal(8, #points)
    for _, point in ipairs(points) do
      local chosen, totals = point.rewrites, point.totals
      local devices = tonumber(chosen.tensor)
      assert.equal((chosen.train == "sgd" and STEP_MACS or FORWARD_MACS) / devices, totals.macs)
      assert.equal(64 * (chosen.precision == "float16" and 2 or 4) / devices, totals.param_bytes)
    end
  end)

  it("refuse a precision that does not exist", function()
    local result = folder:run(("estimate %s --precision flaot16"):format(MODEL))
    assert.not_equal(0, result.status)
    assert.matches("did you mean 'float16'", result.err, 1, true)
  end)
end)
