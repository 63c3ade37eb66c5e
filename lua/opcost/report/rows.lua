-- The chosen nodes and groups of a report, as data: what JSON and CSV both list.
local Figures = require("opcost.report.figures")
local selection = require("opcost.report.selection")

local rows = {}

local TIMED_SUMS = {
  "time_ns", "compute_ns", "memory_ns", "intermediate_ns", "ops", "macs", "read_bytes", "written_bytes", "output_bytes",
}

---@param figures opcost.Figures
---@return string[] the fields that add up
function rows.sums(figures)
  return figures.summary.unitless and { "cost" } or TIMED_SUMS
end

---@param figures opcost.Figures
---@param indices integer[]
---@param choice opcost.Choice
---@return table[]
function rows.groups(figures, indices, choice)
  local sums, listed = rows.sums(figures), {}
  for k, group in ipairs(selection.sort_by(selection.groups(figures, indices, choice), nil, choice.top)) do
    listed[k] = { name = group.name, nodes = group.nodes, inaccurate = group.inaccurate }
    local largest = Figures.bounds_of { group }[1]
    listed[k].bound = largest and largest.bound
    for _, field in ipairs(sums) do listed[k][field] = group[field] end
  end
  return listed
end

---@param figures opcost.Figures
---@param indices integer[]
---@param choice opcost.Choice
---@return integer[]
function rows.nodes(figures, indices, choice)
  return selection.sort_nodes(figures, indices, choice.sort or "schedule", choice.top)
end

return rows
