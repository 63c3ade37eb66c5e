-- Ops that find, rank, count and bin elements.
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")
local selections = require("shapes.selections")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@type shapes.MaskRoles
local MASK_ROLES = {
  TopK = "top", TopKV2 = "top", ArgMax = "arg", ArgMin = "arg", Equal = "equal", OneHot = "one_hot", Cast = "keep",
  Identity = "keep", StopGradient = "keep", Reshape = "keep", Squeeze = "keep", ExpandDims = "keep", Transpose = "keep",
  Tile = "keep", GatherV2 = "pick", StridedSlice = "pick", Slice = "pick", Unpack = "split", Greater = "positive",
  NotEqual = "positive", Any = "any", Max = "any", Sum = "any", LogicalAnd = "and", Mul = "and", LogicalNot = "not",
}

rules:op("Where", {
  shape = function(op)
    local rank = input(op, 1).rank or -1
    local expected_count = selections.expected(op, 1, MASK_ROLES)
    return selections.sized("int64", { -1, rank }, 1, expected_count)
  end,
  cost = costs.per_element(p.filter, 1),
})

rules:op({ "TopK", "TopKV2" }, {
  defaults = { sorted = true },
  outputs = { "values", "indices" },
  shape = function(op)
    local shape = operands.at_least(op, 1, 1)
    local k = op.type == "TopK" and operands.attr(op, "k") or operands.dim(op, 2)
    if shape then
      local length = shape[#shape]
      if length >= 0 and k > length then fail("%s has no top %d", shape, k) end
      shape[#shape] = k
    end
    return like(op, shape), { dtype = op.attrs.index_type or "int32", shape = shape }
  end,
  cost = function(op) return reduction.top(op, -1) end,
})

rules:op("ApproxTopK", {
  defaults = { reduction_dimension = -1, aggregate_to_topk = true },
  outputs = { "values", "indices" },
  shape = function(op)
    local shape = operands.shape(op, 1)
    local k = op.attrs.aggregate_to_topk and operands.attr(op, "k") or -1
    if shape then shape[shapes.axis(op.attrs.reduction_dimension, #shape)] = k end
    return like(op, shape), { dtype = "int32", shape = shape }
  end,
  cost = function(op) return reduction.top(op, op.attrs.reduction_dimension) end,
})

rules:op({ "InTopK", "InTopKV2" }, {
  shape = function(op)
    local rows = operands.ranked(op, 1, 2)[1]
    return { dtype = "bool", shape = operands.fitting(op, 2, { rows }) }
  end,
  cost = costs.per_element(p.compare + p.add, 1),
})

local SELECTION_PASSES = 3 -- that find one rank, with no sort

rules:op("NthElement", {
  shape = function(op)
    local shape = operands.at_least(op, 1, 1)
    return like(op, shape and shapes.sub(shape, 1, #shape - 1))
  end,
  cost = costs.per_element(SELECTION_PASSES * p.compare, 1),
})

---The distinct slices along the axis in the second input, or the distinct elements of a vector; and their numbers.
---@param op opcost.Op
---@return opcost.TensorSpec distinct, opcost.TensorSpec numbers
local function unique(op)
  local dtype = op.attrs.out_idx
  local axes = {} ---@type integer[]?
  if op:input(2) then axes = operands.integers(op, 2) end
  local shape = operands.shape(op, 1)
  if axes and #axes == 0 then shape = operands.ranked(op, 1, 1) end
  if not (shape and axes) then return like(op, shapes.filled(shape and #shape)), { dtype = dtype, shape = { -1 } } end
  local position = shapes.axis(axes[1] or 0, #shape)
  local searched = shape[position]
  return selections.sized(input(op, 1).dtype, shape, position, searched), { dtype = dtype, shape = { searched } }
end

local INT32_INDICES = { out_idx = "int32" }

local hash_cost = costs.per_element(p.hash, 1)

rules:op({ "Unique", "UniqueV2" }, {
  defaults = INT32_INDICES,
  outputs = { "y", "idx" },
  shape = unique,
  cost = hash_cost,
})

rules:op({ "UniqueWithCounts", "UniqueWithCountsV2" }, {
  defaults = INT32_INDICES,
  outputs = { "y", "idx", "count" },
  shape = function(op)
    local distinct, numbers = unique(op)
    return distinct, numbers, selections.sized(numbers.dtype, { -1 }, 1, numbers.shape[1])
  end,
  cost = hash_cost,
})

---Its value is followed, since the gradient of a product finds the axes that it keeps in this way.
---@param op opcost.Op
---@return opcost.TensorSpec kept
---@return opcost.TensorSpec places
local function list_difference(op)
  local all, unwanted = operands.integers(op, 1), operands.integers(op, 2)
  if not (all and unwanted) then
    local most = operands.length(op, 1)
    return selections.sized(input(op, 1).dtype, { -1 }, 1, most), selections.sized(op.attrs.out_idx, { -1 }, 1, most)
  end
  local dropped, kept, places = {}, {}, {}
  for _, element in ipairs(unwanted) do
    dropped[element] = true
  end
  for i, element in ipairs(all) do
    if not dropped[element] then
      table.insert(kept, element)
      table.insert(places, i - 1)
    end
  end
  return like(op, { #kept }, kept), { dtype = op.attrs.out_idx, shape = { #kept }, value = places }
end

rules:op("ListDiff", {
  defaults = INT32_INDICES,
  outputs = { "out", "idx" },
  shape = list_difference,
  cost = hash_cost,
})

rules:op("Bincount", {
  shape = function(op) return { dtype = input(op, 3).dtype, shape = { operands.dim(op, 2) } } end,
  cost = costs.per_element(p.add, 1),
})

rules:op("DenseBincount", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    if shape then shape[math.max(#shape, 1)] = operands.dim(op, 2) end
    return { dtype = input(op, 3).dtype, shape = shape }
  end,
  cost = costs.per_element(p.add, 1),
})

rules:op("HistogramFixedWidth", {
  defaults = { dtype = "int32" },
  shape = function(op) return { dtype = op.attrs.dtype, shape = { operands.dim(op, 3) } } end,
  cost = costs.per_element(p.quantize + p.add, 1),
})

---A binary search among that many sorted values, for each result.
---@param op opcost.Op
---@param count integer
---@return opcost.Work
local function binary_search(op, count)
  local steps = math.ceil(math.log(count + 1, 2))
  return elementwise(op, steps * (p.compare + p.select))
end

rules:op("Bucketize", {
  shape = operands.retyped("int32"),
  cost = function(op) return binary_search(op, #(op.attrs.boundaries or {})) end,
})

rules:op({ "LowerBound", "UpperBound" }, {
  defaults = { out_type = "int32" },
  shape = function(op) return { dtype = op.attrs.out_type, shape = operands.ranked(op, 2, 2) } end,
  cost = function(op) return binary_search(op, counted.dims(input(op, 1), 2)[2]) end,
})

rules:op("UnravelIndex", {
  shape = function(op) return like(op, shapes.join(operands.ranked(op, 2, 1), operands.shape(op, 1))) end,
  cost = costs.per_element(p.modulo + p.divide),
})

return rules
