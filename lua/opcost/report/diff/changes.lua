-- A comparison for a person at a terminal.
local Page = require("opcost.report.page")
local comparison = require("opcost.report.diff.comparison")
local lists = require("opcost.lists")
local range = require("opcost.report.range")
local units = require("opcost.report.units")

local changes = {}

---@param change opcost.Change
---@return string
local function relative(change)
  if not change.old then return "new" end
  if not change.new then return "gone" end
  local percent = comparison.percent(change)
  if percent == 0 or math.abs(percent) == math.huge then return "" end
  return ("%+.1f%%"):format(percent)
end

---@param change opcost.Change
---@return string?
local function style(change)
  if change.change > 0 then return "red" end
  if change.change < 0 then return "green" end
  return nil
end

---@param name opcost.Column
---@param unit_of fun(change: opcost.Change): fun(figure: number): string
---@return opcost.Column[]
local function columns(name, unit_of)
  local function side(title, key)
    return { title = title, cell = function(change)
      if not change[key] then return "-" end
      local unit = unit_of(change)
      return units.marked(unit(change[key]), change[key .. "_inaccurate"])
    end }
  end
  return {
    name, side("Old", "old"), side("New", "new"),
    { title = "Change", cell = function(change)
      if change.change == 0 then return "same" end
      local figure = (change.change > 0 and "+" or "") .. unit_of(change)(change.change)
      return units.marked(figure, change.old_inaccurate or change.new_inaccurate), style(change)
    end },
    { title = "", cell = function(change) return relative(change), style(change) end },
  }
end

---@param page opcost.Page
---@param totals opcost.Change[]
local function list_totals(page, totals)
  local name = Page.text_column("Total", function(change) return units.FIELDS[change.name].label end)
  page:table(columns(name, function(change) return units.FIELDS[change.name].unit end), totals)
end

---@param page opcost.Page
---@param compared opcost.Comparison
---@param top? integer
local function list_parts(page, compared, top)
  local unit = units.FIELDS[compared.totals[1].name].unit
  local function list(title, all, noun)
    local shown = lists.first(all, top)
    if #shown > 0 then page:table(columns(Page.column(title, "name"), function() return unit end), shown) end
    if #shown < #all then page:say("and " .. units.plural(#all - #shown, noun), "dim") end
  end
  list("Op type", compared.ops, "more op type")
  list("Node", compared.nodes, "more node")
end

---@param page opcost.Page
---@param title string
---@param summary opcost.Summary
local function say_range(page, title, summary)
  local span = range.of_total(summary)
  if not span then return end
  local words = ("%s time %s (%s)."):format(title, units.time(summary.totals.time_ns), span)
  local note = range.note(summary)
  page:say(table.concat({ words, note }, " "), note and "yellow" or "dim")
end

---@param page opcost.Page
---@param compared opcost.Comparison
---@param top? integer
function changes.full(page, compared, top)
  list_totals(page, compared.totals)
  say_range(page, "Old", compared.old)
  say_range(page, "New", compared.new)
  list_parts(page, compared, top)
  if #compared.nodes == 0 then
    page:gap()
    page:say("No node changed.")
  end
end

---Only what moved.
---@param page opcost.Page
---@param compared opcost.Comparison
---@param top integer
function changes.brief(page, compared, top)
  local moved = lists.filter(compared.totals, function(change) return change.change ~= 0 end)
  if #moved > 0 then list_totals(page, moved) end
  list_parts(page, compared, top)
  if #moved + #compared.nodes == 0 then page:say("Nothing moved.") end
end

return changes
