-- Reductions and running totals. The second input has the axes.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fold = require("shapes.fold")
local layout = require("shapes.layout")
local operands = require("ops.tensorflow.common.operands")
local reduction = require("families.reduction")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param operation shapes.Operation? folds a small value
---@param empty number? what no elements reduce to
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function reduced_shape(operation, empty)
  return function(op)
    local x = input(op, 1)
    local axes = operands.integers(op, 2)
    local keep_dims = op.attrs.keep_dims
    if not axes then
      local count = dims.product(operands.shape(op, 2)) ---@type integer?
      if count < 0 then count = nil end
      return like(op, layout.reduce_somewhere(x.shape, count, keep_dims))
    end
    local shape = layout.reduce(x.shape, axes, keep_dims)
    return like(op, shape, operation and fold.reduce(operation, x, axes, empty))
  end
end

---@param kind string one of the family's
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function reduction_cost(kind)
  return function(op)
    local axes = operands.known_value(op, 2)
    if not axes then return reduction.to_output(op, kind) end
    return reduction.over(op, kind, axes)
  end
end

local DROPS_DIMS = { keep_dims = false }

---@param kind string
---@param operation shapes.Operation?
---@param empty number?
---@return opcost.OpRules
local function reduces(kind, operation, empty)
  return { defaults = DROPS_DIMS, shape = reduced_shape(operation, empty), cost = reduction_cost(kind) }
end

rules:op("Sum", reduces("sum", elements.add, 0))
rules:op("Mean", reduces("mean"))
rules:op("Prod", reduces("product", elements.multiply, 1))
rules:op("Max", reduces("max", elements.max))
rules:op("Min", reduces("max", elements.min))
rules:op("All", reduces("logical", elements.logical_and, 1))
rules:op("Any", reduces("logical", elements.logical_or, 0))
rules:op("EuclideanNorm", reduces("l2"))
rules:op("ReduceJoin", { defaults = DROPS_DIMS, shape = reduced_shape(), cost = costs.strings })
rules:op("L2Loss", { shape = function(op) return like(op, {}) end, cost = reduction_cost("sum_square") })

rules:op({ "ArgMax", "ArgMin" }, {
  defaults = { output_type = "int64" },
  shape = function(op)
    local shape = operands.shape(op, 1)
    local axis = operands.integer(op, 2)
    local dtype = op.attrs.output_type
    if not axis then return { dtype = dtype, shape = layout.reduce_somewhere(shape, 1, false) } end
    return { dtype = dtype, shape = layout.reduce(shape, { axis }, false) }
  end,
  cost = reduction_cost("arg"),
})

---@param kind string
---@return opcost.OpRules
local function scans(kind)
  return {
    shape = operands.same_as(1),
    cost = function(op) return reduction.scan(op, kind, operands.known_integer(op, 2) or 0) end,
  }
end

rules:op("Cumsum", scans("sum"))
rules:op("Cumprod", scans("product"))
rules:op("CumulativeLogsumexp", scans("log_sum_exp"))

return rules
