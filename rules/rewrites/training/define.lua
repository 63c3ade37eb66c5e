-- The training rewrite, with the backward rules that a user adds to the shipped ones.
local Backward = require("rewrites.training.backward")
local Patterns = require("rewrites.common.patterns")
local loss = require("rewrites.training.loss")
local optimizers = require("rewrites.training.optimizers")
local record = require("rewrites.training.record")
local trained_weights = require("rewrites.training.weights")
local weight_inputs = require("rewrites.training.weight_inputs")

local PARAMS = {
  optimizer = "sgd",
  momentum = false, -- for sgd
  fused = false, -- the whole update is one kernel, as with PyTorch's fused=True
  state = optimizers.LIKE_WEIGHTS, -- the dtype of the optimiser's state
  master_weights = false, -- update a float32 copy of each narrower weight
  frozen = {}, -- scopes or weights that are not trained, such as "embeddings"
  only = {}, -- if given, the only ones that are
  data = {}, -- in a graph that takes its weights as inputs, the inputs that are no weights
  checkpoint = {}, -- scopes that save only their inputs, and run again in the backward pass, such as "layers.*"
  dropout = false, -- switch on the dropout of a model that was exported for inference
}

---@alias training.Rule fun(step: training.Step)

---@param own_rules table<string, training.Rule> by op, as in "Softsign" or "my.domain:Dense", or by family
---@return opcost.Rewrite
return function(own_rules)
  local function run(graph, params)
    local nodes = graph:nodes()
    local arguments = weight_inputs.find(graph, nodes, Patterns.parse("data", params.data))
    local weights = trained_weights(graph, nodes, arguments, params)
    local tape = record(graph, nodes, weights, params)
    local backward = Backward.new(graph, tape, own_rules)
    loss(backward)
    local updates = backward:run()
    if #updates == 0 then error("there is nothing to train: no output depends on a weight that is trained", 0) end
    optimizers.update(graph, updates, params)
    weight_inputs.make_weights(graph, arguments)
  end
  local choices = { optimizer = optimizers.NAMES, state = optimizers.STATE_DTYPES }
  return { description = "one training step", stage = "training", params = PARAMS, choices = choices, run = run }
end
