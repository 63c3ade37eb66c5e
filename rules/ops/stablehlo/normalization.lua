-- Batch normalisation.
local normalization = require("families.normalization")
local operands = require("ops.stablehlo.common.operands")

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

---@param kind string
---@return fun(op: opcost.Op): opcost.Work
local function normalizing(kind)
  return function(op) return normalization.over(op, kind, operands.attr(op, "feature_index")) end
end

---The last two results have a value for each feature, as the scale has.
---@param op opcost.Op
---@return opcost.Tensor, opcost.Tensor, opcost.Tensor
local function with_two_vectors(op)
  local scale = operands.input(op, 2)
  return operands.input(op, 1), scale, scale
end

rules:op("batch_norm_inference", { shape = operands.same_as(1), cost = normalizing("batch") })
rules:op("batch_norm_training", { shape = with_two_vectors, cost = normalizing("batch_training") })
rules:op("batch_norm_grad", {
  shape = with_two_vectors,
  cost = function(op) return normalization.gradient(op, normalizing("batch_training")(op)) end,
})

return rules
