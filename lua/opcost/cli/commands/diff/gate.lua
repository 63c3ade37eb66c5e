-- diff --fail-above: the command fails if a total grew by more than a limit.
local comparison = require("opcost.report.diff.comparison")
local lists = require("opcost.lists")
local options = require("opcost.cli.options")
local units = require("opcost.report.units")
local usage = require("opcost.cli.usage")

local gate = {}

---@class opcost.Gate
---@field field? string of the totals; by default the time or cost
---@field percent number

---An argparse converter.
---@param word string
---@return opcost.Gate?, string?
function gate.parse(word)
  local field, limit = word:match("^(.*)=(.*)$")
  local digits = (limit or word):match("^(.-)%s*%%$")
  local percent = digits and options.number(digits)
  if not percent then
    return nil, ("--fail-above: expected a form such as 5%% or peak_bytes=10%%, got '%s'"):format(word)
  end
  if not field then return { percent = percent } end
  local known, problem = usage.one_of("total", comparison.TOTALS)(field)
  if not known then return nil, problem end
  return { field = known, percent = percent }
end

---@param change opcost.Change
---@param limit number percent
---@return string
local function complaint(change, limit)
  local about = units.FIELDS[change.name]
  local label = about.label:gsub("^%u%l", string.lower) -- which leaves "FLOPs" as it is
  local message = "%s went from %s to %s (%+.2f%%), above the limit of %g%%"
  return message:format(label, about.unit(change.old), about.unit(change.new), comparison.percent(change), limit)
end

---Raises if a total grew by more than its gate allows.
---@param gates opcost.Gate[]
---@param totals opcost.Change[] the time or cost first
function gate.check(gates, totals)
  local complaints = {}
  for _, each in ipairs(gates) do
    local field = each.field or totals[1].name
    local change = lists.find(totals, function(total) return total.name == field end)
    if not change then error(("--fail-above: these reports have no %s"):format(field), 0) end
    if comparison.percent(change) > each.percent then table.insert(complaints, complaint(change, each.percent)) end
  end
  if #complaints > 0 then error(table.concat(complaints, "; "), 0) end
end

return gate
