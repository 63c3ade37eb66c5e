-- Ops that reduce, accumulate or rank along axes.
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

---@param operation string? of `shapes.elements`, where the values are followed
---@param empty integer? what no elements reduce to
---@return fun(op: opcost.Op): opcost.TensorSpec
local function reduction(operation, empty)
  return function(op)
    local x, keep = input(op, 1), operands.flag(op, "keepdims", 1)
    local list, given = operands.moved(op, "axes", 2)
    local axes = operands.known(list)
    if given and not axes then return operands.like(op, layout.reduce_somewhere(x.shape, list and #list, keep)) end
    if not (axes and axes[1]) then axes = operands.flag(op, "noop_with_empty_axes") and {} or nil end
    local result = operands.like(op, layout.reduce(x.shape, axes, keep))
    if operation and values.count(x.shape) then
      result.value = require("shapes.fold").reduce(require("shapes.elements")[operation], x, axes, empty)
    end
    return result
  end
end

rules:shape({ "ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMean", "ReduceSumSquare" }, reduction())
rules:shape("ReduceMax", reduction("max"))
rules:shape("ReduceMin", reduction("min"))
rules:shape("ReduceProd", reduction("multiply", 1))
rules:shape("ReduceSum", reduction("add", 0))

rules:shape({ "ArgMax", "ArgMin" }, function(op)
  local axes, keep = { operands.integer(op, "axis", 0) }, operands.flag(op, "keepdims", 1)
  return { dtype = "int64", shape = layout.reduce(input(op, 1).shape, axes, keep) }
end)

rules:shape("CumSum", function(op)
  local x = input(op, 1)
  local sums = x.rank == 1 and not operands.flag(op, "exclusive") and not operands.flag(op, "reverse") and values.of(x)
  if not sums then return x end
  local elements = require("shapes.elements")
  for i = 2, #sums do
    sums[i] = elements.cast(elements.add(sums[i - 1], sums[i]), x.dtype)
  end
  return { dtype = x.dtype, shape = x.shape, value = sums }
end)

rules:shape("TopK", function(op)
  local shape = input(op, 1).shape
  local k = op.opset < 10 and operands.count(op, "k") or operands.dim(op, 2)
  if shape then
    local position = shapes.axis(operands.integer(op, "axis", -1), #shape)
    if shape[position] >= 0 and k > shape[position] then fail("cannot take the top %d of %s", k, shape) end
    shape[position] = k
  end
  return operands.like(op, shape), { dtype = "int64", shape = shape }
end)

rules:shape({ "NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss" }, function(op)
  local scores = shapes.at_least(input(op, 1).shape, 2, "input 1")
  local each = shapes.merge(layout.reduce(scores, { 1 }, false), input(op, 2).shape)
  return operands.like(op, operands.text(op, "reduction", "mean") ~= "none" and {} or each), input(op, 1)
end)

return rules
