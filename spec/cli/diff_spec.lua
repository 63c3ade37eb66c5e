local Folder = require("spec.support.folder")

local NET, pluck = Folder.NET, Folder.pluck
local SLOWER = "diff " .. NET .. " --vs --rules slower.lua"

describe("opcost diff", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:rules("slower.lua", "rules:elementwise { Relu = 2, Mul = 4 }")
  end)
  after_each(function() folder:remove() end)

  it("lists the nodes that changed, largest change first", function()
    local nodes = folder:json(SLOWER).nodes
    assert.same({ "block/scale", "block/relu", "side" }, pluck(nodes, "name"))
    assert.same({ 300, 100, 100 }, pluck(nodes, "change"))
  end)

  it("shows both totals and the change", function()
    assert.matches("\nTime +5.94 µs +6.44 µs +%+500 ns +%+8.4%%\n", folder:output(SLOWER))
  end)

  it("keeps the options before --vs for the new side", function()
    folder:write("fast.lua", "return { gigaops = 20, gb_per_sec = 20 }")
    assert.equal(5940 // 2, folder:json("diff " .. NET .. " --vs --device fast.lua").new.totals.time_ns)
  end)

  it("replaces the rule sets after --vs, and does not layer them", function()
    folder:rules("relu.lua", "rules:elementwise { Relu = 2 }")
    local nodes = folder:json("diff " .. NET .. " --rules slower.lua --vs --rules relu.lua").nodes
    assert.same({ -300 }, pluck(nodes, "change"))
  end)

  it("names each side's dims", function()
    assert.matches("^Old: [^\n]*batch=10\nNew: [^\n]*roofline, batch=20\n",
      folder:output("diff " .. NET .. " --vs --dim batch=20"))
  end)

  it("tells new nodes from those that are gone", function()
    folder:chain("a.onnx", { "kept", "dropped" })
    folder:chain("b.onnx", { "kept", "added" })
    local out = folder:output("diff a.onnx b.onnx --device ten.lua")
    assert.matches("\nadded +%- +90 ns +%+90 ns +new\ndropped +90 ns +%- +%-90 ns +gone\n", out)
  end)

  it("writes CSV", function()
    assert.matches("\nop,Relu,1800,2000,200,false,false\n", folder:output(SLOWER .. " --format csv"))
  end)

  it("fails above a limit, and not below it", function()
    assert.equal(0, folder:run(SLOWER .. " --fail-above 8.5%").status)
    local result = folder:run(SLOWER .. " --fail-above 8.4%")
    assert.equal(1, result.status)
    assert.matches("(+8.42%), above the limit of 8.4%", result.err, 1, true)
  end)

  it("gates the total that is named", function()
    assert.equal(0, folder:run(SLOWER .. " --fail-above peak_bytes=0%").status)
    assert.equal(1, folder:run(SLOWER .. " --fail-above ops=0%").status)
  end)

  it("wants a percent sign, since 0.05 could mean either", function()
    assert.equal(2, folder:run(SLOWER .. " --fail-above 0.05").status)
  end)

  it("wants two things to compare", function()
    assert.matches("nothing to compare", folder:run("diff " .. NET).err)
  end)

  describe("with a saved report", function()
    before_each(function() folder:output("estimate " .. NET .. " -o saved.json") end)

    it("compares it with a model", function()
      assert.equal(500, folder:json("diff saved.json " .. NET .. " --rules slower.lua").totals[1].change)
    end)

    it("reads one that an editor gave a BOM and CRLF", function()
      folder:write("edited.json", "\xEF\xBB\xBF\r\n" .. folder:read("saved.json"):gsub("\n", "\r\n"))
      assert.matches("No node changed.", folder:output("diff saved.json edited.json"))
    end)

    it("reads one in UTF-16, gzipped, from a pipe, or as another program rewrote it", function()
      local text = folder:read("saved.json")
      folder:write("wide.json", require("spec.read.support.files").utf16("\u{FEFF}" .. text, "<I2"))
      folder:write("sorted.json", require("opcost.json").encode(require("opcost.json").decode(text)))
      folder:write("reals.json", (text:gsub('(":%d+)([,}])', "%1.0%2")))
      folder:shell("gzip -k saved.json")
      for _, other in ipairs { "wide.json", "saved.json.gz", "- <wide.json", "sorted.json", "reals.json" } do
        assert.matches("No node changed.", folder:output("diff saved.json " .. other))
      end
    end)

    it("holds neither its text nor its nodes' other fields #capped", function()
      local names = {}
      for i = 1, 100 do names[i] = "n" .. i end
      folder:chain("chain.onnx", names)
      local padding = ('"padding":"%s","runs":'):format(("x"):rep(600000))
      folder:write("large.json", (folder:output("estimate chain.onnx --format json"):gsub('"runs":', padding)))
      assert.matches("No node changed.", folder:shell("ulimit -v 50000 && opcost diff large.json large.json").out)
    end)

    it("refuses one that is not UTF-8, or whose node lacks a field", function()
      folder:write("latin.json", (folder:read("saved.json"):gsub('"side"', '"c\xF4t\xE9"')))
      assert.matches("latin.json: .*not UTF%-8", folder:run("diff saved.json latin.json").err)
      folder:write("odd.json", (folder:read("saved.json"):gsub('"name":"side"', '"name":4')))
      assert.matches("node 4: 'name' is missing or of the wrong type", folder:run("diff saved.json odd.json").err)
    end)

    it("refuses one that is cut short", function()
      folder:write("cut.json", folder:read("saved.json"):sub(1, -50))
      assert.matches("cut.json: not a usable report", folder:run("diff saved.json cut.json").err)
    end)

    it("refuses one that lists only some nodes", function()
      folder:output("estimate " .. NET .. " --top 2 -o part.json")
      assert.matches("part.json: .*lacks nodes", folder:run("diff saved.json part.json").err)
    end)

    it("refuses options that it could not obey", function()
      assert.matches("saved.json is a saved report", folder:run("diff saved.json --vs --device h200").err)
    end)
  end)
end)
