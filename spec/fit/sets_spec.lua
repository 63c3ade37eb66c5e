-- One device file holds parameters for several rule sets.
local bench = require("spec.fit.support.bench")

local FIRST = "fit times.jsonl -q --folds 0" .. bench.CARD .. " -o card.lua"

local function slow_ns(elements) return 9000 + 7 * elements end

describe("a device that is fitted for a second rule set", function()
  local folder

  local function mean_error(data, options)
    return folder:json(("score %s %s"):format(data, options)).ops.all.mean
  end

  local function fit_slow(options)
    return folder:output("fit slow.jsonl -q --folds 0 " .. options)
  end

  local function assert_fits_both(device)
    assert.near(0, mean_error("times.jsonl", ("--device %s --rules mine.lua"):format(device)), 0.005)
    assert.near(0, mean_error("slow.jsonl", ("--device %s --rules slow.lua"):format(device)), 0.005)
  end

  before_each(function()
    folder = bench.new()
    -- The second set lies on the first, so the two have the same parameters.
    folder:write("slow.lua", 'return require("opcost.rules").new { extends = "./mine.lua" }')
    folder:write("slow.jsonl", bench.relus(slow_ns))
    folder:output(FIRST)
  end)
  after_each(function() folder:remove() end)

  it("holds both in one file, and stays meant for the first", function()
    local report = fit_slow("--device card.lua --rules slow.lua -o card.lua")
    assert.matches("Use it with --device card.lua --rules slow.lua", report, 1, true)
    assert_fits_both("card.lua")
    assert.near(0, mean_error("times.jsonl", "--device card.lua"), 0.005)
  end)

  it("leaves the first's lines as they were, with their comments", function()
    folder:write("times.jsonl", bench.relus(function(elements) return 2000 + 120 * elements end))
    folder:output(FIRST)
    local before = folder:read("card.lua"):match("return {.*\n  },\n")
    assert.matches("-- an element of a Relu\n    element_ns = 100, -- at its bound", before, 1, true)
    fit_slow("--device card.lua --rules slow.lua -o card.lua")
    assert.matches(before, folder:read("card.lua"), 1, true)
  end)

  it("keeps the first's parameters when the fit goes to a new file", function()
    fit_slow("--device card.lua --rules slow.lua -o both.lua")
    assert_fits_both("both.lua")
    assert.near(0, mean_error("slow.jsonl", "--device both.lua"), 0.005)
  end)

  it("keeps the second's lines when the first is fitted again from the datasheet", function()
    fit_slow("--device card.lua --rules slow.lua -o card.lua")
    local before = folder:read("card.lua")
    folder:output(FIRST)
    assert.equal(before, folder:read("card.lua"))
  end)

  it("keeps the first's parameters when the second is a set below it", function()
    folder:shell("rm card.lua")
    fit_slow("--device ten.lua --rules slow.lua -o card.lua")
    folder:output("fit times.jsonl -q --folds 0 --device card.lua --rules mine.lua -o card.lua")
    assert_fits_both("card.lua")
  end)

  it("does not lend the first's values to a fit that never saw them", function()
    local fit = "fit slow.jsonl --folds 0 --device ten.lua --rules slow.lua --only element_ns -o card.lua"
    local fitted = folder:json(fit).ops.after.all.mean
    assert.equal(fitted, mean_error("slow.jsonl", "--device card.lua --rules slow.lua"))
  end)

  it("keeps what a later fit of the same set leaves fixed", function()
    fit_slow("--device card.lua --rules slow.lua -o card.lua")
    fit_slow("--device card.lua --rules slow.lua --only element_ns -o card.lua")
    assert_fits_both("card.lua")
  end)

  it("leaves the device's overlap to the first", function()
    assert.matches("--rules slow.lua --overlap", fit_slow("--device card.lua --rules slow.lua --overlap -o card.lua"),
      1, true)
    assert.is_nil(folder:json("devices card.lua").overlap)
  end)

  it("finds the second's parameters from another folder", function()
    fit_slow("--device card.lua --rules slow.lua -o card.lua")
    assert.near(0, mean_error("slow.jsonl", ("--device card.lua --rules '%s/slow.lua'"):format(folder.path)), 0.005)
  end)

  it("keeps both after an editor saved the file with CRLF and a byte order mark", function()
    folder:write("card.lua", "\u{FEFF}" .. folder:read("card.lua"):gsub("\n", "\r\n"))
    fit_slow("--device card.lua --rules slow.lua -o card.lua")
    assert_fits_both("card.lua")
    assert.matches("\n    -- starting a kernel\n", folder:read("card.lua"), 1, true)
  end)

  it("is refused as its own output once it has fields that a fit does not write", function()
    folder:write("card.lua", (folder:read("card.lua"):gsub("return {", "return { gigaops = 20,")))
    local result = folder:run("fit slow.jsonl --device card.lua --rules slow.lua -o card.lua")
    assert.matches("card.lua is an input of this command", result.err)
  end)

  it("shows both in `opcost devices`", function()
    fit_slow("--device card.lua --rules slow.lua -o card.lua")
    local shown = folder:output("devices card.lua")
    assert.matches("Calibrated: 20 op times\nCalibrated for slow.lua: 20 op times\n", shown, 1, true)
    assert.matches("\nsets.slow.lua.params.start_ns +%d", shown)
    local listed = folder:shell("mkdir devices; cp card.lua ten.lua devices/; OPCOST_PATH=$PWD opcost devices").out
    assert.matches("\ncard [^\n]* mine.lua, fitted\n.*\nFitted for %-%-rules slow.lua: card%.\n", listed)
  end)
end)

describe("a device that release 1.0 fitted", function()
  local folder
  before_each(function()
    folder = bench.new()
    assert(os.execute(("cp spec/stored/1.0/* '%s'"):format(folder.path)))
  end)
  after_each(function() folder:remove() end)

  it("takes a second set, and keeps its own", function()
    folder:output("fit times.jsonl --device fitted.lua --rules mine.lua -o fitted.lua")
    local device = folder:json("devices fitted.lua")
    assert.same({ share = 0.501 }, device.params)
    assert.near(3, device.sets["mine.lua"].params.element_ns, 0.01)
  end)

  it("is fitted again", function()
    folder:output("fit records.jsonl --device fitted.lua --set share=0.9 -o again.lua")
    assert.near(0.5, folder:json("devices again.lua").params.share, 0.01)
  end)
end)

describe("a first fit", function()
  it("saves --no-overlap in the device", function()
    local folder = bench.new()
    finally(function() folder:remove() end)
    folder:output(FIRST .. " --no-overlap")
    assert.is_false(folder:json("devices card.lua").overlap)
  end)
end)
