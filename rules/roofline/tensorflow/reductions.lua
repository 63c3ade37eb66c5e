-- TensorFlow's reductions, running totals, sorts and searches.
local describe = require("roofline.tensorflow.describe")
local elementwise = require("families.elementwise")
local operands = require("families.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---@param kind string
---@param ops string|string[]
local function reduces(kind, ops)
  rules:cost(ops, function(op)
    local axes = op:input(2) and input(op, 2).value
    return axes and reduction.over(op, kind, axes) or reduction.to_output(op, kind)
  end)
end

reduces("sum", "Sum")
reduces("mean", "Mean")
reduces("product", "Prod")
reduces("max", { "Max", "Min" })
reduces("logical", { "All", "Any" })
reduces("arg", { "ArgMax", "ArgMin" })
reduces("l2", "EuclideanNorm")
reduces("sum_square", "L2Loss")

---@param kind string
---@param name string
local function scans(kind, name)
  rules:cost(name, function(op) return reduction.scan(op, kind, describe.integer(op, 2) or 0) end)
end

scans("sum", "Cumsum")
scans("product", "Cumprod")
scans("log_sum_exp", "CumulativeLogsumexp")

rules:cost({ "TopK", "TopKV2", "ApproxTopK" }, function(op)
  return reduction.top(op, op.attrs.reduction_dimension or -1)
end)

-- Selecting one rank takes a few passes, and no sort.
rules:cost("NthElement", function(op) return elementwise(op, 3 * p.compare, input(op, 1)) end)
rules:cost({ "InTopK", "InTopKV2" }, function(op) return elementwise(op, p.compare + p.add, input(op, 1)) end)
rules:cost("Where", function(op) return elementwise(op, p.filter, input(op, 1)) end)

rules:cost({ "Unique", "UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2", "ListDiff" }, function(op)
  return elementwise(op, p.hash, input(op, 1))
end)

rules:cost({ "Bincount", "DenseBincount" }, function(op) return elementwise(op, p.add, input(op, 1)) end)
rules:cost("HistogramFixedWidth", function(op) return elementwise(op, p.quantize + p.add, input(op, 1)) end)
rules:cost("UnravelIndex", function(op) return elementwise(op, p.modulo + p.divide) end)

---A binary search among that many sorted values, for each result.
---@param op opcost.Op
---@param count integer
---@return opcost.Work
local function search(op, count) return elementwise(op, math.ceil(math.log(count + 1, 2)) * (p.compare + p.select)) end

rules:cost("Bucketize", function(op) return search(op, #(op.attrs.boundaries or {})) end)
rules:cost({ "LowerBound", "UpperBound" }, function(op) return search(op, operands.dims(input(op, 1), 2)[2]) end)

return rules.set
