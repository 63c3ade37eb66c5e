-- Where the model of a sweep stops fitting in memory, and where it stops meeting the deadline, in sentences.
local lines = require("opcost.report.sweep.lines")
local lists = require("opcost.lists")
local units = require("opcost.report.units")
local words = require("opcost.report.words")

local MOST_SENTENCES = 12

---@class opcost.Limit
---@field field "fits"|"on_time" of a point
---@field met string
---@field missed string
---@field all_met string
---@field column string
---@field excess fun(point: opcost.Point, sweep: opcost.Sweep): string

---@type opcost.Limit[]
local LIMITS = {
  {
    field = "fits", met = "fits", missed = "does not fit", column = "Fits",
    all_met = "Every point fits in its device's memory.",
    excess = function(point)
      local peak = units.marked(units.bytes(point.totals.peak_bytes), point.totals.inaccurate)
      return ("needs %s of %s"):format(peak, units.bytes(point.memory_bytes))
    end,
  },
  {
    field = "on_time", met = "is on time", missed = "is late", column = "On time",
    all_met = "Every point meets the deadline.",
    excess = function(point, sweep)
      local time = units.marked(units.time(point.totals.time_ns), point.totals.inaccurate)
      return ("takes %s of %s"):format(time, units.time(sweep.deadline_ns))
    end,
  },
}

---@param sweep opcost.Sweep
---@param limit opcost.Limit
---@param line opcost.Line
---@param along? opcost.Axis
---@return string? nil if no point is past the limit
local function sentence_of(sweep, limit, line, along)
  local function size(point) return along and lines.value_of(point, along) or 0 end
  local over -- the smallest point that is past the limit
  for _, point in ipairs(line.points) do
    local is_smaller = not over or size(point) < size(over)
    if point[limit.field] == false and is_smaller then over = point end
  end
  if not over then return nil end
  local under -- the largest point before it that is not
  for _, point in ipairs(line.points) do
    local is_larger = not under or size(point) > size(under)
    if point[limit.field] and size(point) < size(over) and is_larger then under = point end
  end
  local excess = limit.excess(over, sweep)
  if not along then return ("%s: %s; it %s."):format(line.name, limit.missed, excess) end
  local verdict = under and ("%s up to %s=%d"):format(limit.met, along.name, size(under)) or limit.missed
  return ("%s: %s; %s=%d %s."):format(line.name, verdict, along.name, size(over), excess)
end

---@param sweep opcost.Sweep
---@param limit opcost.Limit
---@return string[]
local function sentences_of(sweep, limit)
  local is_always_met = not lists.find(sweep.points, function(point) return not point[limit.field] end)
  if is_always_met and not sweep.largest then return { limit.all_met } end
  local along = sweep.largest and sweep.largest.axis or lines.longest(sweep.axes, "dims")
  local sentences = {}
  for _, line in ipairs(lines.of(sweep, along)) do
    sentences[#sentences + 1] = sentence_of(sweep, limit, line, along)
  end
  local function more(count) return ("And %s more; see the %s column."):format(units.exact(count), limit.column) end
  return words.at_most(sentences, MOST_SENTENCES, more)
end

---@param sweep opcost.Sweep
---@return string?
local function search_end(sweep)
  if not sweep.largest then return nil end
  local name, most = sweep.largest.axis.name, sweep.largest.most
  for _, point in ipairs(sweep.points) do
    local is_within = point.totals and point.fits ~= false and point.on_time ~= false
    if is_within and point.dims[name] == most then return ("No %s above %d was tried."):format(name, most) end
  end
  return nil
end

---@param sweep opcost.Sweep
---@return string[] sentences
return function(sweep)
  local all = {}
  for _, limit in ipairs(LIMITS) do lists.append(all, sentences_of(sweep, limit)) end
  all[#all + 1] = search_end(sweep)
  return all
end
