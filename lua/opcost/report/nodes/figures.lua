-- A report as lazy columns, and the sums that every view of it needs. No node becomes a table here.
local units = require("opcost.report.units")

---@class opcost.Figures
---@field report opcost.Report
---@field summary table the JSON report without its nodes
---@field totals table
---@field count integer
---@field measure "time_ns"|"cost" the field that says how expensive a node is
---@field spent integer that field's sum over all the nodes, which is more than the total where streams overlap
---@field unit fun(figure: number): string prints that field
---@field column table<string, any[]> by field of a node, or by a key of DERIVED
---@field private repeating? boolean
---@field private marked_indices? integer[]
local Figures = {}
Figures.__index = Figures

local DERIVED = {}

---Time or cost, over all of a node's runs.
---@param figures opcost.Figures
---@return integer[]
function DERIVED.spent(figures)
  return figures:over_runs(figures.measure)
end

---@param figures opcost.Figures
---@return integer[]
function DERIVED.traffic_bytes(figures)
  local read, written, traffic = figures.column.read_bytes, figures.column.written_bytes, {}
  for i = 1, figures.count do traffic[i] = read[i] + written[i] end
  return traffic
end

---@param summary table
---@return integer # the sum of the nodes' times or costs
function Figures.spent_in(summary)
  local totals = summary.totals
  if summary.unitless then return totals.cost end
  return totals.time_ns + (totals.overlapped_ns or 0) -- a saved report may be older than streams
end

---@param report opcost.Report or anything with its `summary`, `count` and `column`
---@return opcost.Figures
function Figures.of(report)
  local summary = report:summary()
  local figures = setmetatable({
    report = report,
    summary = summary,
    totals = summary.totals,
    count = report:count(),
    measure = summary.unitless and "cost" or "time_ns",
    spent = Figures.spent_in(summary),
    unit = summary.unitless and units.exact or units.time,
  }, Figures)
  local function load_column(columns, field)
    local derive = DERIVED[field]
    columns[field] = derive and derive(figures) or report:column(field)
    return columns[field]
  end
  figures.column = setmetatable({}, { __index = load_column })
  return figures
end

---@return boolean whether any node runs other than once
function Figures:repeats()
  if self.repeating == nil then
    local runs, i = self.column.runs, 1
    while runs[i] == 1 do i = i + 1 end
    self.repeating = i <= self.count
  end
  return self.repeating
end

---A column, with each figure counted for every run of its node.
---@param field string
---@return integer[]
function Figures:over_runs(field)
  local once = self.column[field]
  if not self:repeats() then return once end
  local runs, all = self.column.runs, {}
  for i = 1, self.count do all[i] = once[i] * runs[i] end
  return all
end

---@return integer[] every node's index
function Figures:all()
  local indices = {}
  for i = 1, self.count do indices[i] = i end
  return indices
end

---@return integer[] the indices of the nodes whose figures are guesses
function Figures:marked()
  if self.marked_indices then return self.marked_indices end
  local marks, indices = self.column.inaccurate, {}
  for i = 1, self.count do
    if marks[i] then indices[#indices + 1] = i end
  end
  self.marked_indices = indices
  return indices
end

---@param indices integer[]
---@return integer spent, boolean inaccurate
function Figures:spent_by(indices)
  local spent, marks = self.column.spent, self.column.inaccurate
  local sum, inaccurate = 0, false
  for _, i in ipairs(indices) do
    sum = sum + spent[i]
    inaccurate = inaccurate or marks[i]
  end
  return sum, inaccurate
end

---@class opcost.ListedGroup: opcost.Group
---@field key string its name, but "" for the nodes that have none
---@field bound? string what bounds most of its time
---@field class? string of a module
---@field repeats? integer the modules that a folded scope stands for
---@field spent integer time or cost
---@field traffic_bytes integer

---Adds up nodes that share a key.
---@param by string|string[] a field, or a key for each node
---@param indices? integer[]
---@return opcost.ListedGroup[] in order of first appearance
function Figures:groups(by, indices)
  local groups = self.report:groups(by, indices) --[[@as opcost.ListedGroup[] ]]
  for _, group in ipairs(groups) do
    group.key = group.name
    if group.name == "" then group.name = "(none)" end
    group.spent = group[self.measure]
    group.traffic_bytes = group.read_bytes + group.written_bytes
  end
  return groups
end

local BOUNDS = { "compute", "memory", "intermediate", "latency", "link", "measured" }

---What bounds some groups' time, the largest part first.
---@param groups opcost.Group[]
---@return { bound: string, spent: integer }[]
function Figures.bounds_of(groups)
  local parts = {}
  for rank, bound in ipairs(BOUNDS) do
    local spent = 0
    for _, group in ipairs(groups) do spent = spent + (group.bounds[bound] or 0) end
    if spent > 0 then parts[#parts + 1] = { bound = bound, spent = spent, rank = rank } end
  end
  table.sort(parts, function(a, b)
    if a.spent == b.spent then return a.rank < b.rank end
    return a.spent > b.spent
  end)
  return parts
end

return Figures
