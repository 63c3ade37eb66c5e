-- Random tensors, and dropout.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define
local elementwise = require("families.elementwise")
local free = require("families.free")
local functions = require("families.functions")
local p = require("families.primitives")
local reduction = require("families.reduction")
local weighing = require("ops.aten.common.pointwise").weighing

local rules = api.new { dialect = "aten" }
local input, output = arguments.input, arguments.output

---Each value is drawn, scaled and shifted. The argument `self` gives only its shape.
---@param draw number operations
---@return fun(op: opcost.Op): opcost.Work
local function drawing(draw)
  return function(op)
    local work = elementwise(op, draw + p.scaled_add)
    if arguments.optional(op, "self") then work.read = 0 end
    return work
  end
end

rules:cost(define("rand rand_like randint randint_like uniform(_) random(_)", drawing(p.random)))
rules:cost(define("randn randn_like normal(_) normal_functional", drawing(p.random_normal)))
rules:cost(define("exponential(_) geometric(_)", drawing(p.random + p.log)))
rules:cost(define("log_normal(_)", drawing(p.random_normal + p.exp)))
rules:cost(define("cauchy(_)", drawing(p.random + p.trig)))
rules:cost(define("bernoulli(_)", weighing(p.random + p.compare)))
rules:cost(define("poisson binomial _standard_gamma _sample_dirichlet", weighing(p.random + p.special)))

-- It sorts random keys.
rules:cost(define("randperm", function(op) return reduction.sort(op, 1, output(op).elements) end))

-- A running total of each row's probabilities, then a binary search for each sample.
rules:cost(define("multinomial", function(op)
  local x = input(op, 1)
  local search_steps = algorithms.search_steps(x:dim(-1))
  local searches = api.product(output(op).elements, p.random + search_steps * p.compare)
  return { ops = api.sum(api.product(x.elements, p.add), searches) }
end))

rules:cost(define("dropout(_) feature_dropout(_) alpha_dropout(_) feature_alpha_dropout(_) native_dropout", function(op)
  if op.attrs.p == 0 then return free.view(op) end
  if op.attrs.train == false then return free.flagged_view(op, "idle_dropout") end
  return functions.work(op, "dropout")
end))

rules:cost(define("native_dropout_backward", weighing(p.select + p.multiply)))

return rules
