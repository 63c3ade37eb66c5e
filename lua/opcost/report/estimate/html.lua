-- One self-contained page. The nodes travel as columns of JSON, and the scripts of report/html draw them.
local Figures = require("opcost.report.nodes.figures")
local headlines = require("opcost.report.estimate.headlines")
local json = require("opcost.json")
local lists = require("opcost.lists")
local markup = require("opcost.report.html.markup")
local module_tree = require("opcost.report.nodes.module_tree")
local notes = require("opcost.report.notes")
local roofs = require("opcost.report.estimate.roofs")
local terse = require("opcost.terse")
local text = require("opcost.report.text")

local SCRIPTS = { "common.js", "plots.js", "bars.js", "modules.js", "nodes.js", "main.js" }
local NUMBERS = {
  "runs", "ops", "macs", "read_bytes", "written_bytes", "output_bytes", "live_bytes", "params", "param_bytes",
  "compute_ns", "memory_ns", "intermediate_ns",
}

---A column of texts that repeat, as the distinct ones and each node's place among them (from 0).
---@param count integer
---@param column (string|false)[]
---@return { words: string[], of: integer[] }
local function interned(count, column)
  local words, places, of = {}, {}, {}
  for i = 1, count do
    local word = column[i] or ""
    if not places[word] then
      places[word] = #words
      table.insert(words, text.printable(word))
    end
    of[i] = places[word]
  end
  return { words = words, of = of }
end

---@param report opcost.Report
---@param figures opcost.Figures
---@return table<string, table>
local function node_columns(report, figures)
  local names, inputs, outputs, marks = {}, {}, {}, {}
  for i, node in report:nodes() do
    names[i] = text.printable(node.name)
    inputs[i] = terse.format_list(node.inputs)
    outputs[i] = terse.format_list(node.outputs)
    if node.inaccurate then marks[i] = node.reason or "a guess" end
  end
  local column, timed = figures.column, not figures.summary.unitless
  local columns = { name = names, once = column[figures.measure] }
  for _, field in ipairs(timed and NUMBERS or { "runs" }) do columns[field] = column[field] end
  for field, words in pairs {
    op = column.op, rule = column.rule, fused_into = column.fused_into, bound = timed and column.bound or {},
    reason = marks, inputs = inputs, outputs = outputs, scope = column.scope, device = column.device,
    phase = column.phase,
  } do
    columns[field] = interned(figures.count, words)
  end
  return columns
end

---The tree as a list in which a parent comes before its children. Places in it count from 0.
---@param figures opcost.Figures
---@return { list: table[], of: integer[] } # and each node's place in it
local function modules_of(figures)
  local list, places, place_of_scope, of = {}, {}, {}, {}
  module_tree.walk(module_tree.of(figures, nil, nil, true), function(module, _, parent)
    places[module] = #list
    for _, scope in ipairs(module.scopes) do place_of_scope[scope] = #list end
    table.insert(list, {
      name = text.printable(module_tree.label(module)),
      class = module.class and text.printable(module.class),
      parent = places[parent],
    })
  end)
  for i = 1, figures.count do of[i] = place_of_scope[figures.column.scope[i] or ""] end
  return { list = list, of = of }
end

---@param report opcost.Report
---@param view opcost.View
---@return table
local function page_data(report, view)
  local figures = Figures.of(report)
  local summary = figures.summary
  return {
    model = text.printable(summary.model),
    device = summary.device,
    rules = summary.rules,
    totals = summary.totals,
    unitless = summary.unitless or false,
    headlines = headlines(figures, figures:groups("op"), view),
    notes = lists.map(notes.of(figures, view), text.printable),
    roofs = not summary.unitless and roofs(report, figures),
    nodes = node_columns(report, figures),
    modules = modules_of(figures),
  }
end

---@type opcost.Format
return function(out, report, view)
  out.write(markup.fill("page.html", {
    style = markup.asset("page.css"),
    script = table.concat(lists.map(SCRIPTS, markup.asset), "\n"),
    -- With no "<" in it, nothing in the data can end its element.
    data = json.encode(page_data(report, view)):gsub("<", "\\u003c"),
  }))
end
