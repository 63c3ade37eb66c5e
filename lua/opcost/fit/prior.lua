-- The regularisation of a fit: which values the parameters are pulled to, and how hard. With six model runs and a
-- hundred parameters, a weak pull would let the fit explain every run's noise.
local descent = require("opcost.fit.descent")
local folds = require("opcost.fit.folds")
local lists = require("opcost.lists")
local loss = require("opcost.fit.loss")
local numbers = require("opcost.fit.numbers")
local system = require("opcost.system")

local prior = {}

local moved_by = descent.moved_by

---@class opcost.fit.Prior
---@field pull number the loss of moving a parameter by a factor of e
---@field centre number[] the positions that they are pulled to

-- The weakest is as much as a 10% error in one measurement.
local PULLS = { 0.1, 1, 10 }
local FEW_SAMPLES = 50 -- with a hundred model runs, the weakest pull had the least held-out error
local FOLDS = 5
local LEAST_SUBJECTS = 3 -- with fewer, single measurements are held out
local STANDARD_ERRORS = 1 -- by which a weaker pull must be better
local CENTRING_ROUNDS = 3 -- after which the centre stays, so that the fit can settle
local REACH = 4 -- how far along an axis the linear model may go

---The direction in which every parameter makes the times longer by the same factor.
---@param slopes opcost.fit.Slopes[]
---@param weights number[]
---@param axis_count integer
---@return number[] # 1, -1 or 0 for each axis
local function slower_direction(slopes, weights, axis_count)
  local sums = lists.filled(axis_count, 0)
  for i, row in ipairs(slopes) do
    for at = 1, #row, 2 do sums[row[at]] = sums[row[at]] + weights[i] * row[at + 1] end
  end
  for j, sum in ipairs(sums) do
    if sum ~= 0 then sums[j] = sum / math.abs(sum) end
  end
  return sums
end

---The log ratios as a linear function of the positions, near some of them.
---@class opcost.fit.Linear
---@field axes opcost.fit.Axis[]
---@field samples opcost.fit.Sample[]
---@field positions number[]
---@field slopes opcost.fit.Slopes[]
---@field log_ratios number[]

---The positions at which one common factor has taken away the median error.
---@param linear opcost.fit.Linear
---@param weights number[]
---@return number[]
local function common_factor(linear, weights)
  local direction = slower_direction(linear.slopes, weights, #linear.axes)
  local distances, total_weight = {}, 0 -- along that direction, to where each sample has no error
  for i, row in ipairs(linear.slopes) do
    local slope = moved_by(row, direction)
    if slope > 0 and weights[i] > 0 then
      local distance = (moved_by(row, linear.positions) - linear.log_ratios[i]) / slope
      table.insert(distances, { value = distance, weight = weights[i] })
      total_weight = total_weight + weights[i]
    end
  end
  local median = numbers.weighted_quantile(distances, total_weight / 2) or 0
  local distance = numbers.clamp(median, -REACH, REACH)
  local centre = {}
  for j, axis in ipairs(linear.axes) do centre[j] = numbers.clamp(direction[j] * distance, axis.lower, axis.upper) end
  return centre
end

---@param samples opcost.fit.Sample[]
---@return integer[] fold
---@return integer count
local function split(samples)
  local fold, count = folds.split(samples, FOLDS)
  if count >= LEAST_SUBJECTS then return fold, count end
  for i in ipairs(samples) do fold[i] = (i - 1) % FOLDS + 1 end
  return fold, math.min(#samples, FOLDS)
end

---@param linear opcost.fit.Linear
---@param weights number[]
---@param pull number
---@return number[] # each sample's loss, from a fit of the linear model to the other folds
local function held_out_losses(linear, weights, pull)
  local fold, count = split(linear.samples)
  local losses = {}
  for held_out = 1, count do
    local kept = folds.weights_without(weights, fold, held_out)
    local state = descent.new(kept, linear.positions, linear.log_ratios, REACH)
    state.prior = { pull = pull, centre = common_factor(linear, kept) }
    local step = descent.propose(state, linear.axes, linear.slopes)
    for i, row in ipairs(linear.slopes) do
      if fold[i] == held_out then losses[i] = loss.residual(linear.log_ratios[i] + moved_by(row, step)) ^ 2 end
    end
  end
  return losses
end

---Whether one pull's held-out losses are below another's by more than the standard error of the difference.
---@param losses number[]
---@param other number[]
---@param weights number[]
---@return boolean
local function is_clearly_better(losses, other, weights)
  local gain, squares = 0, 0
  for i, weight in ipairs(weights) do
    local gained = weight * (other[i] - losses[i])
    gain = gain + gained
    squares = squares + gained ^ 2
  end
  return gain > STANDARD_ERRORS * math.sqrt(squares)
end

---The strongest pull that no weaker one clearly beats.
---@param losses number[][] for each of the weakest pulls
---@param weights number[]
---@return number
local function choose_pull(losses, weights)
  local chosen = #losses
  for weaker = #losses - 1, 1, -1 do
    if is_clearly_better(losses[weaker], losses[chosen], weights) then chosen = weaker end
  end
  return PULLS[chosen]
end

---Gives each descent its prior for a round. Each pull is cross-validated on the linear model, which runs no rule. That
---model is poor far from the fit, so later rounds correct the common factor, and may find that a weaker pull is safe.
---@param states opcost.fit.Descent[] the first has every sample
---@param linear opcost.fit.Linear
---@param round integer
function prior.update(states, linear, round)
  local count = #linear.samples
  local is_few = count >= LEAST_SUBJECTS and count <= FEW_SAMPLES
  local first_pull = is_few and math.huge or PULLS[1]
  local strongest = 0
  for _, state in ipairs(states) do
    state.prior = state.prior or { pull = first_pull, centre = state.positions }
    if is_few and round <= CENTRING_ROUNDS then state.prior.centre = common_factor(linear, state.weights) end
    strongest = math.max(strongest, state.prior.pull)
  end
  local pulls = lists.filter(PULLS, function(pull) return pull <= strongest end)
  local losses = { {} } -- a single pull needs no trial
  if #pulls > 1 then
    local function try_pull(p) return numbers.pack(held_out_losses(linear, states[1].weights, pulls[p])) end
    losses = lists.map(system.parallel(#pulls, try_pull), numbers.unpack)
  end
  for _, state in ipairs(states) do
    descent.set_pull(state, math.min(state.prior.pull, choose_pull(losses, state.weights)))
  end
end

return prior
