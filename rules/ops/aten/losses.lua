-- Losses, and their gradients.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local copy = require("families.copy")
local define = require("ops.aten.common.forms").define
local elementwise = require("families.elementwise")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local p = require("families.primitives")

local rules = api.new { dialect = "aten" }
local input = arguments.input

local PER_LABEL = p.multiply + p.add -- weighted, and added to the total

-- Operations for each element of the first input, before it is added to the total.
local TERMS = {
  mse_loss = p.add + p.multiply,
  l1_loss = p.add + p.logic,
  ["smooth_l1_loss huber_loss"] = p.add + p.logic + p.compare + 2 * p.multiply + p.select,
  binary_cross_entropy = 2 * (p.log + p.multiply) + 3 * p.add,
  ["binary_cross_entropy_with_logits soft_margin_loss"] = p.softplus + p.scaled_add,
  kl_div = p.log + p.add + p.multiply,
  poisson_nll_loss = p.exp + p.scaled_add,
  ["hinge_embedding_loss margin_ranking_loss multi_margin_loss"] = p.add + p.scaled_add + p.compare,
  ["cosine_embedding_loss triplet_margin_loss"] = 3 * p.scaled_add,
}

for text, weight in next, TERMS do
  rules:cost(define(text, function(op) return elementwise(op, weight + p.add, input(op, 1), "loss") end))
end

rules:cost(define([[
  mse_loss_backward smooth_l1_loss_backward huber_loss_backward binary_cross_entropy_backward
]], function(op) return elementwise(op, p.add + 2 * p.multiply) end))
rules:cost(define("soft_margin_loss_backward", function(op) return elementwise(op, p.sigmoid + 3 * p.multiply) end))

-- It picks one score for each label.
rules:cost(define("nll_loss nll_loss_nd nll_loss_forward nll_loss2d nll_loss2d_forward", function(op)
  local labels = input(op, 2)
  return indexing.gather(op, { table = input(op, 1), indices = labels, elements = labels.elements, weight = PER_LABEL })
end))

-- All but one element of each row is zero.
rules:cost(define("nll_loss_backward nll_loss2d_backward", copy.fill))

rules:cost(define("cross_entropy_loss", function(op)
  local class_axis = input(op, 1).rank == 1 and 0 or 1
  local work = normalization.over(op, "log_softmax", class_axis)
  work.ops = api.sum(work.ops, api.product(input(op, 2).elements, PER_LABEL))
  return work
end))

local CTC_STEP = 3 * (p.exp + p.add) + p.log + p.add -- three paths join in each state

-- A label sequence of length n has 2 n + 1 states, and each time step updates them all.
rules:cost(define("ctc_loss _ctc_loss", function(op)
  local scores, labels = input(op, 1), input(op, 2)
  local sequences = scores.rank == 2 and 1 or scores:dim(2)
  local states = api.sum(api.product(2, labels.elements), sequences)
  return {
    ops = api.product(scores:dim(1), states, CTC_STEP),
    inaccurate = "the sequences' lengths depend on data, and count as the longest",
  }
end))

return rules
