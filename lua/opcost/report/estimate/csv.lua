-- One row for each node, or for each group with --group.
local Figures = require("opcost.report.nodes.figures")
local lists = require("opcost.lists")
local rows = require("opcost.report.nodes.rows")
local selection = require("opcost.report.nodes.selection")
local spreadsheet = require("opcost.report.spreadsheet")
local terse = require("opcost.terse")

-- A node's columns. New ones go at the end, so that a column's number stays the same.
local BEFORE_SUMS = { "name", "op", "domain", "function", "inputs", "outputs", "runs" }
local AFTER_SUMS = {
  "persistent_bytes", "inaccurate", "reason", "measured", "fused_into", "rule", "scope", "device", "bound",
}

---@type opcost.Format
return function(out, report, view)
  local figures, choice = Figures.of(report), view.choice
  local indices, sums = selection.nodes(report, figures, choice), rows.sums(figures)
  if choice.group then
    local write = spreadsheet.begin(out, rows.group_fields(figures, choice))
    for _, group in ipairs(rows.groups(figures, indices, choice)) do write(group) end
    return
  end
  local phase = figures.totals.backward_ns > 0 and { "phase" } or {}
  local write = spreadsheet.begin(out, lists.joined(BEFORE_SUMS, sums, AFTER_SUMS, phase))
  for _, i in ipairs(rows.nodes(figures, indices, choice)) do
    local node = report:node(i)
    local tensors = { inputs = terse.format_list(node.inputs), outputs = terse.format_list(node.outputs) }
    write(tensors, node)
  end
end
