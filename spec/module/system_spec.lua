local kit = require("spec.engine.kit")
local lfs = require("lfs")
local system = require("opcost.system")

local function contents(folder)
  local found = {}
  for name in lfs.dir(folder) do
    local file <close> = name:sub(1, 1) ~= "." and assert(io.open(folder .. "/" .. name)) or nil
    found[name] = file and file:read("a")
  end
  return found
end

local function run_lua(code)
  local script = kit.folder { ["script.lua"] = code } .. "/script.lua"
  return os.execute(("exec lua5.4 %s 2>/dev/null"):format(script))
end

teardown(kit.tidy)

describe("replace_file", function()
  it("replaces a file", function()
    local folder = kit.folder { out = "old" }
    system.replace_file(folder .. "/out", function(file) file:write("new") end)
    assert.same({ out = "new" }, contents(folder))
  end)

  it("leaves the old file, and no other, when writing fails", function()
    local folder = kit.folder { out = "old" }
    local function fail(file) error("no more after " .. io.type(file:write("half"))) end
    assert.error_matches(function() system.replace_file(folder .. "/out", fail) end, "no more")
    assert.same({ out = "old" }, contents(folder))
  end)

  it("leaves the old file, and no other, on Ctrl-C", function()
    local folder = kit.folder { out = "old" }
    local _, _, status = run_lua(([[
      require("opcost.system").replace_file(%q, function(file)
        io.popen("kill -INT $PPID"):close()
        while true do assert(file:write("more")) end
      end)]]):format(folder .. "/out"))
    assert.not_equal(0, status)
    assert.same({ out = "old" }, contents(folder))
  end)

  it("reports a full disk", function()
    local function write(file) file:write("x") end
    assert.error_matches(function() system.replace_file("/dev/full", write) end, "No space left")
  end)
end)

describe("parallel", function()
  it("returns each job's result in order", function()
    assert.same({ "1", "4", "9", "16", "25" }, system.parallel(5, function(i) return tostring(i * i) end))
  end)

  it("ends its workers when it is killed", function()
    if system.cores() < 2 then return pending("one core needs no workers") end
    local survivor = kit.folder {} .. "/survivor"
    -- The pipe stays open until every worker has ended.
    local script = kit.folder { ["script.lua"] = ([[
      local system = require("opcost.system")
      local parent = io.open("/proc/self/stat"):read("n")
      system.parallel(2, function()
        os.execute("kill -KILL " .. parent)
        system.sleep(5)
        io.open(%q, "w"):close()
      end)]]):format(survivor) } .. "/script.lua"
    local pipe <close> = assert(io.popen("exec lua5.4 " .. script .. " 2>&1"))
    pipe:read("a")
    assert.is_nil((io.open(survivor)))
  end)

  it("raises the first job's error", function()
    local function job(i) return i < 2 and "" or error("job " .. i, 0) end
    assert.error_matches(function() system.parallel(4, job) end, "^job 2$")
  end)
end)
