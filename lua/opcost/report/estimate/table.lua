-- The report for a person at a terminal: totals, then where the time goes, then what to distrust.
local Figures = require("opcost.report.nodes.figures")
local Page = require("opcost.report.page")
local headlines = require("opcost.report.estimate.headlines")
local notes = require("opcost.report.notes")
local selection = require("opcost.report.nodes.selection")
local terse = require("opcost.terse")
local units = require("opcost.report.units")

local text_column = Page.text_column

local SHOWN = 10 -- rows of each list, unless --top or --verbose says
local BAR_CELLS = 12
local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }
local SORTS_BY_FLOPS = { flops = true, ops = true, macs = true }
local SORTS_BY_BYTES = { traffic = true, output = true }
local GROUP_TITLES = {
  op = "Op type", class = "Class", ["function"] = "Function", family = "Family", rule = "Rule", device = "Device",
  phase = "Phase", stream = "Stream",
}

---@param part number
---@param whole number
---@return string bar
---@return string style
local function bar(part, whole)
  if whole <= 0 then return "", "blue" end
  local share = math.min(math.max(part / whole, 0), 1)
  local eighths = math.floor(8 * BAR_CELLS * share + 0.5)
  return ("█"):rep(eighths // 8) .. EIGHTHS[eighths % 8], "blue"
end

---A report, with the page that it is written to and the way that it is shown.
---@class opcost.Sheet
---@field page opcost.Page
---@field report opcost.Report
---@field figures opcost.Figures
---@field view opcost.View
---@field timed boolean the figures are times, not unitless costs
---@field detailed boolean the terms of each time are wanted
---@field total integer time or cost
local Sheet = {}
Sheet.__index = Sheet

---The columns that groups and nodes share. One that this report does without is nil.
---@param get fun(row: any, field: string): any
---@return table<string, opcost.Column>
function Sheet:figure_columns(get)
  local function figure(title, field, unit)
    local function cell(row) return units.marked(unit(get(row, field)), get(row, "inaccurate")) end
    return { title = title, cell = cell }
  end
  local function share(row) return units.share(get(row, "spent"), self.total) end
  local columns = { share = { title = "Share", cell = share } }
  columns.time = figure(self.timed and "Time" or "Cost", "shown", self.figures.unit)
  if not self.timed then return columns end

  local sort = self.view.choice.sort
  columns.bound = text_column("Bound", function(row) return get(row, "bound") end)
  columns.flops = figure("FLOPs", "ops", units.count)
  if sort == "macs" then columns.flops = figure("MACs", "macs", units.count) end
  columns.bytes = figure("Traffic", "traffic_bytes", units.bytes)
  if sort == "output" then columns.bytes = figure("Output", "output_bytes", units.bytes) end
  if not self.detailed then return columns end

  columns.compute = figure("Compute", "compute_ns", units.time)
  columns.memory = figure("Memory", "memory_ns", units.time)
  if self.figures.totals.intermediate_ns ~= 0 then
    columns.intermediate = figure("Intermed.", "intermediate_ns", units.time)
  end
  return columns
end

---@param columns opcost.Column[]
---@param ... opcost.Column? those that are nil are left out
local function add_columns(columns, ...)
  for i = 1, select("#", ...) do columns[#columns + 1] = select(i, ...) end
end

---@param shown integer
---@param all integer
---@param noun string
function Sheet:more(shown, all, noun)
  local hint = self.view.choice.top and "" or "; --verbose lists all"
  if shown < all then self.page:say("and " .. units.plural(all - shown, noun) .. hint, "dim") end
end

---@param group opcost.ListedGroup
---@param field string
---@return any
local function of_group(group, field)
  if field == "shown" then return group.spent end
  if field ~= "bound" then return group[field] end
  local largest = Figures.bounds_of({ group })[1]
  return largest and largest.bound or "free"
end

---@param groups opcost.ListedGroup[]
---@param top? integer
function Sheet:groups(groups, top)
  local figure = self:figure_columns(of_group)
  local title = GROUP_TITLES[self.view.choice.group or "op"]
  local columns = { Page.column(title, "name"), Page.column("Nodes", "nodes", units.exact), figure.time, figure.share }
  if self.detailed then
    add_columns(columns, figure.compute, figure.memory, figure.intermediate, figure.flops, figure.bytes)
  else
    local bars = text_column("", function(group) return bar(group.spent, self.total) end)
    add_columns(columns, bars, figure.flops, figure.bytes, figure.bound)
  end
  local shown = table.move(groups, 1, math.min(top or #groups, #groups), 1, {})
  self.page:table(columns, shown)
  self:more(#shown, #groups, "more group")
end

---Rows are drawn in turn, so the reader fetches each node once.
---@return fun(index: integer, field: string): any
function Sheet:node_reader()
  local node, node_index
  return function(index, field)
    if index ~= node_index then
      node = self.report:node(index) --[[@as table]]
      node_index = index
      node.shown = node[self.figures.measure]
      node.spent = node.shown * node.runs
      node.traffic_bytes = node.read_bytes + node.written_bytes
    end
    return node[field]
  end
end

---The columns that say which node a row is.
---@param get fun(index: integer, field: string): any
---@return opcost.Column[]
function Sheet:node_columns(get)
  local function field_column(title, field) return text_column(title, function(i) return get(i, field) or "" end) end
  local function tensor_column(title, side)
    return text_column(title, function(i) return terse.format_list(get(i, side)) end)
  end
  local columns = { field_column("Node", "name"), field_column("Op", "op") }
  if not self.timed then add_columns(columns, field_column("Function", "function")) end
  if not self.detailed then
    local records = self.view.model:info().records
    add_columns(columns, records and tensor_column("Inputs", "inputs") or tensor_column("Outputs", "outputs"))
  end
  if self.figures:repeats() then
    add_columns(columns, { title = "Runs", cell = function(i) return units.exact(get(i, "runs")) end })
  end
  return columns
end

---@param indices integer[]
---@param sort string
---@param top? integer
function Sheet:nodes(indices, sort, top)
  local get = self:node_reader()
  local figure = self:figure_columns(get)
  local asked_sort = self.view.choice.sort
  local columns = self:node_columns(get)
  add_columns(columns, figure.time)
  if not self.detailed then add_columns(columns, figure.share) end
  add_columns(columns, figure.compute, figure.memory, figure.intermediate)
  if self.detailed or SORTS_BY_FLOPS[asked_sort] then add_columns(columns, figure.flops) end
  if SORTS_BY_BYTES[asked_sort] then add_columns(columns, figure.bytes) end
  add_columns(columns, figure.bound)
  if not self.timed and self.figures.totals.measured_nodes > 0 then
    add_columns(columns, text_column("Source", function(i) return get(i, "measured") and "measured" or "" end))
  end
  local shown = selection.sort_nodes(self.figures, indices, sort, top)
  self.page:table(columns, shown)
  self:more(#shown, #indices, "more node")
end

---@param top? integer
function Sheet:live_at_peak(top)
  local live, totals = self.report:live_at_peak(), self.figures.totals
  local shown = selection.sort_by(live, function(tensor) return tensor.bytes end, top)
  self.page:table({
    Page.column("Live at the peak", "name"), Page.column("Size", "bytes", units.bytes),
    { title = "Share", cell = function(tensor) return units.share(tensor.bytes, totals.peak_bytes) end },
  }, shown)
  self:more(#shown, #live, "more tensor")
  self.page:say(("beside %s that stays, such as weights"):format(units.bytes(totals.persistent_bytes)), "dim")
end

---A guess is not bold, so that the page colours it.
---@param line { figure: string }
---@return string, string? style
local function headline_figure(line)
  if line.figure:find("^~") then return line.figure end
  return line.figure, "bold"
end

---@param groups opcost.ListedGroup[] of every node
function Sheet:totals(groups)
  local summary = self.figures.summary
  self.page:heading(("%s: %s"):format(notes.title(summary), units.plural(self.figures.count, "node")))
  local topmost = table.remove(self.view.engine:layers())
  if topmost.description then self.page:say(("%s: %s"):format(topmost.name, topmost.description), "dim") end
  self.page:table({
    Page.column("", "label"),
    { title = "", cell = headline_figure },
    Page.column("", "detail"),
  }, headlines(self.figures, groups, self.view))
end

---@param indices integer[]
function Sheet:selected(indices)
  local spent, inaccurate = self.figures:spent_by(indices)
  local title = self.view.choice.critical_path and "Critical path" or "Selected"
  local nodes = units.plural(#indices, "node")
  local figure = units.marked(self.figures.unit(spent), inaccurate)
  self.page:heading(("%s: %s, %s, %s of the total"):format(title, nodes, figure, units.share(spent, self.total)))
end

---The tables of modules, groups and nodes.
---@param indices integer[]
---@param groups opcost.ListedGroup[]
---@param top? integer
function Sheet:lists(indices, groups, top)
  local view, choice = self.view, self.view.choice
  local by_module = choice.group == "scope"
  local names_modules = not choice.group and next(self.report:modules())
  if by_module or names_modules then
    require("opcost.report.estimate.module_table")(self.page, self.figures, indices, view)
  end
  if not by_module then self:groups(groups, top) end

  local lists_all = view.verbose or choice.critical_path or view.model:info().records
  if lists_all then
    self:nodes(indices, choice.sort or "schedule", choice.top)
  else
    self:nodes(indices, choice.sort or "time", top)
  end
end

---@param out opcost.Out
---@param report opcost.Report
---@param view opcost.View
---@return opcost.Sheet
local function new_sheet(out, report, view)
  local figures = Figures.of(report)
  local timed = not figures.summary.unitless
  return setmetatable({
    page = Page.new(out),
    report = report,
    figures = figures,
    view = view,
    timed = timed,
    detailed = timed and view.verbose == true,
    total = figures.spent,
  }, Sheet)
end

---@type opcost.Format
return function(out, report, view)
  local sheet = new_sheet(out, report, view)
  local figures, choice = sheet.figures, view.choice
  local indices = selection.nodes(report, figures, choice)
  local groups
  if choice.group == "scope" then
    groups = figures:groups("op", indices)
  else
    groups = selection.groups(figures, indices, choice)
  end
  if selection.narrows(choice) then
    sheet:totals(figures:groups("op"))
    sheet:selected(indices)
  else
    sheet:totals(groups)
  end

  local top = choice.top
  if not top and not view.verbose then top = SHOWN end
  if #indices > 0 then sheet:lists(indices, groups, top) end
  if view.live_at_peak then sheet:live_at_peak(top) end
  sheet.page:notes(notes.of(figures, view))
end
