-- The chosen nodes and groups of a report, as data: what JSON and CSV both list.
local Figures = require("opcost.report.nodes.figures")
local lists = require("opcost.lists")
local selection = require("opcost.report.nodes.selection")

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
---@param choice opcost.Choice
---@return string[] the fields of a group. New ones go at the end, so that a CSV column's number stays the same
function rows.group_fields(figures, choice)
  local fields = lists.joined({ "name", "nodes" }, rows.sums(figures), { "inaccurate", "bound" })
  if not figures.summary.unitless then lists.append(fields, { "params", "param_bytes" }) end
  if choice.group == "scope" then table.insert(fields, "class") end
  if choice.fold then table.insert(fields, "repeats") end
  return fields
end

---@param figures opcost.Figures
---@param indices integer[]
---@param choice opcost.Choice
---@return table[]
function rows.groups(figures, indices, choice)
  local fields, listed = rows.group_fields(figures, choice), {}
  for k, group in ipairs(lists.first(selection.groups(figures, indices, choice), choice.top)) do
    local largest = Figures.bounds_of { group }[1]
    group.bound = largest and largest.bound
    listed[k] = {}
    for _, field in ipairs(fields) do listed[k][field] = group[field] end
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
