local Folder = require("spec.support.folder")

-- As a user's shell would: nothing but the files that it wrote tells busted where opcost is.
local BUSTED = "env -u LUA_PATH -u LUA_CPATH -u LUA_PATH_5_4 -u LUA_CPATH_5_4 busted"

describe("opcost new", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  it("writes a spec that passes under stock busted", function()
    local result = folder:shell("opcost new kernels/mine && cd kernels && " .. BUSTED)
    assert.matches("3 successes / 0 failures / 0 errors", result.out)
  end)

  it("writes rules for the op that it is given", function()
    folder:chain("odd.onnx", { "odd" }, "my:Odd")
    folder:output("new mine --op my:Odd")
    local totals = folder:json("estimate odd.onnx --device ten.lua --rules mine.lua").totals
    assert.same({ 400, false }, { totals.ops, totals.inaccurate })
  end)

  it("leaves a known op's shape rule alone", function()
    local result = folder:shell("opcost new mine --op MatMul && " .. BUSTED)
    assert.matches("1 success / 0 failures / 0 errors", result.out)
    assert.same({ 10, 10 }, folder:json("estimate " .. Folder.NET .. " --rules mine.lua").outputs[1].shape)
  end)

  it("overwrites no rule file", function()
    folder:write("mine.lua", "precious")
    assert.matches("mine.lua exists already", folder:run("new mine").err)
    assert.equal("precious", folder:read("mine.lua"))
  end)

  it("keeps the folder's own settings", function()
    folder:write(".busted", "return {}")
    assert.matches("kept +.busted", folder:output("new mine"))
    assert.equal("return {}", folder:read(".busted"))
  end)
end)
