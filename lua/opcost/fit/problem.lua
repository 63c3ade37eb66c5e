-- The rules and the measurements as a function of the parameters' positions, and its slopes.
local axis = require("opcost.fit.axis")
local score = require("opcost.fit.score")
local system = require("opcost.system")

---One sample's row of the Jacobian, without its zeros: an axis, the slope of its log time along that, and so on.
---@alias opcost.fit.Slopes number[]

---@class opcost.fit.Problem
---@field engine opcost.Engine
---@field data opcost.fit.Dataset
---@field axes opcost.fit.Axis[]
---@field applied number[] the values that the engine has now
local Problem = {}
Problem.__index = Problem

-- Times are whole nanoseconds and rules have corners, so a slope is taken over a step as large as 2%.
local STEP = 0.02
local SLOPE_FORMAT = "I4I4d" -- a sample, an axis and the slope, as a worker process returns them
-- A worker takes this many models through every parameter: few enough to stay in the processor's cache.
local BATCH = 8

---@param engine opcost.Engine
---@param data opcost.fit.Dataset
---@param params table[] those of `engine:params()` to fit
---@return opcost.fit.Problem
function Problem.new(engine, data, params)
  local problem = { engine = engine, data = data, axes = {}, applied = {} }
  for j, param in ipairs(params) do
    problem.axes[j] = axis.new(param)
    problem.applied[j] = param.value
  end
  return setmetatable(problem, Problem)
end

---Sets only what differs, so that the engine runs only the rules that read it.
---@param j integer
---@param value number
function Problem:set(j, value)
  if value == self.applied[j] then return end
  self.engine:set_param(self.axes[j].param.name, value)
  self.applied[j] = value
end

---@param positions number[]
function Problem:go_to(positions)
  for j, position in ipairs(positions) do self:set(j, self.axes[j].value(position)) end
end

---@param positions number[]
---@return number[] log(predicted / measured) of each sample
function Problem:log_ratios(positions)
  self:go_to(positions)
  local samples = self.data.samples
  local ratios = {}
  for i, time_ns in ipairs(self.data:predict()) do
    ratios[i] = score.log_ratio(samples[i], time_ns)
  end
  return ratios
end

---@param positions number[]
---@param j integer
---@param direction 1|-1 unless a bound is in the way
---@return number
function Problem:step(positions, j, direction)
  local up = math.min(self.axes[j].upper - positions[j], STEP)
  local down = math.max(self.axes[j].lower - positions[j], -STEP)
  if up == -down then return direction * up end
  if up > -down then return up end
  return down
end

---Adds the slope of each of a source's times that a step has changed.
---@param packed string[]
---@param first integer the index of the source's first sample
---@param before number[]
---@param after number[]
---@param j integer the axis
---@param step number
local function pack_slopes(packed, first, before, after, j, step)
  for i = 1, #after do
    if after[i] ~= before[i] and after[i] > 0 and before[i] > 0 then
      local slope = math.log(after[i] / before[i]) / step
      packed[#packed + 1] = SLOPE_FORMAT:pack(first + i - 1, j, slope)
    end
  end
end

---Each parameter stays where its step took it, since going back would run its rules twice. The steps go up and down by
---turns, so the times hardly drift.
---@param sources opcost.fit.Source[]
---@param positions number[]
---@param round integer
---@return string packed the slopes that are not 0
function Problem:slopes_of(sources, positions, round)
  self:go_to(positions)
  local times = {}
  for s, source in ipairs(sources) do times[s] = self.data:times_of(source) end
  local packed = {}
  for j, position in ipairs(positions) do
    local direction = (j + round) % 2 == 0 and 1 or -1
    local step = self:step(positions, j, direction)
    self:set(j, self.axes[j].value(position + step))
    for s, source in ipairs(sources) do
      local after = self.data:times_of(source)
      pack_slopes(packed, source.first, times[s], after, j, step)
      times[s] = after
    end
  end
  return table.concat(packed)
end

---@param source opcost.fit.Source
---@return string
local function switch_words(source)
  local words = {}
  for name, value in pairs(source.switches or {}) do words[#words + 1] = name .. "=" .. value end
  table.sort(words)
  return table.concat(words, " ")
end

---A batch has one setting of the switches, since each change of them runs rules again.
---@param sources opcost.fit.Source[]
---@return opcost.fit.Source[][]
local function batches_of(sources)
  local batches, open = {}, {}
  for _, source in ipairs(sources) do
    local key = switch_words(source)
    if not open[key] or #open[key] == BATCH then
      open[key] = {}
      batches[#batches + 1] = open[key]
    end
    table.insert(open[key], source)
  end
  return batches
end

---Slopes depend on the ops and the rules alone, never on a measured time.
---@param positions number[]
---@param round integer each round steps to the other side of a parameter, so that a corner cannot hide a slope
---@return opcost.fit.Slopes[] for each sample
function Problem:slopes(positions, round)
  local batches = batches_of(self.data.sources)
  -- The rules have just run within their limits at these positions, and counting instructions is slow.
  local limits = self.engine:limits()
  self.engine:set_limits { instructions = 0 }
  local results = system.parallel(#batches, function(i) return self:slopes_of(batches[i], positions, round) end)
  self.engine:set_limits(limits)
  local rows = {}
  for i in ipairs(self.data.samples) do rows[i] = {} end
  for _, packed in ipairs(results) do
    for at = 1, #packed, SLOPE_FORMAT:packsize() do
      local i, j, slope = SLOPE_FORMAT:unpack(packed, at)
      table.insert(rows[i], j)
      table.insert(rows[i], slope)
    end
  end
  return rows
end

return Problem
