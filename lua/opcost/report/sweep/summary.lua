-- What a sweep is, and what a reader must know to trust it.
local lists = require("opcost.lists")
local range = require("opcost.report.range")
local units = require("opcost.report.units")
local words = require("opcost.report.words")

local summary = {}

local MOST_POINT_NOTES = 6

---@class opcost.Sweep
---@field model string
---@field axes opcost.Axis[]
---@field points opcost.Point[]
---@field unitless? boolean
---@field notes string[] on the first point that did not fail
---@field per? string[] the dims whose product is a point's items
---@field deadline_ns? number
---@field summed? opcost.Axis the dim of --sum, which is not among `axes`
---@field largest? { axis: opcost.Axis, most: integer } the dim of --largest, and the last size that it may have

---@param sweep opcost.Sweep
---@return string
function summary.title(sweep)
  local title = ("%s: %s"):format(sweep.model, units.plural(#sweep.points, "point"))
  if sweep.summed then
    local sizes = units.plural(#sweep.summed.values, "size")
    return ("%s, summed over %s of %s"):format(title, sizes, sweep.summed.name)
  end
  if not sweep.largest then return title end
  title = ("%s, at the largest %s that fits"):format(title, sweep.largest.axis.name)
  if not sweep.deadline_ns then return title end
  return ("%s and takes at most %s"):format(title, units.time(sweep.deadline_ns))
end

---The first point's notes, and a few of those that only later points have.
---@param sweep opcost.Sweep
---@return string[]
function summary.notes(sweep)
  local all = lists.distinct(sweep.notes)
  local most = #all + MOST_POINT_NOTES
  for _, point in ipairs(sweep.points) do
    lists.append(all, point.notes or {})
    lists.append(all, point.rewrite_notes or {})
  end
  local function more(count)
    return ("And %s; --format json has each point's."):format(units.plural(count, "more note"))
  end
  return words.at_most(lists.distinct(all), most, more)
end

---@param point opcost.Point
---@return number
local function uncalibrated_share(point)
  if not point.totals then return 0 end
  return (point.totals.uncalibrated_ns or 0) / math.max(point.totals.time_ns, 1)
end

---@param sweep opcost.Sweep
---@return string? # the note of the point whose time is least calibrated
local function uncalibrated_note(sweep)
  local note, most = nil, 0
  for _, point in ipairs(sweep.points) do
    local share = uncalibrated_share(point)
    local own = share > most and range.note(point --[[@as opcost.Summary]])
    if own then
      note = ("%s That is at the worst point, on %s."):format(own, point.device)
      most = share
    end
  end
  return note
end

---@param sweep opcost.Sweep
---@return string[] # the notes, and what a table's marks and devices mean
function summary.warnings(sweep)
  local warnings = summary.notes(sweep)
  local function add(warning) table.insert(warnings, warning) end
  for _, point in ipairs(sweep.points) do
    if point.not_calibrated then add(point.device .. " is not calibrated: its times come from a datasheet.") end
    if point.totals and point.totals.inaccurate then add("~ marks a guess; 'opcost estimate' says why.") end
  end
  warnings[#warnings + 1] = uncalibrated_note(sweep)
  return lists.distinct(warnings)
end

return summary
