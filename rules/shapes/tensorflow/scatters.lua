-- Scatters, segments, and the ops that sort elements into bins or sets.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local handles = require("shapes.tensorflow.handles")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

-- The updates are a row for each index, or one scalar for them all.
rules:shape({
  "ScatterUpdate", "ScatterAdd", "ScatterSub", "ScatterMul", "ScatterDiv", "ScatterMin", "ScatterMax",
}, function(op)
  local rows = shapes.join(operands.shape(op, 2), shapes.sub(operands.at_least(op, 1, 1), 2))
  if rows and input(op, 3).rank ~= 0 then operands.fitting(op, 3, rows) end
  return input(op, 1)
end)

rules:shape({
  "ScatterNdUpdate", "ScatterNdAdd", "ScatterNdSub", "ScatterNdMin", "ScatterNdMax", "ScatterNdNonAliasingAdd",
  "TensorScatterUpdate", "TensorScatterAdd", "TensorScatterSub", "TensorScatterMin", "TensorScatterMax",
  "StridedSliceAssign", "TensorStridedSliceUpdate", "InplaceUpdate", "InplaceAdd", "InplaceSub",
  "XlaDynamicUpdateSlice",
}, operands.same_as(1))

rules:shape({
  "ResourceScatterUpdate", "ResourceScatterAdd", "ResourceScatterSub", "ResourceScatterMul", "ResourceScatterDiv",
  "ResourceScatterMin", "ResourceScatterMax",
}, function(op)
  local rows = shapes.join(operands.shape(op, 2), shapes.sub(handles.variable(op, 1).shape, 2))
  if rows then operands.expect(op, 3, rows) end
end)

rules:shape({
  "ResourceScatterNdUpdate", "ResourceScatterNdAdd", "ResourceScatterNdSub", "ResourceScatterNdMin",
  "ResourceScatterNdMax", "ResourceStridedSliceAssign",
}, operands.nothing)

rules:shape("ScatterNd", function(op) return { dtype = input(op, 2).dtype, shape = operands.stated_shape(op, 3) } end)

