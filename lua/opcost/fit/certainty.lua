-- How well the measurements determine each parameter.
local least_squares = require("opcost.least_squares")
local lists = require("opcost.lists")
local loss = require("opcost.fit.loss")

local certainty = {}

---@alias opcost.fit.Status
---| "fitted"
---| "at_bound" # the data would take it past its min or max
---| "undetermined" # it barely moves a time, or others can stand in for it
---| "unused" # no measured time depends on it

-- The standard error, along its axis, above which a parameter counts as undetermined: about 35% of its value.
local MAX_STANDARD_ERROR = 0.3
local AT_BOUND = 1e-9 -- a distance along the axis that is only rounding
local UNMOVED = 0.01 -- a position this near the start is a change of about 1%
local SIGMAS_PER_MEDIAN = 1.48 -- a normal distribution's standard deviation over its median absolute value

---@param log_ratios number[]
---@return number the scatter of the measurements about the fit
local function noise_of(log_ratios)
  local sizes = lists.map(log_ratios, math.abs)
  table.sort(sizes)
  local median = sizes[(#sizes + 1) // 2]
  return math.max(SIGMAS_PER_MEDIAN * median, loss.SMOOTH_BELOW)
end

---@param slopes opcost.fit.Slopes[]
---@param axis_count integer
---@return integer[] for each axis, how many samples have a slope along it
local function dependent_samples(slopes, axis_count)
  local counts = lists.filled(axis_count, 0)
  for _, row in ipairs(slopes) do
    for at = 1, #row, 2 do
      local j = row[at]
      counts[j] = counts[j] + 1
    end
  end
  return counts
end

---@param slopes opcost.fit.Slopes[]
---@param axis_count integer
---@param noise number
---@return number[] along each axis
local function standard_errors(slopes, axis_count, noise)
  local rows = lists.joined(slopes)
  -- With these rows, a parameter with no data has a standard error of 1.
  for j = 1, axis_count do rows[#rows + 1] = { j, noise } end
  local variances = least_squares.variances(rows, axis_count)
  return lists.map(variances, function(variance) return noise * math.sqrt(variance) end)
end

---@param axis opcost.fit.Axis
---@param position number
---@param samples integer
---@param standard_error number
---@return opcost.fit.Status
local function status_of(axis, position, samples, standard_error)
  if samples == 0 and math.abs(position) < UNMOVED then return "unused" end
  local room = math.min(position - axis.lower, axis.upper - position)
  if room < AT_BOUND and position ~= 0 then return "at_bound" end
  if standard_error > MAX_STANDARD_ERROR then return "undetermined" end
  return "fitted"
end

---@param axes opcost.fit.Axis[]
---@param state opcost.fit.Descent
---@param slopes opcost.fit.Slopes[]
---@return { status: opcost.fit.Status, samples: integer }[] with how many samples depend on each
function certainty.judge(axes, state, slopes)
  local samples = dependent_samples(slopes, #axes)
  local errors = standard_errors(slopes, #axes, noise_of(state.log_ratios))
  local verdicts = {}
  for j, axis in ipairs(axes) do
    verdicts[j] = { samples = samples[j], status = status_of(axis, state.positions[j], samples[j], errors[j]) }
  end
  return verdicts
end

return certainty
