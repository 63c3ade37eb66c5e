local Folder = require("spec.support.folder")

local STOPPED = "mine.lua:%d+: still running after %d+ %a+: an endless loop%?"

describe("the command stops an endless loop", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function error_of(arguments) return folder:shell("timeout 600 opcost " .. arguments).err end

  it("in a rule file", function()
    folder:rules("mine.lua", "while true do end")
    assert.matches(STOPPED, error_of("estimate --rules mine.lua " .. Folder.NET))
  end)

  it("in a rule", function()
    folder:rules("mine.lua", "rules:cost('MatMul', function() while true do end end)")
    assert.matches(STOPPED, error_of("estimate --rules mine.lua " .. Folder.NET))
  end)

  it("in a worker of a sweep", function()
    folder:rules("mine.lua", "rules:cost('MatMul', function(op) while op.inputs[1]:dim(1) == 3 do end end)")
    local result = folder:shell("timeout 600 opcost sweep net.onnx --device ten.lua --rules mine.lua --dim batch=1..4")
    assert.matches("still running after", result.out .. result.err)
  end)

  it("in a rewrite, after its allowance for each node", function()
    local names = {}
    for i = 1, 500 do names[i] = "relu" .. i end
    folder:chain("long.onnx", names)
    folder:write("mine.lua", "return function() while true do end end")
    assert.matches(STOPPED, error_of("estimate long.onnx --device ten.lua --rewrite mine.lua"))
  end)
end)
