local Folder = require("spec.support.folder")

local SHIPPED, ARCHIVE = "share/opcost/rules/devices/own.lua", "share/opcost/rules.compiled"

local function device(gigaops) return ("return { gigaops = %d, gb_per_sec = 1 }"):format(gigaops) end

-- A tree of its own, whose one compiled file says 2 where its source says 1.
describe("a compiled rule file", function()
  local folder
  local root = require("lfs").currentdir()

  local function compile(text)
    folder:write(SHIPPED, text)
    local script = root .. "/packaging/cmake/compile_rules.lua"
    assert.equal("", folder:shell(("lua5.4 '%s' share/opcost %s devices/own.lua"):format(script, ARCHIVE)).err)
  end

  before_each(function()
    folder = Folder.new()
    folder:shell(([[
      mkdir -p bin share/opcost
      cp "$(command -v opcost)" bin
      cp -r '%s/rules' share/opcost
      ln -s '%s/lua' '%s/packaging' share/opcost]]):format(root, root, root))
    compile(device(2))
    folder:write(ARCHIVE, (folder:read(ARCHIVE):gsub("gigaops = 2", "gigaops = 1")))
    folder:write(SHIPPED, device(1))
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
    compile(device(1) .. " and " .. device(2):sub(#"return "))
    folder:write(SHIPPED, device(1))
    assert.equal(1, gigaops("own"))
  end)

  it("is passed over if it is cut short", function()
    folder:write(ARCHIVE, folder:read(ARCHIVE):sub(1, -20))
    assert.equal(1, gigaops("own"))
  end)

  it("is never taken for a user's file", function()
    assert.equal(1, gigaops(SHIPPED))
  end)

  it("is not needed", function()
    folder:shell("rm " .. ARCHIVE)
    assert.equal(1, gigaops("own"))
  end)

  it("keeps its file's name and lines for errors", function()
    compile("\nerror('broken')")
    assert.matches("devices/own.lua:2: broken", gigaops("own"), 1, true)
  end)

  it("is made by the build for each shipped file", function()
    local build = os.getenv("OPCOST"):match("^(.*)/")
    local archive <close> = assert(io.open(build .. "/" .. ARCHIVE, "rb"))
    local source <close> = assert(io.open("rules/families/product.lua", "rb"))
    assert.truthy(archive:read("a"):find(source:read("a") .. "\27Lua", 1, true))
  end)
end)
