local json = require("opcost.json")
local opcost = require("opcost")

describe("the module", function()
  local engine, report
  before_each(function()
    engine = opcost.new { device = { gigaops = 10, gb_per_sec = 10 } }
    report = engine:graph({
      inputs = { { name = "x", dtype = "float32", shape = { "batch", 4 } } },
      nodes = {
        { op = "Relu", name = 'a "quoted" näme', inputs = { "x" }, outputs = { "y" } },
        { op = "Clip", name = "clip", inputs = { "y", "" }, outputs = { "z" } },
      },
      outputs = { "z" },
    }):estimate()
  end)

  it("gives the same report as JSON text and as tables", function()
    local whole = report:summary()
    whole.nodes = { report:node(1), report:node(2) }
    assert.same(whole, json.decode(report:json()))
  end)

  it("groups by keys that are numbers", function()
    local groups = report:groups { 7, 7 }
    assert.same({ 1, "7", 2 }, { #groups, groups[1].name, groups[1].nodes })
  end)

  it("makes no group of no nodes", function()
    assert.same({}, report:groups("op", {}))
  end)

  it("lists the dialects, with the default first", function()
    assert.same({ "onnx", "tensorflow", "mlir" }, { table.unpack(opcost.dialects, 1, 3) })
  end)

  it("lists the shipped devices", function()
    assert.matches(" h100 ", " " .. table.concat(engine:devices(), " ") .. " ", 1, true)
  end)
end)
