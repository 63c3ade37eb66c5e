-- The totals of runs that follow one another: time and work add up, and memory is the most that any run needs.
local sums = {}

local WORK_FIELDS = { cost = true, ops = true, macs = true, read_bytes = true, written_bytes = true }
local RATIO_FIELDS = { mfu = true } -- their mean over the time

---@param field string
---@return boolean
local function adds_up(field) return WORK_FIELDS[field] or field:find("_ns$") ~= nil end

---@class opcost.Runs
---@field totals opcost.Totals of one run
---@field count integer how many runs it stands for

---@param runs opcost.Runs[]
---@param field string
---@return number # whole, unless it is past the largest integer
local function sum_of(runs, field)
  local exact, real = 0, 0.0
  for _, run in ipairs(runs) do
    local value = run.totals[field] or 0
    exact = exact + value * run.count
    real = real + (value + 0.0) * run.count
  end
  if real >= math.maxinteger then return real end
  return exact
end

---@param runs opcost.Runs[]
---@param field string
---@return number
local function mean_over_time(runs, field)
  local weighted, time_ns = 0.0, 0.0
  for _, run in ipairs(runs) do
    local spent = (run.totals.time_ns + 0.0) * run.count
    weighted = weighted + (run.totals[field] or 0) * spent
    time_ns = time_ns + spent
  end
  return weighted / math.max(time_ns, 1)
end

---@param runs (opcost.Runs|opcost.Step)[]
---@return opcost.Totals
function sums.of(runs)
  local totals = {}
  for _, run in ipairs(runs) do
    for field, value in pairs(run.totals) do
      if type(value) == "number" then
        totals[field] = math.max(totals[field] or 0, value)
      else
        totals[field] = totals[field] or value
      end
    end
  end
  for field in pairs(totals) do
    if adds_up(field) then totals[field] = sum_of(runs, field) end
    if RATIO_FIELDS[field] then totals[field] = mean_over_time(runs, field) end
  end
  return totals
end

return sums
