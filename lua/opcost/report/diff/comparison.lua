-- Two reports side by side, as data: what `diff` and `--watch` show.
local selection = require("opcost.report.nodes.selection")

local comparison = {}

comparison.TOTALS = { "time_ns", "cost", "ops", "macs", "read_bytes", "written_bytes", "peak_bytes", "params" }

---@class opcost.Side
---@field summary table
---@field nodes opcost.Share[]
---@field ops opcost.Share[]

---@class opcost.Change
---@field name string
---@field old? integer absent if it is new
---@field new? integer absent if it is gone
---@field change integer
---@field old_inaccurate boolean
---@field new_inaccurate boolean

---@class opcost.Comparison
---@field old table summary
---@field new table summary
---@field totals opcost.Change[] by field of `totals`
---@field ops opcost.Change[] those that changed, the largest change first
---@field nodes opcost.Change[] the same

---@class opcost.Share
---@field name string
---@field spent integer
---@field inaccurate boolean

---It works on columns alone, which is all that a saved report has.
---@param figures opcost.Figures
---@param field string
---@return opcost.Share[] in order of first appearance
local function spent_by(figures, field)
  local spent, marks = figures.column.spent, figures.column.inaccurate
  local shares, by_name = {}, {}
  for i, name in ipairs(figures.column[field]) do
    local share = by_name[name]
    if not share then
      share = { name = name, spent = 0, inaccurate = false }
      by_name[name] = share
      table.insert(shares, share)
    end
    share.spent = share.spent + spent[i]
    share.inaccurate = share.inaccurate or marks[i]
  end
  return shares
end

---All that a comparison needs of a report; it outlives the report. Nodes that share a name count as one.
---@param figures opcost.Figures
---@return opcost.Side
function comparison.side(figures)
  return { summary = figures.summary, nodes = spent_by(figures, "name"), ops = spent_by(figures, "op") }
end

local ABSENT = { inaccurate = false }

---@param name string
---@param old? opcost.Share
---@param new? opcost.Share
---@return opcost.Change
local function change_of(name, old, new)
  local before, after = old or ABSENT, new or ABSENT
  return {
    name = name,
    old = before.spent,
    new = after.spent,
    change = (after.spent or 0) - (before.spent or 0),
    old_inaccurate = before.inaccurate,
    new_inaccurate = after.inaccurate,
  }
end

---@param olds opcost.Share[]
---@param news opcost.Share[]
---@return opcost.Change[]
local function changes_of(olds, news)
  local unmatched, changes = {}, {}
  local function add(name, old, new)
    local change = change_of(name, old, new)
    if change.change ~= 0 or change.old_inaccurate ~= change.new_inaccurate then changes[#changes + 1] = change end
  end
  for _, old in ipairs(olds) do unmatched[old.name] = old end
  for _, new in ipairs(news) do
    add(new.name, unmatched[new.name], new)
    unmatched[new.name] = nil
  end
  for _, old in ipairs(olds) do
    if unmatched[old.name] then add(old.name, old, nil) end
  end
  return selection.sort_by(changes, function(change) return math.abs(change.change) end)
end

---@param summary table
---@param field string
---@return opcost.Share
local function total_of(summary, field)
  local is_guess = field ~= "params" and summary.totals.inaccurate == true
  return { spent = summary.totals[field] or 0, inaccurate = is_guess }
end

---@param old opcost.Side
---@param new opcost.Side
---@return opcost.Comparison
function comparison.of(old, new)
  local unitless = old.summary.unitless or false
  if unitless ~= (new.summary.unitless or false) then error("cannot compare unitless costs with times", 0) end
  local totals = {}
  for _, field in ipairs(comparison.TOTALS) do
    if (field == "cost") == unitless then
      totals[#totals + 1] = change_of(field, total_of(old.summary, field), total_of(new.summary, field))
    end
  end
  return {
    old = old.summary, new = new.summary, totals = totals,
    ops = changes_of(old.ops, new.ops), nodes = changes_of(old.nodes, new.nodes),
  }
end

---The change as a percentage of the old figure. Growth from nothing is infinite.
---@param change opcost.Change
---@return number
function comparison.percent(change)
  if change.change == 0 then return 0 end
  return 100.0 * change.change / math.abs(change.old or 0)
end

return comparison
