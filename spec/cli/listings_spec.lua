local Folder = require("spec.support.folder")

describe("the listings", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  describe("opcost devices", function()
    it("lists the shipped devices in 100 columns", function()
      local out = folder:output("devices")
      assert.matches("\nh100 +NVIDIA H100[^\n]* 3.35 TB/s", out)
      for line in out:gmatch("[^\n]+") do assert.is_true(utf8.len(line) <= 100, line) end
    end)

    it("lists those on OPCOST_PATH, and a broken one with its error", function()
      local out = folder:shell([[
        mkdir devices; cp ten.lua devices/; echo 'return { gigaop = 1 }' >devices/typo.lua
        OPCOST_PATH=$PWD opcost devices]]).out
      assert.matches("\nten +10 GFLOP/s", out)
      assert.matches("typo.lua: unknown device field 'gigaop'", out)
    end)

    it("shows one with its sources", function()
      folder:write("card.lua",
        'return { extends = "./ten.lua", peaks = { matrix = { int8 = 5000 } }, sources = { "p. 4" } }')
      assert.matches("\npeaks.matrix.int8 +5.00 TFLOP/s\n\nSources\n%- p. 4\n", folder:output("devices card.lua"))
    end)
  end)

  describe("opcost rules", function()
    it("lists the shipped sets with their descriptions", function()
      assert.matches("\nroofline +true work", folder:output("rules"))
    end)

    it("shows a set's parameters", function()
      folder:rules("mine.lua", 'rules:param("share", 0.5, { min = 0.1, max = 1, description = "of the peak" })')
      assert.matches("share = 0.8  (default 0.5, range 0.1..1, mine.lua:2)\n    of the peak\n",
        folder:output("rules mine.lua --device ten.lua --set share=0.8"), 1, true)
    end)

    it("takes --set alone as a question about the default rules", function()
      assert.matches("\nlaunch_ns = 700 ", folder:output("rules --set launch_ns=700"))
    end)

    it("finds no rule missing for standard ops", function()
      assert.equal("net.onnx: no rule is missing for its 3 op types.\n", folder:output("rules --check net.onnx"))
    end)

    it("says which of an op's two rules is missing", function()
      folder:chain("odd.onnx", { "one", "two" }, "my:Odd")
      folder:rules("mine.lua", 'rules:shape("my:Odd", function(op) return op.inputs[1] end)')
      assert.matches("\nmy:Odd +2 +missing +missing +one\n", folder:output("rules --check odd.onnx"))
      assert.same({ "cost" }, folder:json("rules --check odd.onnx --rules mine.lua")[1].lacks)
    end)
  end)
end)
