-- Sorts, searches and counts.
local algorithms = require("families.algorithms")
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define
local elementwise = require("families.elementwise")
local operands = require("families.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")

local rules = require("opcost.rules").new { dialect = "aten" }
local input = arguments.input

---Sorts the first input along the argument `dim`.
---@param default integer? the dim where there is no such argument; nil for all the elements as one row
---@return fun(op: opcost.Op): opcost.Work
local function sorting(default)
  return function(op)
    local axis = arguments.integer(op, "dim", default)
    local outer, length, inner = operands.extents(input(op, 1), axis or 0, axis or -1)
    return reduction.sort(op, outer * inner, length, arguments.integer(op, "k", nil))
  end
end

rules:cost(define("sort argsort topk kthvalue mode", sorting(-1)))
rules:cost(define("msort", sorting(0)))
rules:cost(define("median nanmedian quantile nanquantile _unique _unique2 unique_dim", sorting(nil)))

---Tests each element of an input, and keeps some.
---@param position integer
---@return fun(op: opcost.Op): opcost.Work
local function filtering(position)
  return function(op) return elementwise(op, p.filter, input(op, position)) end
end

rules:cost(define("nonzero nonzero_numpy nonzero_static argwhere unique_consecutive", filtering(1)))
rules:cost(define("masked_select", filtering(2)))

---A binary search in each row of a tensor, for each result.
---@param name string that tensor's argument
---@return fun(op: opcost.Op): opcost.Work
local function searching(name)
  return function(op)
    local length = arguments.tensor(op, name):dim(-1)
    return elementwise(op, algorithms.search_steps(length) * p.compare)
  end
end

rules:cost(define("searchsorted", searching("sorted_sequence")))
rules:cost(define("bucketize", searching("boundaries")))

rules:cost(define("isin", function(op)
  local candidates = arguments.optional(op, "test_elements")
  return elementwise(op, (candidates and candidates.elements or 1) * p.compare)
end))

rules:cost(define("one_hot", function(op) return elementwise(op, p.compare + p.select) end))
rules:cost(define("bincount", function(op) return elementwise(op, p.add, input(op, 1)) end))
rules:cost(define("histc histogram", function(op)
  return elementwise(op, p.scaled_add + p.round + p.add, input(op, 1))
end))

return rules
