-- Figures in human units, to three digits. Prefixes are decimal, as in a device's `gb_per_sec`.
local units = {}

local NS_PER_SECOND = 1e9

---@param figure number below 1,000
---@return string
local function three_digits(figure)
  if math.type(figure) == "integer" then return tostring(figure) end
  local size = math.abs(figure)
  if size >= 99.95 then return ("%.0f"):format(figure) end
  if size >= 9.995 then return ("%.1f"):format(figure) end
  return ("%.2f"):format(figure)
end

---@param suffixes string[] for 1, 1000, 1000^2 and so on
---@return fun(figure: number): string
local function scaled(suffixes)
  return function(figure)
    local step = 1
    while math.abs(figure) >= 999.5 and step < #suffixes do
      figure = figure / 1000
      step = step + 1
    end
    return three_digits(figure) .. suffixes[step]
  end
end

units.time = scaled { " ns", " µs", " ms", " s" }
units.bytes = scaled { " B", " kB", " MB", " GB", " TB", " PB", " EB" }
units.count = scaled { "", " k", " M", " G", " T", " P", " E" }
---Both take a figure for one nanosecond.
units.ops_rate = scaled { " GFLOP/s", " TFLOP/s", " PFLOP/s" }
units.bytes_rate = scaled { " GB/s", " TB/s", " PB/s" }

---@param figure number
---@return string
function units.six_digits(figure) return ("%.6g"):format(figure) end

---Every digit, in groups of three.
---@param figure number
---@return string
function units.exact(figure)
  local whole = math.tointeger(figure)
  if not whole then return units.six_digits(figure) end
  local grouped = tostring(whole):reverse():gsub("%d%d%d", "%0,"):reverse()
  return (grouped:gsub("^(%-?),", "%1"))
end

---@param share number 1 is the whole
---@return string
function units.percent(share) return ("%.1f%%"):format(100 * share) end

---@param part number
---@param whole number
---@return string
function units.share(part, whole)
  if whole == 0 then return "-" end
  return units.percent(part / whole)
end

---@param count integer
---@param noun string one whose plural takes an s
---@return string
function units.plural(count, noun)
  return ("%s %s%s"):format(units.exact(count), noun, count == 1 and "" or "s")
end

---@param figure string
---@param inaccurate any
---@return string
function units.marked(figure, inaccurate)
  return inaccurate and "~" .. figure or figure
end

---@param count number
---@param time_ns number
---@return number
function units.per_second(count, time_ns) return count * NS_PER_SECOND / math.max(time_ns, 1) end

---How the fields of a report's totals are headed and printed.
---@type table<string, { label: string, unit: fun(figure: number): string }>
units.FIELDS = {
  time_ns = { label = "Time", unit = units.time },
  cost = { label = "Cost", unit = units.exact },
  ops = { label = "FLOPs", unit = units.count },
  macs = { label = "MACs", unit = units.count },
  read_bytes = { label = "Read", unit = units.bytes },
  written_bytes = { label = "Written", unit = units.bytes },
  peak_bytes = { label = "Peak memory", unit = units.bytes },
  params = { label = "Parameters", unit = units.count },
}

return units
