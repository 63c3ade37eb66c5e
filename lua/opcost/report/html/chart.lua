-- A line chart as SVG, which needs no script.
local lists = require("opcost.lists")
local escape = require("opcost.report.html.markup").escape

local WIDTH, HEIGHT = 560, 300
local LEFT, RIGHT, TOP, BOTTOM = 72, WIDTH - 24, 12, HEIGHT - 40
local LOGARITHMIC_RATIO = 30 -- of the largest figure to the smallest
local MOST_TICKS = 8
local MOST_DOTS = 64 -- on one curve

---@class opcost.Dot
---@field x number|string
---@field y number
---@field tip string
---@field hollow? boolean

---@class opcost.Curve
---@field color string
---@field dots opcost.Dot[]

---@class opcost.Chart
---@field title string
---@field x_name string
---@field x_values (number|string)[]
---@field unit fun(figure: number): string of y
---@field curves opcost.Curve[]
---@field levels { y: number, label: string }[] limits, drawn where they are in view

---@class opcost.Scale
---@field share fun(value: any): number from 0 at the start of the axis to 1 at its end
---@field ticks any[]

---@param list any[]
---@return any[] # evenly chosen
local function thinned(list)
  local chosen = {}
  for i = 1, #list, math.ceil(#list / MOST_TICKS) do table.insert(chosen, list[i]) end
  return chosen
end

---@param figures number[]
---@return number least
---@return number most
local function extent(figures)
  local least, most = math.huge, -math.huge
  for _, figure in ipairs(figures) do
    least, most = math.min(least, figure), math.max(most, figure)
  end
  return least, most
end

---@param least number
---@param most number
---@return boolean
local function wants_logarithm(least, most) return least > 0 and most / least >= LOGARITHMIC_RATIO end

---@param values any[]
---@return opcost.Scale
local function category_scale(values)
  local shares = {}
  for i, value in ipairs(values) do shares[value] = (i - 0.5) / #values end
  return { share = function(value) return shares[value] end, ticks = thinned(values) }
end

---@param values (number|string)[]
---@return opcost.Scale
local function x_scale(values)
  for _, value in ipairs(values) do
    if type(value) ~= "number" then return category_scale(values) end
  end
  local least, most = extent(values --[[@as number[] ]])
  if least == most then return category_scale(values) end
  local function share(value) return (value - least) / (most - least) end
  local function log_share(value) return math.log(value / least) / math.log(most / least) end
  local scale = { share = wants_logarithm(least, most) and log_share or share, ticks = {} }
  local rising = lists.joined(values)
  table.sort(rising)
  for _, value in ipairs(rising) do
    local last = scale.ticks[#scale.ticks]
    if not last or scale.share(value) - scale.share(last) >= 1 / MOST_TICKS then table.insert(scale.ticks, value) end
  end
  return scale
end

---@param figure number
---@return number # an integer if it is whole, which prints with no decimals
local function tidy(figure) return math.tointeger(figure) or figure end

---@param least number
---@param most number
---@return opcost.Scale # whole decades
local function decade_scale(least, most)
  local low, high = math.floor(math.log(least, 10)), math.ceil(math.log(most, 10))
  local ticks = {}
  for power = low, high do table.insert(ticks, tidy(10 ^ power)) end
  return { share = function(y) return (math.log(y, 10) - low) / (high - low) end, ticks = thinned(ticks) }
end

---@param most number above 0
---@return opcost.Scale # round steps from 0
local function step_scale(most)
  local power = 10 ^ math.floor(math.log(most / MOST_TICKS, 10))
  local step
  for _, factor in ipairs { 10, 5, 2, 1 } do
    if factor * power * MOST_TICKS >= most then step = factor * power end
  end
  local count, ticks = math.ceil(most / step), {}
  for i = 0, count do table.insert(ticks, tidy(i * step)) end
  return { share = function(y) return y / (count * step) end, ticks = ticks }
end

---@param curves opcost.Curve[]
---@return opcost.Scale
local function y_scale(curves)
  local figures = {}
  for _, curve in ipairs(curves) do lists.append(figures, lists.pluck(curve.dots, "y")) end
  local least, most = extent(figures)
  if wants_logarithm(least, most) then return decade_scale(least, most) end
  return step_scale(most > 0 and most or 1)
end

---@class opcost.Drawing
---@field parts string[]
---@field x opcost.Scale
---@field y opcost.Scale
local Drawing = {}
Drawing.__index = Drawing

---@param pattern string
---@param ... any
function Drawing:add(pattern, ...) table.insert(self.parts, pattern:format(...)) end

---@param value number|string
---@return number
function Drawing:across(value) return LEFT + (RIGHT - LEFT) * self.x.share(value) end

---@param figure number
---@return number
function Drawing:down(figure) return BOTTOM - (BOTTOM - TOP) * self.y.share(figure) end

---@param words string
---@param x number
---@param y number
---@param anchor "start"|"middle"|"end"
function Drawing:label(words, x, y, anchor)
  self:add('<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>', x, y, anchor, escape(words))
end

---@param chart opcost.Chart
function Drawing:grid(chart)
  for _, value in ipairs(self.x.ticks) do
    self:add('<path class="grid" d="M%.0f %dV%d"/>', self:across(value), TOP, BOTTOM)
    self:label(tostring(value), self:across(value), BOTTOM + 14, "middle")
  end
  self:label(chart.x_name, (LEFT + RIGHT) / 2, BOTTOM + 30, "middle")
  for _, figure in ipairs(self.y.ticks) do
    self:add('<path class="grid" d="M%d %.0fH%d"/>', LEFT, self:down(figure), RIGHT)
    self:label(chart.unit(figure), LEFT - 7, self:down(figure), "end")
  end
  for _, level in ipairs(chart.levels) do
    local y = self:down(level.y)
    if y >= TOP and y <= BOTTOM then
      self:add('<path class="level" d="M%d %.0fH%d"/>', LEFT, y, RIGHT)
      self:label(level.label, LEFT + 6, y - 8, "start")
    end
  end
end

---@param curve opcost.Curve
function Drawing:curve(curve)
  local dots = lists.joined(curve.dots)
  table.sort(dots, function(a, b) return self:across(a.x) < self:across(b.x) end)
  local corners = {}
  for i, dot in ipairs(dots) do corners[i] = ("%.0f,%.0f"):format(self:across(dot.x), self:down(dot.y)) end
  self:add('<g color="%s"><polyline points="%s"/>', curve.color, table.concat(corners, " "))
  for _, dot in ipairs(#dots <= MOST_DOTS and dots or {}) do
    self:add('<circle class="%s" cx="%.0f" cy="%.0f" r="4"><title>%s</title></circle>',
      dot.hollow and "hollow" or "solid", self:across(dot.x), self:down(dot.y), escape(dot.tip))
  end
  self:add("</g>")
end

---@param chart opcost.Chart
---@return string
return function(chart)
  local drawing = setmetatable({ parts = {}, x = x_scale(chart.x_values), y = y_scale(chart.curves) }, Drawing)
  drawing:add('<svg viewBox="0 0 %d %d" role="img" aria-label="%s">', WIDTH, HEIGHT, escape(chart.title))
  drawing:grid(chart)
  for _, curve in ipairs(chart.curves) do drawing:curve(curve) end
  drawing:add("</svg>")
  return table.concat(drawing.parts, "\n")
end
