-- Losses and optimisers.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local layout = require("shapes.layout")
local measure = require("families.operands")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

local TRAINING = { domain = "ai.onnx.preview.training" }

local CLASS_AXIS = 1
local PER_LABEL = p.multiply + p.add -- weigh the chosen score and add it to the total

---@param op opcost.Op
---@return opcost.TensorSpec loss, opcost.Tensor log_probabilities
local function loss_shape(op)
  local scores = operands.shape_at_least(op, 2)
  local per_label = shapes.merge(layout.reduce(scores, { CLASS_AXIS }, false), shape_of(op, 2))
  if attribute.text(op, "reduction", "mean") == "none" then return like(op, per_label), input(op, 1) end
  return like(op, {}), input(op, 1)
end

rules:op("NegativeLogLikelihoodLoss", {
  shape = loss_shape,
  -- It picks one score for each label, as a gather would.
  cost = function(op)
    local labels = input(op, 2).elements
    return { ops = api.product(labels, PER_LABEL), read = { measure.bytes(input(op, 1), labels) } }
  end,
})

rules:op("SoftmaxCrossEntropyLoss", {
  shape = loss_shape,
  cost = function(op)
    local work = normalization.over(op, "log_softmax", CLASS_AXIS)
    work.ops = api.sum(work.ops, api.product(input(op, 2).elements, PER_LABEL))
    return work
  end,
})

local FIRST_WEIGHT = 3 -- an optimiser's input, after the rate and the step

---The inputs are runs of equal length: the weights, their gradients and each kind of state.
---@param kinds_of_state integer
---@param per_weight number operations, which include adding the weight decay to the gradient
---@return opcost.OpRules
local function optimiser(kinds_of_state, per_weight)
  local function run_length(op)
    local in_runs = math.max(#op.inputs - (FIRST_WEIGHT - 1), 1)
    return dims.divide(in_runs, 2 + kinds_of_state, "the inputs after the first two")
  end
  return {
    shape = function(op)
      local all = operands.inputs(op)
      local count = run_length(op)
      local weights = shapes.sub(all, FIRST_WEIGHT, FIRST_WEIGHT + count - 1)
      local state = shapes.sub(all, FIRST_WEIGHT + 2 * count)
      return table.unpack(shapes.join(weights, state))
    end,
    cost = function(op)
      local elements = 0
      for _, weights in ipairs(operands.inputs(op, FIRST_WEIGHT, FIRST_WEIGHT + run_length(op) - 1)) do
        elements = api.sum(elements, weights.elements)
      end
      return { ops = api.product(elements, per_weight), dtype = input(op, FIRST_WEIGHT).dtype }
    end,
  }
end

rules:op("Momentum", optimiser(1, 3 * p.scaled_add + p.multiply), TRAINING)
rules:op("Adagrad", optimiser(1, 2 * p.scaled_add + p.adaptive_step), TRAINING)
rules:op("Adam", optimiser(2, 3 * p.scaled_add + 3 * p.multiply + p.adaptive_step), TRAINING)

rules:op("Gradient", {
  shape = function(op) return table.unpack(operands.inputs(op)) end,
  cost = function() return { inaccurate = "the backward pass is not in the graph, and is not counted" } end,
}, TRAINING)

return rules
