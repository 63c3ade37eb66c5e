-- A time's range and its uncalibrated part, in words.
local units = require("opcost.report.units")

local range = {}

local MOST_REASONS = 3
local LEAST_SHARE = 0.01 -- of the time; a smaller part hardly widens the range
-- What the user can do, by cause.
local ADVICE = {
  family = "Measure such ops and fit again.",
  no_errors = "Fit it again, with folds.",
}

---Rules that were never fitted, such as `roofline`, make no claim to predict a time, so tables give them no range.
---@param summary opcost.Summary
---@return boolean
function range.is_shown(summary)
  for _, part in ipairs(summary.uncalibrated or {}) do
    if part.cause == "no_fit" then return false end
  end
  return true
end

---@param figures { time_low_ns: integer?, time_high_ns: integer? }
---@return string? # such as "1.38 to 1.63"; nil if there is no range
function range.words(figures)
  if figures.time_low_ns == figures.time_high_ns then return nil end
  local low, high = units.time(figures.time_low_ns), units.time(figures.time_high_ns)
  local low_digits, low_unit = low:match("^(%S+) (.*)$")
  if low_unit == high:match(" (.*)$") then return ("%s to %s"):format(low_digits, high:match("^%S+")) end
  return ("%s to %s"):format(low, high)
end

---@param summary opcost.Summary
---@return string? # the range of its total
function range.of_total(summary)
  if range.is_shown(summary) then return range.words(summary.totals) end
  return nil
end

---@param parts table[] a report's `uncalibrated`
---@return table[] # with those of one reason as one, the largest first
local function by_reason(parts)
  local merged, of_reason = {}, {}
  for _, part in ipairs(parts) do
    if not of_reason[part.reason] then
      of_reason[part.reason] = { cause = part.cause, reason = part.reason, time_ns = 0, place = #merged }
      table.insert(merged, of_reason[part.reason])
    end
    of_reason[part.reason].time_ns = of_reason[part.reason].time_ns + part.time_ns
  end
  table.sort(merged, function(a, b)
    if a.time_ns ~= b.time_ns then return a.time_ns > b.time_ns end
    return a.place < b.place
  end)
  return merged
end

---A datasheet has a note of its own, and a rule's assumption is told however little time it takes.
---@param summary opcost.Summary
---@param all table[] the parts of its time that are uncalibrated
---@return table[] # those that are worth a note
local function notable_parts(summary, all)
  local totals = summary.totals
  local is_much = (totals.uncalibrated_ns or 0) >= LEAST_SHARE * totals.time_ns
  local parts = {}
  for _, part in ipairs(all) do
    local is_told = part.cause == "no_fit" or (part.cause == "datasheet" and summary.not_calibrated)
    local has_room = is_much and #parts < MOST_REASONS
    if part.cause == "assumed" or (has_room and not is_told) then parts[#parts + 1] = part end
  end
  return parts
end

---@param summary opcost.Summary
---@return string?
function range.note(summary)
  local all = by_reason(summary.uncalibrated or {})
  local parts = notable_parts(summary, all)
  if #parts == 0 then return nil end
  local time_ns = summary.totals.time_ns
  local words = {}
  for i, part in ipairs(parts) do
    words[i] = part.reason
    if #all > 1 then words[i] = ("%s (%s)"):format(part.reason, units.share(part.time_ns, time_ns)) end
  end
  local share = units.share(summary.totals.uncalibrated_ns, time_ns)
  local note = ("Uncalibrated: %s of the time. Why: %s."):format(share, table.concat(words, "; "))
  return table.concat({ note, ADVICE[parts[1].cause] }, " ")
end

return range
