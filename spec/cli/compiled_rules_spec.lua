local Folder = require("spec.cli.support.folder")
local compile = require("opcost.runtime.compile")

local SHIPPED, STORED = "share/opcost/rules/devices/own.lua", "share/opcost/compiled/devices/own.luac"

local function device(gigaops) return ("return { gigaops = %d, gb_per_sec = 1 }"):format(gigaops) end

-- A tree of its own, whose one compiled file says 2 where its source says 1.
describe("a compiled rule file", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:shell(([[
      mkdir -p bin share/opcost/compiled/devices
      cp "$(command -v opcost)" bin
      cp -r '%s/rules' share/opcost]]):format(require("lfs").currentdir()))
    folder:write(SHIPPED, device(1))
    folder:write(STORED, device(1) .. string.dump(compile.source(device(2), "devices/own.lua")))
  end)
  after_each(function() folder:remove() end)

  local function gigaops(name)
    local result = folder:shell("bin/opcost devices --format json " .. name)
    return tonumber(result.out:match('"gigaops": *(%d+)')) or result.err
  end

  it("is used while its source is unchanged", function()
    assert.equal(2, gigaops("own"))
  end)

  it("gives way to any edit of its source", function()
    folder:write(SHIPPED, device(3))
    assert.equal(3, gigaops("own"))
    folder:write(SHIPPED, device(1) .. "\n")
    assert.equal(1, gigaops("own"))
  end)

  it("gives way to a source that has lost its end", function()
    folder:write(STORED, compile.to_stored(device(1) .. " and " .. device(2):sub(#"return "), "devices/own.lua"))
    assert.equal(1, gigaops("own"))
  end)

  it("is passed over if it is cut short", function()
    folder:write(STORED, folder:read(STORED):sub(1, -20))
    assert.equal(1, gigaops("own"))
  end)

  it("is never taken for a user's file", function()
    assert.equal(1, gigaops(SHIPPED))
  end)

  it("is made by the build for each shipped file, with its lines", function()
    local build = os.getenv("OPCOST"):match("^(.*)/")
    local stored <close> = assert(io.open(build .. "/share/opcost/compiled/families/product.luac", "rb"))
    local source <close> = assert(io.open("rules/families/product.lua", "rb"))
    local text = source:read("a")
    assert.equal(text, stored:read(#text))
    local chunk = load(stored:read("a"))
    assert.equal("families/product.lua", debug.getinfo(chunk, "S").short_src)
  end)
end)