---The dims of one row of `data`, whose leading dims are those of `ids`.
---@param data shapes.Shape
---@param ids shapes.Shape
---@param ctx opcost.Context
---@return shapes.Shape
local function row_of(data, ids, ctx)
  if not (data and ids) then return nil end
  if #ids > #data or not shapes.compatible(shapes.sub(data, 1, #ids), ids) then
    fail("the indices %s do not match the leading dims of %s", ids, data)
  end
  shapes.merge(shapes.sub(data, 1, #ids), ids, ctx)
  return shapes.sub(data, #ids + 1)
end

---One more than the largest id in an input, if they are known.
---@param op opcost.Op
---@param i integer
---@return integer
local function rows_named(op, i)
  local ids, rows = operands.integers(op, i), 0
  for _, id in ipairs(ids or {}) do
    rows = math.max(rows, dims.add(math.max(id, 0), 1))
  end
  return ids and rows or -1
end

rules:shape({ "SegmentSum", "SegmentMean", "SegmentProd", "SegmentMin", "SegmentMax" }, function(op, ctx)
  return like(op, shapes.join({ rows_named(op, 2) }, row_of(operands.shape(op, 1), operands.ranked(op, 2, 1), ctx)))
end)

rules:shape({
  "UnsortedSegmentSum", "UnsortedSegmentProd", "UnsortedSegmentMin", "UnsortedSegmentMax", "UnsortedSegmentJoin",
  "SegmentSumV2", "SegmentProdV2", "SegmentMinV2", "SegmentMaxV2",
}, function(op, ctx)
  return like(op, shapes.join({ operands.dim(op, 3) }, row_of(operands.shape(op, 1), operands.shape(op, 2), ctx)))
end)

---`rows` rows like those of the first input. The next two inputs pair an index with a segment.
---@param op opcost.Op
---@param rows integer
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function sparse_segments(op, rows, ctx)
  shapes.merge(operands.ranked(op, 2, 1), operands.ranked(op, 3, 1), ctx)
  return like(op, shapes.with(operands.at_least(op, 1, 1), 1, rows))
end

rules:shape({ "SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN" }, function(op, ctx)
  return sparse_segments(op, rows_named(op, 3), ctx)
end)

rules:shape({
  "SparseSegmentSumWithNumSegments", "SparseSegmentMeanWithNumSegments", "SparseSegmentSqrtNWithNumSegments",
  "SparseSegmentSumGrad", "SparseSegmentMeanGrad", "SparseSegmentSqrtNGrad",
}, function(op, ctx) return sparse_segments(op, operands.dim(op, 4), ctx) end)

rules:shape({ "SparseSegmentSumGradV2", "SparseSegmentMeanGradV2", "SparseSegmentSqrtNGradV2" }, function(op, ctx)
  return sparse_segments(op, -1, ctx), { dtype = input(op, 2).dtype, shape = { -1 } }
end, { outputs = { "output", "sorted_unique_indices" } })

rules:shape("DynamicPartition", function(op, ctx)
  local part = like(op, shapes.join({ -1 }, row_of(operands.shape(op, 1), operands.shape(op, 2), ctx)))
  return table.unpack(operands.repeated({}, part, operands.output_count(op, "num_partitions")))
end)

---The value of a stitch of scalars, with which gradients build the shape of a reduction.
---@param op opcost.Op
---@param count integer of parts
---@param rows integer
---@return shapes.Value
local function stitched_value(op, count, rows)
  if not values.count { rows } then return nil end
  local result = operands.repeated({}, values.UNKNOWN, rows) ---@type shapes.Element[]
  for part = 1, count do
    local places, data = operands.integers(op, part), operands.elements(op, count + part)
    if not (places and data) then return nil end
    for i, place in ipairs(places) do
      if place < 0 then fail("cannot stitch at index %d", place) end
      result[place + 1] = data[i]
    end
  end
  return result
end

rules:shape({ "DynamicStitch", "ParallelDynamicStitch" }, function(op, ctx)
  local count, rows, row = math.max(#op.inputs // 2, 1), 0, nil
  for part = 1, count do
    rows = dims.max(rows, rows_named(op, part))
    row = shapes.merge(row, row_of(operands.shape(op, count + part), operands.shape(op, part), ctx), ctx)
  end
  local value = row and #row == 0 and stitched_value(op, count, rows) or nil
  return { dtype = input(op, count + 1).dtype, shape = shapes.join({ rows }, row), value = value }
end)

---The distinct slices along the axis in the second input, or the distinct elements of a vector; and their numbers.
---@param op opcost.Op
---@return opcost.TensorSpec distinct, opcost.TensorSpec numbers
local function unique(op)
  local shape, dtype = operands.shape(op, 1), op.attrs.out_idx
  local axes = not op:input(2) and {} or operands.integers(op, 2)
  if axes and #axes == 0 then shape = operands.ranked(op, 1, 1) end
  if not (shape and axes) then return like(op, shapes.filled(shape and #shape)), { dtype = dtype, shape = { -1 } } end
  local position = shapes.axis(axes[1] or 0, #shape)
  return like(op, shapes.with(shape, position, -1)), { dtype = dtype, shape = { shape[position] } }
end

local INT32_INDICES = { out_idx = "int32" }

rules:shape({ "Unique", "UniqueV2" }, unique, { outputs = { "y", "idx" }, defaults = INT32_INDICES })

rules:shape({ "UniqueWithCounts", "UniqueWithCountsV2" }, function(op)
  local distinct, numbers = unique(op)
  return distinct, numbers, { dtype = numbers.dtype, shape = { -1 } }
end, { outputs = { "y", "idx", "count" }, defaults = INT32_INDICES })

-- The gradient of a product finds the axes that it keeps in this way.
rules:shape("ListDiff", function(op)
  local all, unwanted = operands.integers(op, 1), operands.integers(op, 2)
  if not (all and unwanted) then return like(op, { -1 }), { dtype = op.attrs.out_idx, shape = { -1 } } end
  local dropped, kept, places = {}, {}, {}
  for _, element in ipairs(unwanted) do
    dropped[element] = true
  end
  for i, element in ipairs(all) do
    if not dropped[element] then kept[#kept + 1], places[#places + 1] = element, i - 1 end
  end
  return like(op, { #kept }, kept), { dtype = op.attrs.out_idx, shape = { #kept }, value = places }
end, { outputs = { "out", "idx" }, defaults = INT32_INDICES })

rules:shape("Bincount", function(op) return { dtype = input(op, 3).dtype, shape = { operands.dim(op, 2) } } end)

rules:shape("DenseBincount", function(op)
  local shape = operands.shape(op, 1)
  return { dtype = input(op, 3).dtype, shape = shape and shapes.with(shape, math.max(#shape, 1), operands.dim(op, 2)) }
end)

rules:shape("HistogramFixedWidth", function(op)
  return { dtype = op.attrs.dtype, shape = { operands.dim(op, 3) } }
end, { defaults = { dtype = "int32" } })

rules:shape({ "LowerBound", "UpperBound" }, function(op)
  return { dtype = op.attrs.out_type, shape = operands.ranked(op, 2, 2) }
end, { defaults = { out_type = "int32" } })

rules:shape({ "InTopK", "InTopKV2" }, function(op)
  return { dtype = "bool", shape = operands.fitting(op, 2, { operands.ranked(op, 1, 2)[1] }) }
end)

rules:shape("NthElement", function(op)
  local shape = operands.at_least(op, 1, 1)
  return like(op, shape and shapes.sub(shape, 1, #shape - 1))
end)

rules:shape("ApproxTopK", function(op)
  local shape, attrs = operands.shape(op, 1), op.attrs
  local k = attrs.aggregate_to_topk and operands.attr(op, "k") or -1
  shape = shape and shapes.with(shape, shapes.axis(attrs.reduction_dimension, #shape), k)
  return like(op, shape), { dtype = "int32", shape = shape }
end, { outputs = { "values", "indices" }, defaults = { reduction_dimension = -1, aggregate_to_topk = true } })

rules:shape("UnravelIndex", function(op)
  return like(op, shapes.join(operands.ranked(op, 2, 1), operands.shape(op, 1)))
end)

return rules.set
