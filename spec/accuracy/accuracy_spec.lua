-- Holds the shipped devices to the project's own measurements. docs/maintaining.md says how to move the ceilings.
local ceilings = require("spec.accuracy.ceilings")
local groups = require("spec.accuracy.groups")
local load_measurements = require("spec.accuracy.measurements")

local ADVICE = "If the change is meant, run 'lua5.4 bench/ceilings.lua' and review the ceilings that rise."

local function value_of(engine, name)
  for _, param in ipairs(engine:params()) do
    if param.name == name then return param.value end
  end
end

for _, card in ipairs(ceilings.CARDS) do
  describe(("the %s's times"):format(card), function()
    local measurements, members, limits, times

    lazy_setup(function()
      measurements = load_measurements(card)
      members = groups.of(measurements.samples)
      limits = ceilings.read(card)
      times = measurements:predict()
    end)

    lazy_teardown(function() measurements.engine:close() end)

    for _, kind in ipairs(groups.KINDS) do
      it("are within the ceilings of every " .. kind, function()
        local breaches = ceilings.breaches(limits[kind], members[kind], measurements.samples, times)
        assert(#breaches == 0, table.concat(breaches, "\n") .. "\n" .. ADVICE)
      end)
    end

    it("break a ceiling of the models once a launch takes three times as long", function()
      local engine = measurements.engine
      engine:set_param("launch_ns", 3 * value_of(engine, "launch_ns"))
      finally(function() engine:set_param("launch_ns", nil) end)
      local breaches = ceilings.breaches(limits.model, members.model, measurements.samples, measurements:predict())
      assert.matches("above the ceiling", breaches[1])
    end)
  end)
end

describe("a group's ceilings", function()
  local samples = { { measured_ns = 100 }, { measured_ns = 200 } }
  local members = { pair = { 1, 2 } }
  local limits = { pair = { error = 12, bias = 5 } }

  it("hold while errors on both sides are small", function()
    assert.same({}, ceilings.breaches(limits, members, samples, { 110, 180 }))
  end)

  it("break on a larger error", function()
    local breaches = ceilings.breaches(limits, members, samples, { 120, 160 })
    assert.same({ "pair: its error is 20.00%, above the ceiling of 12.00%" }, breaches)
  end)

  it("break on errors that are no larger, but all on one side", function()
    local breaches = ceilings.breaches(limits, members, samples, { 90, 180 })
    assert.same({ "pair: its bias is 10.00%, above the ceiling of 5.00%" }, breaches)
  end)

  it("must exist, and must have measurements", function()
    local breaches = ceilings.breaches(limits, { other = { 1 } }, samples, { 100, 200 })
    assert.same({ "other: it has no ceiling", "pair: it has a ceiling, and no measurement" }, breaches)
  end)
end)
