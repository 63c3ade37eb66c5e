-- A sweep as one page: its curves of time, throughput and memory, and its table.
local columns_of = require("opcost.report.sweep.columns")
local draw = require("opcost.report.html.chart")
local limits_of = require("opcost.report.sweep.limits")
local lines = require("opcost.report.sweep.lines")
local lists = require("opcost.lists")
local markup = require("opcost.report.html.markup")
local summary = require("opcost.report.sweep.summary")
local units = require("opcost.report.units")

local escape = markup.escape

local COLORS = {
  "#2f6fde", "#e8862b", "#14a3a3", "#9467d6", "#3a9a4c", "#d6455d", "#a8762e", "#d55fb8", "#7d8796", "#a3ad1f",
  "#55b4f0", "#7a4bd0",
}
local MOST_ROWS = 2000

---@class opcost.Plotted
---@field title string
---@field unit fun(figure: number): string
---@field of fun(point: opcost.Point): number?
---@field levels { y: number, label: string }[]

---@param field string
---@param levels? { y: number, label: string }[]
---@return opcost.Plotted
local function total(field, levels)
  local about = units.FIELDS[field]
  local function of(point) return point.totals[field] end
  return { title = about.label, unit = about.unit, of = of, levels = levels or {} }
end

---@param sweep opcost.Sweep
---@return { y: number, label: string }[] # one for each size of memory
local function memory_levels(sweep)
  local levels, seen = {}, {}
  for _, point in ipairs(sweep.points) do
    local bytes = point.memory_bytes
    if bytes and not seen[bytes] then
      seen[bytes] = true
      table.insert(levels, { y = bytes, label = ("%s: %s"):format(point.device, units.bytes(bytes)) })
    end
  end
  return levels
end

---@param sweep opcost.Sweep
---@return opcost.Plotted[]
local function plotted_of(sweep)
  if sweep.unitless then return { total("cost") } end
  local deadline = sweep.deadline_ns and { y = sweep.deadline_ns, label = "deadline" }
  local plotted = { total("time_ns", { deadline }) }
  if sweep.per then
    local title = ("Throughput, %s/s"):format(table.concat(sweep.per, "×"))
    local function rate(point) return point.items_per_second end
    table.insert(plotted, { title = title, unit = units.count, of = rate, levels = {} })
  end
  table.insert(plotted, total("peak_bytes", memory_levels(sweep)))
  if not sweep.largest then return plotted end
  local name = sweep.largest.axis.name
  local function size(point) return point.dims[name] end
  table.insert(plotted, 1, { title = "Largest " .. name, unit = units.exact, of = size, levels = {} })
  return plotted
end

---@param sweep opcost.Sweep
---@return opcost.Axis # the dim with most values; where no dim varies, the longest of the other axes
local function horizontal_axis(sweep)
  local searched = sweep.largest and sweep.largest.axis
  local given = lists.filter(sweep.axes, function(axis) return axis ~= searched end)
  return lines.longest(given, "dims") or lines.longest(given) or { kind = "device", name = "device", values = {} }
end

---@param sweep opcost.Sweep
---@param along opcost.Axis
---@return (string|number)[] # as the points have them, each once
local function values_along(sweep, along)
  return lists.distinct(lists.map(sweep.points, function(point) return lines.value_of(point, along) end))
end

---@param line opcost.Line
---@param along opcost.Axis
---@param plotted opcost.Plotted
---@return opcost.Dot[]
local function dots_of(line, along, plotted)
  local dots = {}
  for _, point in ipairs(line.points) do
    local x, y = lines.value_of(point, along), point.totals and plotted.of(point)
    if y then
      local figure = units.marked(plotted.unit(y), point.totals.inaccurate)
      local tip = ("%s %s=%s: %s"):format(line.name, along.name, x, figure)
      table.insert(dots, { x = x, y = y, tip = tip, hollow = point.fits == false or point.on_time == false })
    end
  end
  return dots
end

---@param sweep opcost.Sweep
---@param shown opcost.Line[]
---@param along opcost.Axis
---@return string
local function charts_of(sweep, shown, along)
  local x_values = values_along(sweep, along)
  local has_guesses = lists.find(sweep.points, function(point) return point.totals and point.totals.inaccurate end)
  local panels = {}
  for _, plotted in ipairs(plotted_of(sweep)) do
    local curves = {}
    for i, line in ipairs(shown) do curves[i] = { color = COLORS[i], dots = dots_of(line, along, plotted) } end
    local title = units.marked(plotted.title, has_guesses)
    local chart = draw {
      title = title, x_name = along.name, x_values = x_values, unit = plotted.unit, curves = curves,
      levels = plotted.levels,
    }
    table.insert(panels, ('<section class="panel"><h2>%s</h2>\n%s</section>'):format(escape(title), chart))
  end
  return table.concat(panels, "\n")
end

---@param shown opcost.Line[]
---@param count integer of all the lines
---@return string
local function legend_of(shown, count)
  local keys = {}
  for i, line in ipairs(shown) do
    if line.name ~= "" then
      table.insert(keys, ('<span class="key" style="--key: %s">%s</span>'):format(COLORS[i], escape(line.name)))
    end
  end
  if count > #shown then table.insert(keys, ("and %s not drawn."):format(units.plural(count - #shown, "line"))) end
  table.insert(keys, "<small>A hollow dot does not fit, or is late.</small>")
  return table.concat(keys, "\n")
end

---@param sweep opcost.Sweep
---@return string
local function table_of(sweep)
  local columns = columns_of(sweep)
  local function row(tag, text_of)
    local cells = {}
    for i, column in ipairs(columns) do
      local class = column.text and "" or ' class="number"'
      cells[i] = ("<%s%s>%s</%s>"):format(tag, class, escape((text_of(column))), tag)
    end
    return "<tr>" .. table.concat(cells) .. "</tr>"
  end
  local parts = { "<table>", row("th", function(column) return column.title end) }
  for i = 1, math.min(#sweep.points, MOST_ROWS) do
    table.insert(parts, row("td", function(column) return column.cell(sweep.points[i]) end))
  end
  table.insert(parts, "</table>")
  if #sweep.points > MOST_ROWS then
    local more = units.plural(#sweep.points - MOST_ROWS, "more point")
    table.insert(parts, ("<p>And %s; --format csv has all.</p>"):format(more))
  end
  return table.concat(parts, "\n")
end

---@param tag string
---@param sentences string[]
---@return string
local function each_in(tag, sentences)
  local elements = {}
  for i, sentence in ipairs(sentences) do elements[i] = ("<%s>%s</%s>"):format(tag, escape(sentence), tag) end
  return table.concat(elements)
end

---@param out opcost.Out
---@param sweep opcost.Sweep
return function(out, sweep)
  local along = horizontal_axis(sweep)
  local all = lines.of(sweep, along)
  local shown = lists.first(all, #COLORS)
  out.write(markup.fill("sweep.html", {
    style = markup.asset("page.css"),
    title = escape(summary.title(sweep)),
    notes = each_in("li", summary.warnings(sweep)),
    legend = legend_of(shown, #all),
    charts = charts_of(sweep, shown, along),
    limits = each_in("p", limits_of(sweep)),
    table = table_of(sweep),
  }))
end
