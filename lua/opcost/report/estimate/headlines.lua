-- The headline figures of a report, in words. The table and the HTML page both open with them.
local Figures = require("opcost.report.nodes.figures")
local range = require("opcost.report.range")
local units = require("opcost.report.units")
local wording = require("opcost.report.words")

local BOUNDS_BESIDE_A_RANGE = 2 -- more would not fit on a line

---@class opcost.Headline
---@field label string
---@field figure string
---@field detail string

---@param spent integer the sum of the nodes' times
---@param groups opcost.Group[] of every node, with their bounds
---@param most integer bounds to name
---@return string
local function bound_words(spent, groups, most)
  local parts = Figures.bounds_of(groups)
  if #parts == 0 or spent <= 0 then return "" end
  local shares = {}
  for _, part in ipairs(parts) do
    local percent = math.floor(100 * (part.spent / spent) + 0.5)
    if percent > 0 and #shares < most then table.insert(shares, ("%s %d%%"):format(part.bound, percent)) end
  end
  local largest = parts[1]
  local verdict = largest.bound == "measured" and "measured" or largest.bound .. "-bound"
  if #shares == 1 then return verdict end
  local is_most = largest.spent > spent // 2
  verdict = is_most and "mostly " .. verdict or "no one bound"
  return ("%s: %s"):format(verdict, table.concat(shares, ", "))
end

---@param figures opcost.Figures
---@param groups opcost.Group[] of every node, with their bounds
---@return string
local function time_words(figures, groups)
  local span = range.of_total(figures.summary)
  if not span then return bound_words(figures.spent, groups, math.maxinteger) end
  return ("(%s); %s"):format(span, bound_words(figures.spent, groups, BOUNDS_BESIDE_A_RANGE))
end

---@param totals opcost.Totals
---@param device opcost.Device
---@return string
local function memory_words(totals, device)
  local words = ("%s of it activations"):format(units.bytes(totals.peak_activation_bytes))
  if not device.memory_bytes then return words end
  return ("%s; %s"):format(words, wording.fit_in_memory(totals.peak_bytes, device.memory_bytes))
end

---@param figure number
---@param time_ns integer
---@param unit fun(rate: number): string
---@return string
local function rate_words(figure, time_ns, unit)
  if time_ns <= 0 or figure <= 0 then return "" end
  return "; " .. unit(figure / time_ns)
end

---@param totals opcost.Totals
---@return string
local function flops_words(totals)
  local other_flops = totals.ops - 2 * totals.macs
  local words = ("2 × %s MACs + %s other"):format(units.count(totals.macs), units.count(other_flops))
  return words .. rate_words(totals.ops, totals.time_ns, units.ops_rate)
end

---@param totals opcost.Totals
---@return string figure
---@return string detail
local function traffic_words(totals)
  local bytes = totals.read_bytes + 0.0 + totals.written_bytes -- as a float, which cannot overflow
  local words = ("%s read, %s written"):format(units.bytes(totals.read_bytes), units.bytes(totals.written_bytes))
  return units.bytes(math.tointeger(bytes) or bytes), words .. rate_words(bytes, totals.time_ns, units.bytes_rate)
end

---@param totals opcost.Totals
---@return string
local function phase_words(totals)
  local parts = {}
  for i, phase in ipairs { "forward", "backward", "update" } do
    parts[i] = ("%s %s"):format(phase, units.time(totals[phase .. "_ns"]))
  end
  return "model FLOPs utilisation; " .. table.concat(parts, ", ")
end

---@param totals opcost.Totals
---@return string
local function saved_words(totals)
  local weights, gradients = units.bytes(totals.param_bytes), units.bytes(totals.gradient_bytes)
  local state = units.bytes(totals.optimizer_bytes)
  return ("of activations; weights %s, gradients %s, optimiser %s"):format(weights, gradients, state)
end

---@param figures opcost.Figures
---@param groups opcost.Group[] of every node, with their bounds
---@param view opcost.View
---@return opcost.Headline[]
return function(figures, groups, view)
  local totals = figures.totals
  local lines = {}
  local function add(label, figure, detail)
    table.insert(lines, { label = label, figure = units.marked(figure, totals.inaccurate), detail = detail })
  end
  if figures.summary.unitless then
    add("Cost", units.exact(totals.cost), "unitless")
    return lines
  end
  add("Time", units.time(totals.time_ns), time_words(figures, groups))
  add("FLOPs", units.count(totals.ops), flops_words(totals))
  add("Traffic", traffic_words(totals))
  if view.model:info().records then return lines end
  add("Peak memory", units.bytes(totals.peak_bytes), memory_words(totals, view.engine:device()))
  if totals.backward_ns > 0 then
    add("Saved", units.bytes(totals.saved_bytes), saved_words(totals))
    add("MFU", units.percent(totals.mfu), phase_words(totals))
  end
  if totals.params == 0 then return lines end
  local count, bytes = units.count(totals.params), units.bytes(totals.param_bytes)
  table.insert(lines, { label = "Parameters", figure = count, detail = bytes })
  return lines
end
