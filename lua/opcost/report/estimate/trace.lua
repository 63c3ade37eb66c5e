-- Chrome's trace event format, for Perfetto: a row of nodes for each stream, and a counter of memory.
local Figures = require("opcost.report.nodes.figures")
local json = require("opcost.json")
local notes = require("opcost.report.notes")
local selection = require("opcost.report.nodes.selection")
local terse = require("opcost.terse")
local units = require("opcost.report.units")

local ARGUMENTS = {
  "runs", "cost", "time_ns", "compute_ns", "memory_ns", "intermediate_ns", "ops", "macs", "read_bytes", "written_bytes",
  "rule", "reason", "measured", "fused_into", "scope", "device", "phase",
}

---The format counts in microseconds. Dividing as text keeps neighbours from overlapping by a rounding.
---@param ns integer
---@return string
local function microseconds(ns)
  return ("%d.%03d"):format(ns // 1000, ns % 1000)
end

---@param node opcost.Node
---@param row integer
---@param start integer
---@param length integer
---@return string
local function slice(node, row, start, length)
  local args = { inputs = terse.format_list(node.inputs), outputs = terse.format_list(node.outputs) }
  for _, field in ipairs(ARGUMENTS) do args[field] = node[field] end
  return (',\n{"ph":"X","pid":1,"tid":%d,"ts":%s,"dur":%s,"name":%s,"cat":%s,"args":%s}'):format(
    row, microseconds(start), microseconds(length),
    json.encode(units.marked(node.name, node.inaccurate)), json.encode(node.op), json.encode(args))
end

---Names a row for each stream, in the order of their first nodes.
---@param out { write: fun(...: string) }
---@param figures opcost.Figures
---@return integer[]? # the row of each node; nil if no node names a stream
local function write_rows(out, figures)
  local streams = figures.column.stream
  if next(streams) == nil then return nil end
  local rows, by_name, count = {}, {}, 0
  for i = 1, figures.count do
    local name = streams[i] or "compute"
    if not by_name[name] then
      count = count + 1
      by_name[name] = count
      out.write(",\n", json.encode { ph = "M", pid = 1, tid = count, name = "thread_name", args = { name = name } })
    end
    rows[i] = by_name[name]
  end
  return rows
end

---@type opcost.Format
return function(out, report, view)
  local figures, chosen = Figures.of(report), {}
  for _, i in ipairs(selection.nodes(report, figures, view.choice)) do chosen[i] = true end
  local title = { ph = "M", pid = 1, name = "process_name", args = { name = notes.title(figures.summary) } }
  out.write('{"displayTimeUnit":"ns","traceEvents":[\n', json.encode(title))

  local rows = write_rows(out, figures)
  local now, spent, live = 0, figures.column.spent, figures.column.live_bytes
  for i = 1, figures.count do
    local length = math.max(spent[i], 0)
    if rows and not figures.summary.unitless then now = figures.column.start_ns[i] end
    if chosen[i] then out.write(slice(report:node(i), rows and rows[i] or 1, now, length)) end
    if live[i] ~= live[i - 1] then
      out.write((',\n{"ph":"C","pid":1,"ts":%s,"name":"live","args":{"bytes":%d}}'):format(microseconds(now), live[i]))
    end
    now = now + length
  end
  out.write("\n]}\n")
end
