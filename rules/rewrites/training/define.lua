-- The training rewrite, with the backward rules that a user adds to the shipped ones.
local Backward = require("rewrites.training.backward")
local loss = require("rewrites.training.loss")
local optimizers = require("rewrites.training.optimizers")
local record = require("rewrites.training.record")
local trained_weights = require("rewrites.training.weights")

local PARAMS = {
  optimizer = "sgd",
  momentum = false, -- for sgd
  state = "", -- the dtype of the optimiser's state; by default that of the weights that it updates
  master_weights = false, -- update a float32 copy of each narrower weight
  frozen = {}, -- scopes or weights that are not trained, such as "embeddings"
  only = {}, -- if given, the only ones that are
  checkpoint = {}, -- scopes that save only their inputs, and run again in the backward pass, such as "layers.*"
  dropout = false, -- switch on the dropout of a model that was exported for inference
}

---@alias training.Rule fun(step: training.Step)

---@param own_rules table<string, training.Rule> by op, as in "Softsign" or "my.domain:Dense", or by family
---@return opcost.Rewrite
return function(own_rules)
  local function run(graph, params)
    local nodes = graph:nodes()
    local weights = trained_weights(graph, nodes, params)
    local tape = record(graph, nodes, weights, params)
    local backward = Backward.new(graph, tape, own_rules)
    loss(backward)
    optimizers.update(graph, backward:run(), params)
  end
  local choices = { optimizer = optimizers.NAMES }
  return { description = "one training step", stage = "training", params = PARAMS, choices = choices, run = run }
end
