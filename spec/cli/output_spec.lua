local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local ESTIMATE = "opcost estimate " .. Folder.NET

describe("-o", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  describe("with a descriptor that the command was given", function()
    it("appends where the shell appends", function()
      local report = folder:shell(ESTIMATE).out
      for _, redirect in ipairs { "/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log", "link >>log" } do
        folder:shell(("echo before >log; ln -sf /proc/self/fd/1 link; %s -o %s"):format(ESTIMATE, redirect))
        assert.equal("before\n" .. report, folder:read("log"), redirect)
      end
    end)

    it("keeps its place among other writers", function()
      local script = ("echo before; %s -o /dev/stdout; echo after"):format(ESTIMATE)
      assert.equal("before\n" .. folder:shell(ESTIMATE).out .. "after\n", folder:shell(script).out)
    end)
  end)

  it("writes through a link, even to a file that does not exist yet", function()
    folder:shell("mkdir sub && ln -s ../report sub/link && " .. ESTIMATE .. " -o sub/link")
    assert.matches("head/dense", folder:read("report"))
  end)

  it("takes the longest name that a file can have", function()
    assert.equal(0, folder:shell(ESTIMATE .. " -o " .. ("n"):rep(255)).status)
  end)

  it("is checked before the model is read", function()
    assert.matches("none/out: cannot be written: No such file", folder:run("estimate missing.onnx -o none/out").err)
    assert.matches(": cannot be written: Is a directory", folder:run("sweep missing.onnx --dim n=1 -o .").err)
  end)

  describe("does not overwrite", function()
    local function assert_spared(name, arguments)
      local before = folder:read(name)
      assert.matches("is an input of this command", folder:run(arguments .. " -o " .. name).err)
      assert.equal(before, folder:read(name))
    end

    it("a model on standard input", function()
      assert_spared("net.onnx", "estimate - <net.onnx")
      assert_spared("net.onnx", "diff - --vs --device h200 <net.onnx")
    end)

    it("a model's external data", function()
      folder:shell("mkdir sub && echo weights >sub/w.bin")
      folder:write("sub/m.pbtxt", samples.onnx([[initializer { name: "w" dims: 100 data_type: 1
        data_location: EXTERNAL external_data { key: "location" value: "w.bin" } }]]))
      assert.same({ "w.bin" }, files.open(folder.path .. "/sub/m.pbtxt"):info().data_files)
      assert_spared("sub/w.bin", "estimate sub/m.pbtxt")
      assert_spared("sub/w.bin", "estimate - <sub/m.pbtxt")
    end)

    it("a SavedModel's files", function()
      folder:shell("mkdir -p saved/variables && echo index >saved/variables/variables.index")
      folder:write("saved/saved_model.pbtxt", samples.PROTOBUFS[4].text)
      assert_spared("saved/saved_model.pbtxt", "estimate saved")
      assert_spared("saved/variables/variables.index", "estimate saved/saved_model.pbtxt")
    end)

    it("the device that is shown", function() assert_spared("ten.lua", "devices ten.lua") end)
  end)
end)
