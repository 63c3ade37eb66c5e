-- Fits a rule set's parameters to measurements, with a cross-validation alongside. docs/fitting.md gives the method.
--
-- A sample is one measured time, and its log ratio is log(predicted / measured). Each parameter has a position on an
-- axis (axis.lua). The slopes are the Jacobian of the log ratios by the positions (problem.lua). A descent is a
-- trust-region search on some of the samples (descent.lua), and its pull is the strength of its regularisation
-- (prior.lua).
local Problem = require("opcost.fit.problem")
local certainty = require("opcost.fit.certainty")
local descent = require("opcost.fit.descent")
local folds = require("opcost.fit.folds")
local lists = require("opcost.lists")
local numbers = require("opcost.fit.numbers")
local prior = require("opcost.fit.prior")
local system = require("opcost.system")

local fit = { FOLDS = 5 }

---@class opcost.fit.Options
---@field params table[] those of `engine:params()` to fit
---@field folds? integer below 2 for no cross-validation
---@field rounds? integer how often slopes are taken; by default, until a round gains little
---@field model_weight? number how many op times a model run counts as
---@field progress? fun(round: integer, times: number[])

---@class opcost.fit.Param
---@field name string
---@field description? string
---@field start number
---@field value number
---@field status opcost.fit.Status
---@field samples integer how many depend on it

---@class opcost.fit.Result
---@field params opcost.fit.Param[]
---@field before integer[] each sample's predicted time, with the starting values
---@field after integer[] with the fitted ones
---@field held_out? integer[] with values fitted to the other folds
---@field roofline? integer[] by the plain roofline; the command adds them
---@field fold integer[]
---@field folds integer
---@field rounds integer

-- Ops and models count equally in all, but a handful of runs must not outweigh thousands of ops.
local MAX_MODEL_WEIGHT = 50
local WORTHWHILE = 0.015 -- the share of the loss that a round must gain for there to be another
local MIN_ROUNDS = 2
local MAX_ROUNDS = 30
local SAVED_DIGITS = "%.4g"

---@param data opcost.fit.Dataset
---@return number how many op times a model run counts as
local function default_model_weight(data)
  local counts = data:counts()
  local ops_per_run = counts.op / math.max(counts.model, 1)
  return numbers.clamp(ops_per_run, 1, MAX_MODEL_WEIGHT)
end

---@param samples opcost.fit.Sample[]
---@param model_weight number
---@return number[]
local function sample_weights(samples, model_weight)
  local by_kind = { op = 1, model = model_weight }
  return lists.map(samples, function(sample) return by_kind[sample.kind] end)
end

---One descent on everything, then one without each fold. All begin at the starting values.
---@param problem opcost.fit.Problem
---@param weights number[]
---@param result opcost.fit.Result
---@return opcost.fit.Descent[]
local function start_descents(problem, weights, result)
  local start = lists.filled(#problem.axes, 0)
  local log_ratios = problem:log_ratios(start)
  local states = { descent.new(weights, start, log_ratios) }
  for held_out = 1, result.folds do
    table.insert(states, descent.new(folds.weights_without(weights, result.fold, held_out), start, log_ratios))
  end
  return states
end

---@param log_ratios number[]
---@param samples opcost.fit.Sample[]
---@return integer[]
local function times_of(log_ratios, samples)
  local times = {}
  for i, ratio in ipairs(log_ratios) do times[i] = math.floor(math.exp(ratio) * samples[i].measured_ns + 0.5) end
  return times
end

---@param problem opcost.fit.Problem
---@param states opcost.fit.Descent[]
---@param slopes opcost.fit.Slopes[] at the first one's positions
---@param round integer
local function choose_priors(problem, states, slopes, round)
  local main = states[1]
  local linear = {
    axes = problem.axes,
    samples = problem.data.samples,
    positions = main.positions,
    slopes = slopes,
    log_ratios = main.log_ratios,
  }
  prior.update(states, linear, round)
end

---Slopes cost far more than steps, so the descents share them. Each judges its steps by its own samples alone.
---@param problem opcost.fit.Problem
---@param states opcost.fit.Descent[]
---@param slopes opcost.fit.Slopes[]
local function advance_all(problem, states, slopes)
  local advanced = system.parallel(#states, function(i)
    descent.advance(states[i], problem, slopes)
    return descent.pack(states[i])
  end)
  for i, state in ipairs(states) do descent.unpack(state, advanced[i]) end
end

---@param slopes opcost.fit.Slopes[]
local function require_a_slope(slopes)
  if lists.find(slopes, function(row) return #row > 0 end) then return end
  error("no measured time depends on any parameter that is free to move; check --rules, --only and --fix", 0)
end

---The value at a position, rounded as it will be written and within the parameter's bounds.
---@param axis opcost.fit.Axis
---@param position number
---@return number
local function rounded_value(axis, position)
  local value = tonumber(SAVED_DIGITS:format(axis.value(position))) --[[@as number]]
  return numbers.clamp(value, axis.param.min, axis.param.max)
end

---Gives the engine the values as they will be written.
---@param problem opcost.fit.Problem
---@param state opcost.fit.Descent
---@param slopes opcost.fit.Slopes[]
---@return opcost.fit.Param[]
local function conclude(problem, state, slopes)
  local params = {}
  for j, verdict in ipairs(certainty.judge(problem.axes, state, slopes)) do
    local param = problem.axes[j].param
    local value = param.value
    if verdict.status ~= "unused" then value = rounded_value(problem.axes[j], state.positions[j]) end
    problem:set(j, value)
    params[j] = {
      name = param.name,
      description = param.description,
      start = param.value,
      value = value,
      status = verdict.status,
      samples = verdict.samples,
    }
  end
  return params
end

---@param states opcost.fit.Descent[]
---@param fold integer[]
---@return number[]
local function held_out_ratios(states, fold)
  local ratios = {}
  for i, held_out in ipairs(fold) do ratios[i] = states[held_out + 1].log_ratios[i] end
  return ratios
end

---@param round integer the one just finished
---@param loss_before number
---@param loss_after number
---@param wanted_rounds? integer
---@return boolean
local function is_last_round(round, loss_before, loss_after, wanted_rounds)
  if wanted_rounds then return round == wanted_rounds end
  local gained_little = loss_after >= loss_before * (1 - WORTHWHILE)
  return round == MAX_ROUNDS or (round >= MIN_ROUNDS and gained_little)
end

---Leaves the engine with the fitted values.
---@param engine opcost.Engine
---@param data opcost.fit.Dataset
---@param options opcost.fit.Options
---@return opcost.fit.Result
function fit.run(engine, data, options)
  local problem = Problem.new(engine, data, options.params)
  local result = { before = data:predict(), rounds = 0 }
  result.fold, result.folds = folds.split(data.samples, options.folds or fit.FOLDS)
  local model_weight = options.model_weight or default_model_weight(data)
  local states = start_descents(problem, sample_weights(data.samples, model_weight), result)
  local main = states[1]
  local slopes
  repeat
    result.rounds = result.rounds + 1
    slopes = problem:slopes(main.positions, result.rounds)
    if result.rounds == 1 then require_a_slope(slopes) end
    choose_priors(problem, states, slopes, result.rounds)
    local loss_before = main.loss
    advance_all(problem, states, slopes)
    if options.progress then options.progress(result.rounds, times_of(main.log_ratios, data.samples)) end
  until is_last_round(result.rounds, loss_before, main.loss, options.rounds)
  result.params = conclude(problem, main, slopes)
  result.after = data:predict()
  if result.folds > 0 then result.held_out = times_of(held_out_ratios(states, result.fold), data.samples) end
  return result
end

return fit
