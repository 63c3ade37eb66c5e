-- One node for a person at a terminal: its tensors, its rules' work, its kernels, and the arithmetic of its time.
local Figures = require("opcost.report.nodes.figures")
local Page = require("opcost.report.page")
local arithmetic = require("opcost.report.explain.arithmetic")
local lists = require("opcost.lists")
local notes = require("opcost.report.notes")
local op_types = require("opcost.report.op_types")
local range = require("opcost.report.range")
local terse = require("opcost.terse")
local units = require("opcost.report.units")

local MOST_ITEMS = 12 -- of a list or a value
local MOST_BYTES = 200 -- of a string
local INDENT = "    "
local DEFAULT_WORK = "the default: no FLOPs, every input read, every output written"

local show

---@param fields table
---@param omit? string
---@return string # "name=value" for each, by name
local function show_fields(fields, omit)
  local words = {}
  for key, value in pairs(fields) do
    if key ~= omit then table.insert(words, ("%s=%s"):format(key, show(value))) end
  end
  table.sort(words)
  return table.concat(words, ", ")
end

---@param list any[]
---@return string
local function show_list(list)
  local items = lists.map(lists.first(list, MOST_ITEMS), show)
  if #list > MOST_ITEMS then table.insert(items, "…") end
  return "[" .. table.concat(items, ",") .. "]"
end

---@param value table
---@return boolean
local function is_list(value)
  local count = 0
  for _ in pairs(value) do count = count + 1 end
  return count == #value
end

---@param value any an attribute, or a field of work
---@return string
function show(value)
  local kind = type(value)
  if kind == "number" then return tostring(math.tointeger(value) or units.six_digits(value)) end
  if kind == "string" and #value > MOST_BYTES then return value:sub(1, MOST_BYTES) .. "…" end
  if kind ~= "table" then return tostring(value) end
  if is_list(value) then return show_list(value) end
  return "{" .. show_fields(value) .. "}"
end

---@param tensor opcost.ReportTensor
---@param recorded table|lightuserdata the same tensor in the op record, which has its value
---@return string
local function show_tensor(tensor, recorded)
  if tensor.absent then return "absent" end
  local form = terse.format(tensor --[[@as opcost.TensorSpec]])
  if type(recorded) == "table" and recorded.value then return form .. " = " .. show(recorded.value) end
  return form
end

---@param page opcost.Page
---@param node opcost.Node
---@param record table
local function say_operands(page, node, record)
  local rows = {}
  for _, side in ipairs { "input", "output" } do
    local recorded = record[side .. "s"]
    for i, tensor in ipairs(node[side .. "s"]) do
      table.insert(rows, { ("%s %d"):format(side, i), show_tensor(tensor, recorded[i]), tensor.name })
    end
  end
  if #rows > 0 then page:table({ Page.column("", 1), Page.column("", 2), Page.column("", 3) }, rows) end
  local function say(label, words) page:say(words, nil, ("%-10s"):format(label)) end
  if record.attrs then say("with", show_fields(record.attrs)) end
  for _, field in ipairs { "scope", "device", "phase", "origin" } do
    if node[field] then say(field, node[field]) end
  end
end

---@param page opcost.Page
---@param layers { rule: string, work: opcost.Work }[]
local function say_rules(page, layers)
  page:heading("Rules, lowest layer first")
  if #layers == 0 then page:say("none") end
  local last_geometry
  for _, layer in ipairs(layers) do
    local work = show_fields(layer.work, "geometry")
    page:say(layer.rule, "blue")
    page:say(work ~= "" and work or DEFAULT_WORK, nil, INDENT)
    local geometry = layer.work.geometry and show(layer.work.geometry)
    if geometry and geometry ~= last_geometry then
      page:say("geometry=" .. geometry, "dim", INDENT)
      last_geometry = geometry
    end
  end
end

---@param page opcost.Page
---@param region opcost.FusedNode[]?
local function say_region(page, region)
  if not region then return end
  page:table({ Page.column("Fused nodes", "name"), Page.column("Op", "op") }, region)
end

---@param page opcost.Page
---@param node opcost.Node
---@param kernels opcost.TimedKernel[]
local function say_kernels(page, node, kernels)
  if #kernels == 0 then return end
  local function name(kernel)
    if kernel.main and #kernels > 1 then return kernel.name .. " (main)" end
    return kernel.name
  end
  local function time(ns) return units.marked(units.time(ns), node.inaccurate) end
  page:table({
    Page.text_column("Kernel", name),
    Page.column("Launches", "count", units.exact),
    Page.column("Time", "time_ns", time),
    Page.column("Read", "read_bytes", units.bytes),
    Page.column("Written", "written_bytes", units.bytes),
    Page.column("Bound", "bound"),
  }, kernels)
end

---@param page opcost.Page
---@param node opcost.Node
---@param explanation opcost.Explanation
---@param device string
local function say_time(page, node, explanation, device)
  local timing = explanation.timing
  local peaks = timing.unit and timing.unit .. " peak" or "peaks"
  page:heading(("Time, at the bandwidth and %s %s of %s"):format(timing.dtype, peaks, device))
  if node.fused_into then return page:say("none of its own: it is fused into " .. node.fused_into) end
  if #explanation.kernels > 1 then page:say("The terms are those of the main kernel.", "dim") end
  for _, step in ipairs(arithmetic(node, explanation)) do
    local result = units.marked(units.exact(step.ns), node.inaccurate)
    local style = step.term == "time" and "bold" or nil
    page:say(("%s ns = %s"):format(result, step.sum), style, ("%-14s"):format(step.term))
  end
end

---@param page opcost.Page
---@param node opcost.Node
---@param timing opcost.Timing
---@param summary opcost.Summary
local function say_share(page, node, timing, summary)
  local measure = summary.unitless and "cost" or "time_ns"
  local verb = node.measured and "Measured at" or "It costs"
  local figure = units.marked(units.FIELDS[measure].unit(node[measure]), node.inaccurate)
  local span = range.is_shown(summary) and range.words(timing)
  if span then figure = ("%s (%s)"):format(figure, span) end
  local runs = node.runs == 1 and "" or " and runs " .. units.plural(node.runs, "time")
  local share = units.share(node[measure] * node.runs, Figures.spent_in(summary))
  page:gap()
  page:say(("%s %s%s: %s of the total."):format(verb, figure, runs, share))
  if node.inaccurate then page:say(("~ marks a guess: %s."):format(node.reason), "yellow") end
  if span and timing.uncalibrated then page:say(("Uncalibrated: %s."):format(timing.uncalibrated), "yellow") end
end

---@alias opcost.FusedNode { name: string, op: string }

---@class opcost.ExplainedNode: opcost.Explanation
---@field region? opcost.FusedNode[]
---@field node opcost.Node
---@field record table

---@param page opcost.Page
---@param explanation opcost.ExplainedNode
---@param summary opcost.Summary
return function(page, explanation, summary)
  local node = explanation.node
  page:heading(("%s: %s"):format(node.name, op_types.name(node.domain, node.op)))
  page:say("in " .. notes.title(summary), "dim")
  say_operands(page, node, explanation.record)
  say_rules(page, explanation.layers)
  say_region(page, explanation.region)
  if not summary.unitless then
    say_kernels(page, node, explanation.kernels)
    say_time(page, node, explanation, summary.device)
  end
  say_share(page, node, explanation.timing, summary)
end
