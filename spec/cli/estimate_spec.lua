local Folder = require("spec.support.folder")

local NET, pluck = "estimate " .. Folder.NET, Folder.pluck

describe("opcost estimate", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  it("adds up the nodes' times", function()
    local report = folder:json(NET)
    assert.same({ 1300, 900, 2840, 900 }, pluck(report.nodes, "time_ns"))
    assert.equal(5940, report.totals.time_ns)
  end)

  it("sees an edit to a rule file, with no rebuild", function()
    folder:rules("mine.lua", "rules:elementwise { Relu = 2 }")
    assert.equal(5940 + 2 * 100, folder:json(NET .. " --rules mine.lua").totals.time_ns)
    folder:rules("mine.lua", "rules:elementwise { Relu = 5 }")
    assert.equal(5940 + 2 * 400, folder:json(NET .. " --rules mine.lua").totals.time_ns)
  end)

  it("lets the later of two rule files win", function()
    folder:rules("two.lua", "rules:elementwise { Relu = 2 }")
    folder:rules("five.lua", "rules:elementwise { Relu = 5 }")
    assert.equal(2000, folder:json(NET .. " --rules five.lua --rules two.lua").nodes[2].ops)
  end)

  it("sets a rule's parameter", function()
    folder:rules("mine.lua", [[
      rules:param("work", 1)
      rules:cost("Relu", function(_, ctx) return { ops = ctx.params.work } end)]])
    assert.equal(70, folder:json(NET .. " --rules mine.lua --set work=70").nodes[2].ops)
  end)

  it("takes the largest term with --overlap, and the last of the two flags", function()
    assert.equal(1200 + 800 + 2000 + 800, folder:json(NET .. " --overlap").totals.time_ns)
    assert.equal(5940, folder:json(NET .. " --overlap --no-overlap").totals.time_ns)
  end)

  it("sets an input's shape", function()
    local report = folder:json("estimate net.onnx --device ten.lua --input x=3x100 --input y=3,100")
    assert.same({ 3, 10 }, report.outputs[1].shape)
  end)

  it("frees an input that the caller gives up", function()
    local weights, tensor = 4000, 4000
    assert.equal(weights + 4 * tensor, folder:json(NET).totals.peak_bytes)
    assert.equal(weights + 3 * tensor, folder:json(NET .. " --donate x").totals.peak_bytes)
  end)

  it("estimates only what is fetched", function()
    assert.same({ "side" }, pluck(folder:json(NET .. " --fetch d").nodes, "name"))
  end)

  it("names h100 when no device is given", function()
    assert.equal("h100", folder:json("estimate net.onnx --dim batch=10").device)
  end)

  it("takes the format from the extension of -o, unless one is given", function()
    folder:output(NET .. " -o a.CSV")
    folder:output(NET .. " -o b.csv --format json")
    assert.matches("^name,op,", folder:read("a.CSV"))
    assert.matches('^{"', folder:read("b.csv"))
  end)

  describe("listing", function()
    local function names(flags) return pluck(folder:json(NET .. " " .. flags).nodes, "name") end

    it("filters by name or op type, in any letter case", function()
      assert.same({ "block/relu", "side" }, names("--filter RELU"))
      assert.same({ "block/scale", "head/dense" }, names("--filter 'b*sc' --filter head"))
    end)

    it("keeps the whole model's totals beside the selection's", function()
      local report = folder:json(NET .. " --filter block/")
      assert.equal(5940, report.totals.time_ns)
      assert.same({ nodes = 2, time_ns = 2200, inaccurate = false }, report.selection)
    end)

    it("sorts the most expensive first, with ties in schedule order", function()
      assert.same({ "head/dense", "block/scale", "block/relu" }, names("--sort time --top 3"))
    end)

    it("sorts names upwards", function()
      assert.same({ "block/relu", "block/scale", "head/dense", "side" }, names("--sort name"))
    end)

    it("groups by scope", function()
      local groups = folder:json(NET .. " --group scope").groups
      assert.same({ "head", "block", "(top level)" }, pluck(groups, "name"))
      assert.same({ 2840, 2200, 900 }, pluck(groups, "time_ns"))
    end)

    it("cuts scopes at --depth", function()
      folder:chain("deep.onnx", { "/a/b/c/one", "/a/b/d/two", "/a/e/three" })
      assert.same({ "a/b", "a/e" }, pluck(folder:json("estimate deep.onnx --device ten.lua --depth 2").groups, "name"))
    end)

    it("leaves a side branch off the critical path", function()
      assert.same({ "block/scale", "block/relu", "head/dense" }, names("--critical-path"))
    end)

    it("accounts for the peak with what is live and the weights", function()
      local report, live = folder:json(NET .. " --live-at-peak"), 0
      for _, tensor in ipairs(report.live_at_peak) do live = live + tensor.bytes end
      assert.equal(report.totals.peak_bytes, live + 4000)
    end)

    it("lists only guesses with --marked", function()
      folder:rules("mine.lua", 'rules:cost("Mul", function() return { inaccurate = "a hunch" } end)')
      assert.same({ "block/scale" }, names("--rules mine.lua --marked"))
    end)
  end)
end)

describe("opcost ops", function()
  local folder
  before_each(function()
    folder = Folder.new()
    local tensor = '{"dtype":"float32","shape":[1000]}'
    local record = ('{"op":"%%s","inputs":[%s,%s],"outputs":[%s]}\n'):format(tensor, tensor, tensor)
    folder:write("ops.jsonl", record:format("Mul") .. record:format("Mystery"))
  end)
  after_each(function() folder:remove() end)

  it("answers each record in order", function()
    assert.same({ 1300, 1200 }, pluck(folder:json("ops ops.jsonl --device ten.lua").nodes, "time_ns"))
  end)

  it("shows each record's inputs in the table", function()
    assert.matches("Mystery +f32%[1000%] f32%[1000%] +~1.20 µs", folder:output("ops ops.jsonl --device ten.lua"))
  end)

  it("points a model to estimate", function()
    assert.matches("net.onnx: this is a model.*opcost estimate", folder:run("ops net.onnx").err)
  end)
end)
