local Folder = require("spec.support.folder")

-- Each step saves the rule file, and waits until the watcher has answered.
local SCRIPT = [[
opcost estimate %s --rules mine.lua --watch %s >log 2>&1 &
trap 'kill $!' EXIT
await() { for _ in $(seq 600); do grep -q "$1" log && return; sleep 0.05; done; exit 1; }
await Watching
%s]]

describe("--watch", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:rules("mine.lua", "rules:elementwise { Relu = 1 }")
    folder:rules("slower.lua", "rules:elementwise { Relu = 2 }")
  end)
  after_each(function() folder:remove() end)

  local function watch(flags, steps)
    local result = folder:shell(SCRIPT:format(Folder.NET, flags, steps))
    assert.equal(0, result.status, folder:read("log"))
    return folder:read("log")
  end

  it("shows what a saved rule moved", function()
    local log = watch("", "cp slower.lua mine.lua; await '^side .*+100 ns'")
    assert.matches("mine.lua changed\n.*\nTime +5.94 µs +6.14 µs +%+200 ns", log)
  end)

  it("follows the device file too", function()
    local log = watch("", "echo 'return { gigaops = 20, gb_per_sec = 20 }' >ten.lua; await '^side .*-450 ns'")
    assert.matches("ten.lua changed\n.*\nTime +5.94 µs +2.97 µs", log)
  end)

  it("shows a broken save's error and keeps watching", function()
    local log = watch("", "echo 'rules(' >mine.lua; await 'opcost: '; cp slower.lua mine.lua; await '^side .*+100 ns'")
    assert.matches("opcost: mine.lua:%d+:.*\nTime +5.94 µs +6.14 µs", log)
  end)

  it("writes the output file again", function()
    watch("-o report.json", "cp slower.lua mine.lua; await '^side .*+100 ns'")
    assert.matches('"time_ns":6140', folder:read("report.json"))
  end)
end)
