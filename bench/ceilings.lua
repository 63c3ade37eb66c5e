-- Writes the ceilings of spec/accuracy again, just above today's errors, and lists the old ones that were broken.
-- Usage, in the project's top folder after ./dev build:  lua5.4 bench/ceilings.lua
package.path = "lua/?.lua;lua/?/init.lua;" .. package.path
package.cpath = "build/lib/lua/5.4/?.so;" .. package.cpath

local ceilings = require("spec.accuracy.ceilings")
local groups = require("spec.accuracy.groups")
local load_measurements = require("spec.accuracy.measurements")

for _, card in ipairs(ceilings.CARDS) do
  local measurements = load_measurements(card)
  local samples = measurements.samples
  local times = measurements:predict()
  for _, breach in ipairs(ceilings.all_breaches(ceilings.read(card), groups.of(samples), samples, times)) do
    print(("%s: %s"):format(card, breach))
  end
  ceilings.write(card, samples, times)
end
