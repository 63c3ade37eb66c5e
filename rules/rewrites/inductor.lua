-- Inductor's plan for a graph, which the `compiled` rules run and read. It adds and removes no node: it groups those
-- that become one kernel, and leaves hints of that kernel's size. See docs/compiled.md.
local attention = require("runtimes.compiled.plan.attention")
local layout = require("runtimes.compiled.plan.channels_last")
local lower = require("runtimes.compiled.plan.lowering")
local survey = require("runtimes.compiled.plan.survey")

local function run(graph)
  local ops = survey.ops(graph)
  local channels_last = layout.choose(graph, ops)
  attention.match(graph, ops)
  lower(graph, ops, channels_last)
end

return { description = "Inductor's kernels and layouts", stage = "runtime", run = run }
