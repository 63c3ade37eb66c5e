local Folder = require("spec.support.folder")

local NET = "estimate " .. Folder.NET

describe("the command", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function refuses(status, arguments, pattern)
    local result = folder:run(arguments)
    assert.matches(pattern, result.err)
    assert.matches(status == 1 and "^opcost: [^\n]+\n$" or "^opcost: ", result.err)
    assert.same({ status, "" }, { result.status, result.out })
  end

  describe("exits 1 with one line on", function()
    it("a missing file", function() refuses(1, "estimate gone.onnx", "gone.onnx: .*No such file") end)

    it("an empty file", function()
      folder:write("nothing.onnx", "")
      refuses(1, "estimate nothing.onnx", "nothing.onnx: .*empty")
    end)

    it("a truncated file", function()
      folder:write("cut.onnx", folder:read("net.onnx"):sub(1, 1000))
      refuses(1, "estimate cut.onnx", "cut.onnx: .*truncated")
    end)

    it("a file that is no model", function()
      folder:write("letter.txt", "Dear reader,\nthis is no model.\n")
      refuses(1, "estimate letter.txt", "letter.txt")
    end)

    it("a cycle", function()
      local nodes = { { "hen", "Relu", { "b" }, "a" }, { "egg", "Relu", { "a" }, "b" } }
      folder:model("round.onnx", { nodes = nodes, outputs = { "b" } })
      refuses(1, "estimate round.onnx", "round.onnx: .*cycle")
    end)

    it("a rule that raises, naming its line and the node", function()
      folder:rules("broken.lua", 'rules:cost("MatMul", function() error("not today") end)')
      refuses(1, NET .. " --rules broken.lua", "net.onnx: node 'head/dense'.* broken.lua:2: not today")
    end)

    it("a rule file that does not compile", function()
      folder:rules("broken.lua", "rules:cost(")
      refuses(1, NET .. " --rules broken.lua", "broken.lua:3:")
    end)

    it("a missing file of measurements", function() refuses(1, NET .. " --measured gone.csv", "gone.csv") end)
    it("a missing file of measurements that the environment names", function()
      local result = folder:shell("TF_TFRT_MEASURED_COST_PATH=gone.pbtxt opcost " .. NET .. " --rules tfrt")
      assert.equal(1, result.status)
      assert.matches("TF_TFRT_MEASURED_COST_PATH: gone.pbtxt", result.err)
    end)
    it("a misspelt device", function() refuses(1, NET .. " --device h10o", "did you mean 'h100'") end)
    it("a misspelt rule set", function() refuses(1, NET .. " --rules rooflin", "did you mean 'roofline'") end)
    it("a file named without its ending", function() refuses(1, NET .. " --device ten", "did you mean 'ten.lua'") end)
    it("a model given as rules", function() refuses(1, "rules ./net.onnx", "net.onnx: it is a binary file") end)
    it("a device given as rules", function() refuses(1, NET .. " --rules ten.lua", "this is a device") end)

    it("rules given as a device", function()
      folder:rules("mine.lua", "")
      refuses(1, NET .. " --device mine.lua", "mine.lua: these are rules")
    end)

    it("a misspelt dim", function() refuses(1, NET .. " --dim bacth=1", "did you mean 'batch'") end)
    it("a full disk", function() refuses(1, NET .. " >/dev/full", "standard output: No space left") end)
    it("a folder that is not there", function() refuses(1, NET .. " -o no/report.txt", "no/report.txt") end)
  end)

  describe("exits 2 on", function()
    it("a misspelt command", function() refuses(2, "estimat net.onnx", "did you mean 'estimate'") end)
    it("a misspelt option", function() refuses(2, NET .. " --devcie h100", "did you mean '%-%-device'") end)
    it("a misspelt format", function() refuses(2, NET .. " --format jsno", "did you mean 'json'") end)
    it("a missing model", function() refuses(2, "estimate", "missing argument 'model'") end)
    it("a dim that is no size", function() refuses(2, NET .. " --dim batch=-1", "such as batch=8, got 'batch=%-1'") end)
    it("a dim past 64 bits", function() refuses(2, NET .. " --dim batch=99999999999999999999", "such as batch=8") end)
    it("a malformed shape", function() refuses(2, NET .. " --input x=2xx3", "%-%-input: expected") end)
    it("an option the format lacks", function() refuses(2, NET .. " --format html --top 3", "does not apply") end)

    it("no arguments, and lists the commands", function()
      local result = folder:run("")
      assert.equal(2, result.status)
      assert.matches("\n  estimate ", result.err)
    end)
  end)

  it("exits 1 quietly when the reader of its pipe has gone", function()
    local names = {}
    for i = 1, 5000 do names[i] = "n" .. i end
    folder:chain("long.onnx", names)
    local result = folder:shell("{ opcost estimate long.onnx --format json; echo $? >status; } | true")
    assert.same({ "1\n", "" }, { folder:read("status"), result.err })
  end)

  it("leaves the old output in place when the disk fills", function()
    folder:write("report.html", "old")
    local result = folder:shell("trap '' XFSZ; ulimit -f 4; opcost " .. NET .. " -o report.html")
    assert.same({ 1, "old" }, { result.status, folder:read("report.html") })
  end)

  it("prints its release", function()
    assert.equal("opcost " .. require("opcost").version .. "\n", folder:output("--version"))
  end)

  it("gives an example in every command's help", function()
    for name in folder:output("--help"):match("Commands:(.-)\n\n"):gmatch("\n  (%l+)") do
      assert.matches("Examples:\n +opcost " .. name, folder:output(name .. " --help"))
    end
  end)
end)
