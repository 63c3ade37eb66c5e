-- Inductor's plan for a graph, which the `compiled` rules run and read. It adds and removes no node: it groups those
-- that become one kernel, and leaves hints of that kernel's size. See docs/compiled.md.
local attention = require("runtimes.compiled.plan.attention")
local find_strided_rows = require("runtimes.compiled.plan.adjacency")
local layout = require("runtimes.compiled.plan.channels_last")
local lower = require("runtimes.compiled.plan.lowering")
local survey = require("runtimes.compiled.plan.survey")

local function run(graph)
  local ops = survey.ops(graph)
  layout.choose(graph, ops)
  attention.match(graph, ops)
  find_strided_rows(ops)
  lower(graph, ops)
end

return { description = "Inductor's kernels and layouts", stage = "runtime", run = run }
