-- ONNX's losses and optimisers.
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local api = require("opcost.rules")
local input = operands.input

local rules = api.new { dialect = "onnx" }
local TRAINING = { dialect = "onnx", domain = "ai.onnx.preview.training" }

local PER_LABEL = p.multiply + p.add -- weigh the chosen score and add it to the total

-- It picks one score for each label, as a gather would.
rules:cost("NegativeLogLikelihoodLoss", function(op)
  local labels = input(op, 2).elements
  return { ops = api.product(labels, PER_LABEL), read = { operands.bytes(input(op, 1), labels) } }
end)

rules:cost("SoftmaxCrossEntropyLoss", function(op)
  local work = normalization.over(op, "log_softmax", 1)
  work.ops = api.sum(work.ops, api.product(input(op, 2).elements, PER_LABEL))
  return work
end)

-- After the rate and the step count come `lists` runs of tensors: the weights, their gradients and each kind of state.
-- Every optimiser first adds the weight decay to the gradient.
for name, optimiser in pairs {
  Momentum = { lists = 3, ops = 3 * p.scaled_add + p.multiply },
  Adagrad = { lists = 3, ops = 2 * p.scaled_add + p.adaptive_step },
  Adam = { lists = 4, ops = 3 * p.scaled_add + 3 * p.multiply + p.adaptive_step },
} do
  rules:cost(name, function(op)
    local elements = 0
    for i = 3, 2 + (#op.inputs - 2) // optimiser.lists do elements = api.sum(elements, input(op, i).elements) end
    return { ops = api.product(elements, optimiser.ops), dtype = input(op, 3).dtype }
  end, TRAINING)
end

rules:cost("Gradient", function()
  return { inaccurate = "the backward pass is not in the graph, and is not counted" }
end, TRAINING)

return rules
