-- What `opcost diff` prints: a table, JSON or CSV.
local Page = require("opcost.report.page")
local changes = require("opcost.report.diff.changes")
local json = require("opcost.json")
local lists = require("opcost.lists")
local spreadsheet = require("opcost.report.spreadsheet")

local report = {}

local SHOWN = 10 -- rows of each list in a table, unless --top or --verbose says
local CSV_FIELDS = { "kind", "name", "old", "new", "change", "old_inaccurate", "new_inaccurate" }

---@class opcost.Diff
---@field compared opcost.Comparison
---@field old_title string
---@field new_title string
---@field notes string[]
---@field top? integer
---@field verbose? boolean

---@param out opcost.Out
---@param diff opcost.Diff
function report.table(out, diff)
  local page = Page.new(out)
  page:gap()
  page:say(diff.old_title, "bold", "Old: ")
  page:say(diff.new_title, "bold", "New: ")
  local top = diff.top
  if not top and not diff.verbose then top = SHOWN end
  changes.full(page, diff.compared, top)
  page:notes(diff.notes)
end

---@param out opcost.Out
---@param diff opcost.Diff
function report.json(out, diff)
  local compared = diff.compared
  local document = {
    version = 1,
    old = compared.old,
    new = compared.new,
    totals = compared.totals,
    ops = lists.first(compared.ops, diff.top),
    nodes = lists.first(compared.nodes, diff.top),
  }
  out.write(json.encode(document), "\n")
end

---@param out opcost.Out
---@param diff opcost.Diff
function report.csv(out, diff)
  local write = spreadsheet.begin(out, CSV_FIELDS)
  local function write_all(kind, list)
    for _, change in ipairs(list) do write({ kind = kind }, change) end
  end
  write_all("total", diff.compared.totals)
  write_all("op", lists.first(diff.compared.ops, diff.top))
  write_all("node", lists.first(diff.compared.nodes, diff.top))
end

return report
