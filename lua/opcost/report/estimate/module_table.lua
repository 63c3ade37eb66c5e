-- The tree of modules as a table for a terminal.
local Page = require("opcost.report.page")
local module_tree = require("opcost.report.nodes.module_tree")
local selection = require("opcost.report.nodes.selection")
local units = require("opcost.report.units")

local SHOWN = 16 -- modules, unless --depth, --top or --verbose says

---@class opcost.ModuleRow
---@field module opcost.Module
---@field guide string the lines that lead to it

---A parent costs no less than its child and comes before it, so the chosen modules form a tree.
---@param root opcost.Module
---@param top? integer
---@return table<opcost.Module, true> chosen
---@return integer left_out
local function most_expensive(root, top)
  local all, chosen = {}, {}
  module_tree.walk(root, function(module) table.insert(all, module) end)
  local kept = selection.sort_by(all, function(module) return module.spent end, top)
  for _, module in ipairs(kept) do chosen[module] = true end
  return chosen, #all - #kept
end

---@param root opcost.Module
---@param chosen table<opcost.Module, true>
---@param sort? string
---@return opcost.ModuleRow[]
local function rows_of(root, chosen, sort)
  local rows = { { module = root, guide = "" } }
  local function add_children(parent, indent)
    local children = {}
    for _, child in ipairs(selection.sort_groups(parent.children, sort or "schedule")) do
      if chosen[child] then table.insert(children, child) end
    end
    for i, child in ipairs(children) do
      local is_last = i == #children
      table.insert(rows, { module = child, guide = indent .. (is_last and "└ " or "├ ") })
      add_children(child, indent .. (is_last and "  " or "│ "))
    end
  end
  add_children(root, "")
  return rows
end

---@param title string
---@param field string
---@param unit fun(figure: number): string
---@return opcost.Column
local function marked_column(title, field, unit)
  local function cell(row) return units.marked(unit(row.module[field]), row.module.inaccurate) end
  return { title = title, cell = cell }
end

---@param figures opcost.Figures
---@param has_classes boolean
---@return (opcost.Column|false)[]
local function columns_of(figures, has_classes)
  local timed, total = not figures.summary.unitless, figures.spent
  return {
    Page.text_column("Module", function(row) return row.guide .. module_tree.label(row.module) end),
    has_classes and Page.text_column("Class", function(row) return row.module.class or "" end),
    marked_column(timed and "Time" or "Cost", "spent", figures.unit),
    { title = "Share", cell = function(row) return units.share(row.module.spent, total) end },
    timed and marked_column("FLOPs", "ops", units.count),
    timed and { title = "Params", cell = function(row) return units.count(row.module.params) end },
    timed and { title = "Weights", cell = function(row) return units.bytes(row.module.param_bytes) end },
    timed and marked_column("Outputs", "output_bytes", units.bytes),
  }
end

---@param page opcost.Page
---@param figures opcost.Figures
---@param indices integer[]
---@param view opcost.View
return function(page, figures, indices, view)
  local choice = view.choice
  local root = module_tree.of(figures, indices, choice.depth, choice.fold ~= false)
  local top = choice.top
  if not (top or choice.depth or view.verbose) then top = SHOWN end
  local chosen, left_out = most_expensive(root, top)
  local has_classes = next(figures.report:modules()) ~= nil
  page:table(columns_of(figures, has_classes), rows_of(root, chosen, choice.sort))
  if left_out > 0 then
    page:say(("and %s; --depth N lists all to that depth"):format(units.plural(left_out, "cheaper module")), "dim")
  elseif root.name == "" and #root.children == 0 then
    page:say("The file gives these nodes no scopes, and their names hold no paths.", "dim")
  end
end
