-- A trust-region search for the best positions, on one share of the measurements. The rules are slow to run, so
-- cminpack works on a linear model of the log times, and the rules only accept or reject the steps that it proposes.
local least_squares = require("opcost.least_squares")
local lists = require("opcost.lists")
local loss = require("opcost.fit.loss")
local numbers = require("opcost.fit.numbers")

local descent = {}

---@class opcost.fit.Descent
---@field weights number[] of each sample; 0 for one that is held out
---@field prior opcost.fit.Prior
---@field positions number[]
---@field radius number[] how far the linear model is trusted along each axis
---@field last_step number[]
---@field log_ratios number[]
---@field loss number

-- Radii are distances along an axis, on which 1 is a factor of e.
local FIRST_RADIUS = 0.7
local MAX_RADIUS = 1.5
local MIN_RADIUS = 0.004
local SHRINK = 0.6 -- the radius, after a step that turned back
local GROW = 1.6 -- the radius, after a step to its edge
local EDGE = 0.99 -- the share of the radius from which a step counts as reaching the edge
local PROPOSALS = 3 -- for each set of slopes
local NEGLIGIBLE = 0.002 -- the share of the loss that a step must promise, for the rules to be run on it

---@param row opcost.fit.Slopes
---@param step number[]
---@return number # the change of that row's log time
function descent.moved_by(row, step)
  local sum = 0
  for at = 1, #row, 2 do sum = sum + row[at + 1] * step[row[at]] end
  return sum
end

---@param state opcost.fit.Descent
---@param positions number[]
---@param log_ratios number[]
---@return number
local function total_loss(state, positions, log_ratios)
  local total = 0
  for i, weight in ipairs(state.weights) do
    total = total + weight * loss.residual(log_ratios[i]) ^ 2
  end
  for j, position in ipairs(positions) do
    total = total + state.prior.pull * (position - state.prior.centre[j]) ^ 2
  end
  return total
end

---It needs a prior before it can advance.
---@param weights number[]
---@param positions number[]
---@param log_ratios number[] at those positions
---@param radius? number
---@return opcost.fit.Descent
function descent.new(weights, positions, log_ratios, radius)
  return {
    weights = weights,
    positions = positions,
    log_ratios = log_ratios,
    radius = lists.filled(#positions, radius or FIRST_RADIUS),
    last_step = lists.filled(#positions, 0),
  }
end

---@param state opcost.fit.Descent
---@param pull number
function descent.set_pull(state, pull)
  state.prior.pull = pull
  state.loss = total_loss(state, state.positions, state.log_ratios)
end

---The linear model has a row for each sample in use, then one for each parameter's pull.
---@param state opcost.fit.Descent
---@param slopes opcost.fit.Slopes[]
---@return number[][] rows
---@return function residuals of the rows, and their derivatives, given how far each row has moved
local function linear_model(state, slopes)
  local rows, offsets, scales = {}, {}, {}
  for i, weight in ipairs(state.weights) do
    if weight > 0 and #slopes[i] > 0 then
      local row = #rows + 1
      rows[row] = slopes[i]
      offsets[row] = state.log_ratios[i]
      scales[row] = math.sqrt(weight)
    end
  end
  local samples = #rows
  for j in ipairs(state.positions) do
    rows[samples + j] = { j, 1 }
  end

  local pull = math.sqrt(state.prior.pull)
  local centre = state.prior.centre
  local residual_of = loss.residual
  local residuals, derivatives = {}, {}
  local function evaluate(moves)
    for row = 1, samples do
      local residual, derivative = residual_of(offsets[row] + moves[row])
      residuals[row] = scales[row] * residual
      derivatives[row] = scales[row] * derivative
    end
    for j, position in ipairs(state.positions) do
      local row = samples + j
      residuals[row] = pull * (position + moves[row] - centre[j])
      derivatives[row] = pull
    end
    return residuals, derivatives
  end
  return rows, evaluate
end

---@param state opcost.fit.Descent
---@param axes opcost.fit.Axis[]
---@param slopes opcost.fit.Slopes[]
---@return number[] step
function descent.propose(state, axes, slopes)
  local lower, upper = {}, {}
  for j, axis in ipairs(axes) do
    lower[j] = math.max(axis.lower - state.positions[j], -state.radius[j])
    upper[j] = math.min(axis.upper - state.positions[j], state.radius[j])
  end
  local rows, residuals = linear_model(state, slopes)
  return least_squares.solve(rows, lower, upper, residuals)
end

---A parameter that turns back has overshot, and one that goes as far as it may could go further.
---@param radius number
---@param move number
---@param last_move number
---@param accepted boolean
---@return number
local function next_radius(radius, move, last_move, accepted)
  local distance = math.abs(move)
  if not accepted then
    -- Half of the step that failed, and at least an eighth of the radius.
    local tried = math.max(distance, radius / 4)
    return math.min(radius, tried) / 2
  end
  if move * last_move < 0 then return radius * SHRINK end
  if distance > EDGE * radius then return radius * GROW end
  return radius
end

---@param state opcost.fit.Descent
---@param step number[]
---@param accepted boolean
local function adjust_radii(state, step, accepted)
  for j, move in ipairs(step) do
    local radius = next_radius(state.radius[j], move, state.last_step[j], accepted)
    state.radius[j] = numbers.clamp(radius, MIN_RADIUS, MAX_RADIUS)
  end
end

---@param state opcost.fit.Descent
---@param slopes opcost.fit.Slopes[]
---@param step number[]
---@param positions number[] after it
---@return boolean
local function is_worth_trying(state, slopes, step, positions)
  local expected = {}
  for i, row in ipairs(slopes) do expected[i] = state.log_ratios[i] + descent.moved_by(row, step) end
  return total_loss(state, positions, expected) < state.loss * (1 - NEGLIGIBLE)
end

---Takes the steps that these slopes suggest and that lower the loss.
---@param state opcost.fit.Descent
---@param problem opcost.fit.Problem
---@param slopes opcost.fit.Slopes[]
function descent.advance(state, problem, slopes)
  for _ = 1, PROPOSALS do
    local step = descent.propose(state, problem.axes, slopes)
    local positions = {}
    for j, move in ipairs(step) do
      positions[j] = state.positions[j] + move
    end
    if not is_worth_trying(state, slopes, step, positions) then return end
    local log_ratios = problem:log_ratios(positions)
    local new_loss = total_loss(state, positions, log_ratios)
    local accepted = new_loss < state.loss
    adjust_radii(state, step, accepted)
    if accepted then
      state.positions = positions
      state.log_ratios = log_ratios
      state.loss = new_loss
      state.last_step = step
    end
  end
end

local CHANGING_LISTS = { "positions", "radius", "last_step", "log_ratios" }

---What `advance` changes, as bytes that a worker process can return.
---@param state opcost.fit.Descent
---@return string
function descent.pack(state)
  local all = { state.loss }
  for _, field in ipairs(CHANGING_LISTS) do lists.append(all, state[field]) end
  return numbers.pack(all)
end

---@param state opcost.fit.Descent
---@param packed string
function descent.unpack(state, packed)
  local all = numbers.unpack(packed)
  state.loss = all[1]
  local taken = 1
  for _, field in ipairs(CHANGING_LISTS) do
    local count = #state[field]
    state[field] = table.move(all, taken + 1, taken + count, 1, {})
    taken = taken + count
  end
end

return descent
