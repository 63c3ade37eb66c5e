-- Reductions and running totals.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define
local functions = require("families.functions")
local p = require("families.primitives")
local reduction = require("families.reduction")

local rules = api.new { dialect = "aten" }
local input, output = arguments.input, arguments.output

---Reduces over the argument `dim`, or over everything.
---@param kind string
---@return fun(op: opcost.Op): opcost.Work
local function reducing(kind)
  return function(op) return reduction.over(op, kind, arguments.integers(op, "dim")) end
end

rules:cost(define("sum nansum count_nonzero", reducing("sum")))
rules:cost(define("mean nanmean", reducing("mean")))
rules:cost(define("prod", reducing("product")))
rules:cost(define("amax amin aminmax", reducing("max")))
rules:cost(define("argmax argmin", reducing("arg")))
rules:cost(define("all any _is_all_true _is_any_true equal allclose", reducing("logical")))
rules:cost(define("logsumexp special_logsumexp", reducing("log_sum_exp")))
rules:cost(define("var var_mean", reducing("variance")))
rules:cost(define("std std_mean", reducing("deviation")))
rules:cost(define("sum_to_size", function(op) return reduction.to_output(op, "sum") end))

rules:cost(define("trapezoid trapz", function(op)
  return reduction.over(op, "mean", { arguments.integer(op, "dim", -1) })
end))

-- The mean of each two neighbours, and the running total of those.
rules:cost(define("cumulative_trapezoid", function(op)
  local work = reduction.scan(op, "sum", arguments.integer(op, "dim", -1))
  if work.ops then work.ops = api.sum(work.ops, api.product(output(op).elements, p.scaled_add)) end
  return work
end))

local SEGMENT_KINDS = { sum = "sum", mean = "mean", max = "max", min = "max", prod = "product" }

rules:cost(define("segment_reduce", function(op)
  local work = reduction.to_output(op, SEGMENT_KINDS[op.attrs.reduce] or "sum")
  work.inaccurate = "the segments' lengths depend on data, and count as equal"
  return work
end))

rules:cost(define("trace", function(op)
  local x = input(op, 1)
  local length = math.min(x:dim(1), x:dim(-1))
  return { ops = api.product(length, p.add), read = api.product(length, output(op).bytes) }
end))

---`max(x, y)` is elementwise, `max(x, dim)` also says where each maximum is, and `max(x)` does not.
---@param computes string
---@return fun(op: opcost.Op): opcost.Work
local function extreme(computes)
  return function(op)
    if arguments.optional(op, "other") then return functions.work(op, computes) end
    local axes = arguments.integers(op, "dim")
    return reduction.over(op, axes and "arg" or "max", axes)
  end
end

rules:cost(define("max", extreme("maximum")))
rules:cost(define("min", extreme("minimum")))

-- By order. Any other counts as the Euclidean norm.
local NORMS = { [0] = "sum", [1] = "l1", [math.huge] = "max", [-math.huge] = "max" }

---@param default integer[]? the dims; all of them by default
---@return fun(op: opcost.Op): opcost.Work
local function norm(default)
  return function(op)
    local order = op.attrs.ord or op.attrs.p
    local work = reduction.over(op, NORMS[order] or "l2", arguments.integers(op, "dim") or default)
    local is_of_matrices = default ~= nil
    local is_spectral = order == "nuc" or (is_of_matrices and (order == 2 or order == -2))
    if is_spectral then work.inaccurate = "the singular values that this norm needs are not counted" end
    return work
  end
end

rules:cost(define("norm linalg_norm linalg_vector_norm frobenius_norm", norm()))
rules:cost(define("linalg_matrix_norm", norm { -2, -1 }))
rules:cost(define("norm_except_dim", function(op) return reduction.to_output(op, NORMS[op.attrs.pow] or "l2") end))

---Reduces pairs of elements, one from each input, to the result's size.
---@param kind string
---@param extra number further operations for each pair
---@return fun(op: opcost.Op): opcost.Work
local function pairwise(kind, extra)
  return function(op)
    local x, y = input(op, 1), input(op, 2)
    local larger = y.elements > x.elements and y or x
    local work = reduction.to_output(arguments.only(op, { larger }), kind)
    if work.ops then work.ops = api.sum(work.ops, api.product(larger.elements, extra)) end
    return work
  end
end

rules:cost(define("dist pairwise_distance", pairwise("l2", p.add)))
rules:cost(define("cosine_similarity", pairwise("l2", 2 * p.scaled_add)))

---@param kind string
---@return fun(op: opcost.Op): opcost.Work
local function scanning(kind)
  return function(op) return reduction.scan(op, kind, arguments.integer(op, "dim", 0)) end
end

rules:cost(define("cumsum(_)", scanning("sum")))
rules:cost(define("cumprod(_)", scanning("product")))
rules:cost(define("cummax cummin", scanning("arg")))
rules:cost(define("logcumsumexp _logcumsumexp", scanning("log_sum_exp")))

return rules
