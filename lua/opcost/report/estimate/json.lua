-- The JSON report of docs/report.md, one node to a line, so that no large graph is ever held as tables.
local Figures = require("opcost.report.nodes.figures")
local json = require("opcost.json")
local rows = require("opcost.report.nodes.rows")
local selection = require("opcost.report.nodes.selection")

---@type opcost.Format
return function(out, report, view)
  local figures, choice = Figures.of(report), view.choice
  local summary, indices = figures.summary, selection.nodes(report, figures, choice)
  local listed = rows.nodes(figures, indices, choice)
  if choice.group then summary.groups = rows.groups(figures, indices, choice) end
  if view.live_at_peak then summary.live_at_peak = report:live_at_peak() end
  if selection.narrows(choice) then
    local spent, inaccurate = figures:spent_by(indices)
    summary.selection = { nodes = #indices, [figures.measure] = spent, inaccurate = inaccurate }
  end
  out.write(json.encode(summary):sub(1, -2), ',"nodes":[')
  for k, i in ipairs(listed) do out.write(k == 1 and "\n" or ",\n", report:json(i)) end
  out.write("\n]}\n")
end
