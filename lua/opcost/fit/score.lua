-- Statistics of relative error, |predicted / measured - 1|.
local lists = require("opcost.lists")
local numbers = require("opcost.fit.numbers")

local score = {}

---@class opcost.fit.Errors
---@field count integer
---@field mean number
---@field median number
---@field p90 number
---@field worst number
---@field bias number the median of the signed error; above 0 where the rules say too much

score.KINDS = { "op", "model" }

---@param sample opcost.fit.Sample
---@param time_ns number
---@return number signed
function score.error(sample, time_ns)
  return time_ns / sample.measured_ns - 1
end

---@param sample opcost.fit.Sample
---@param time_ns number
---@return number # log(predicted / measured)
function score.log_ratio(sample, time_ns)
  return math.log(math.max(time_ns, 1) / sample.measured_ns)
end

---@param signed number[]
---@return opcost.fit.Errors
local function summarise(signed)
  local sizes = {}
  local sum = 0
  for i, err in ipairs(signed) do
    sizes[i] = math.abs(err)
    sum = sum + sizes[i]
  end
  table.sort(sizes)
  table.sort(signed)
  return {
    count = #sizes,
    mean = sum / #sizes,
    median = numbers.quantile(sizes, 0.5),
    p90 = numbers.quantile(sizes, 0.9),
    worst = sizes[#sizes],
    bias = numbers.quantile(signed, 0.5),
  }
end

---@param a opcost.fit.Errors|{ name: string }
---@param b opcost.fit.Errors|{ name: string }
---@return boolean
local function adds_more_error(a, b)
  local total_a = a.mean * a.count
  local total_b = b.mean * b.count
  if total_a ~= total_b then return total_a > total_b end
  return a.name < b.name
end

---@param samples opcost.fit.Sample[]
---@param times number[] predicted
---@param kind string
---@return opcost.fit.Errors? all nil if there is no sample of the kind
---@return (opcost.fit.Errors|{ name: string })[] groups by op type or model, those that add most error first
function score.of(samples, times, kind)
  local all = {}
  local by_group = {}
  for i, sample in ipairs(samples) do
    if sample.kind == kind then
      local err = score.error(sample, times[i])
      by_group[sample.group] = by_group[sample.group] or {}
      table.insert(by_group[sample.group], err)
      table.insert(all, err)
    end
  end
  local groups = {}
  for name, errors in pairs(by_group) do
    local group = summarise(errors) --[[@as table]]
    group.name = name
    groups[#groups + 1] = group
  end
  table.sort(groups, adds_more_error)
  if #all == 0 then return nil, groups end
  return summarise(all), groups
end

---Too high and too low by one factor are equally bad here, or overestimates would fill the list.
---@param samples opcost.fit.Sample[]
---@param times number[] predicted
---@param kind string
---@param count integer
---@return integer[] indices of the samples that are furthest off
function score.worst(samples, times, kind, count)
  local indices, factors = {}, {}
  for i, sample in ipairs(samples) do
    if sample.kind == kind then
      indices[#indices + 1] = i
      factors[i] = math.abs(math.log(times[i] / sample.measured_ns)) -- infinite for a time of 0
    end
  end
  table.sort(indices, function(a, b)
    if factors[a] ~= factors[b] then return factors[a] > factors[b] end
    return a < b
  end)
  return lists.first(indices, count)
end

return score
