-- Ops that combine, share out or interleave rows by their ids.
local api = require("opcost.rules")
local copy = require("families.copy")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local indexing = require("families.indexing")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local selections = require("shapes.selections")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like, output = operands.input, operands.like, operands.output

local rules = api.new { dialect = "tensorflow" }

---The dims of one row of `data`, whose leading dims are those of `ids`.
---@param data shapes.Shape
---@param ids shapes.Shape
---@param ctx opcost.Context
---@return shapes.Shape
local function row_of(data, ids, ctx)
  if not (data and ids) then return nil end
  local leading = shapes.sub(data, 1, #ids)
  if #ids > #data or not shapes.compatible(leading, ids) then
    fail("the indices %s do not match the leading dims of %s", ids, data)
  end
  shapes.merge(leading, ids, ctx)
  return shapes.sub(data, #ids + 1)
end

---One more than the largest id in an input, if they are known.
---@param op opcost.Op
---@param i integer
---@return integer
local function rows_named(op, i)
  local ids = operands.integers(op, i)
  if not ids then return -1 end
  local largest = -1
  for _, id in ipairs(ids) do
    largest = math.max(largest, id, 0)
  end
  return largest < 0 and 0 or dims.add(largest, 1)
end

---Each row of the data is combined into its segment's.
---@param op opcost.Op
---@return opcost.Work
local function segment_cost(op)
  local result = output(op)
  return indexing.scatter(op, {
    table = result,
    indices = op:input(2),
    updates = input(op, 1),
    row = costs.row_elements(result, 1),
    combine = p.add,
  })
end

---The largest id says how many segments there are.
---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function named_segments(op, ctx)
  local row = row_of(operands.shape(op, 1), operands.ranked(op, 2, 1), ctx)
  return like(op, shapes.join({ rows_named(op, 2) }, row))
end

rules:op({ "SegmentSum", "SegmentProd", "SegmentMin", "SegmentMax" }, { shape = named_segments, cost = segment_cost })

rules:op("SegmentMean", {
  shape = named_segments,
  cost = function(op)
    local work = segment_cost(op)
    if work.geometry then work.ops = api.sum(work.ops, api.product(output(op).elements, p.multiply)) end
    return work
  end,
})

---The third input says how many segments there are.
---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function stated_segments(op, ctx)
  local row = row_of(operands.shape(op, 1), operands.shape(op, 2), ctx)
  return like(op, shapes.join({ operands.dim(op, 3) }, row))
end

rules:op({
  "UnsortedSegmentSum", "UnsortedSegmentProd", "UnsortedSegmentMin", "UnsortedSegmentMax", "SegmentSumV2",
  "SegmentProdV2", "SegmentMinV2", "SegmentMaxV2",
}, { shape = stated_segments, cost = segment_cost })
rules:op("UnsortedSegmentJoin", { shape = stated_segments, cost = costs.strings })

---`rows` rows like those of the first input. The next two inputs pair an index with a segment.
---@param op opcost.Op
---@param rows integer
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function sparse_segments(op, rows, ctx)
  shapes.merge(operands.ranked(op, 2, 1), operands.ranked(op, 3, 1), ctx)
  return like(op, shapes.with(operands.at_least(op, 1, 1), 1, rows))
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function sparse_by_ids(op, ctx) return sparse_segments(op, rows_named(op, 3), ctx) end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function sparse_by_count(op, ctx) return sparse_segments(op, operands.dim(op, 4), ctx) end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec rows
---@return opcost.TensorSpec indices
local function sparse_with_indices(op, ctx)
  return sparse_segments(op, -1, ctx), { dtype = input(op, 2).dtype, shape = { -1 } }
end

---One row of the first input is read for each index. A gradient does the same with indices and segments exchanged.
---@param scaling number operations for each element of the result
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function sparse_segment_cost(scaling)
  return function(op)
    local data, indices = input(op, 1), input(op, 2)
    local row = costs.row_elements(data, 1)
    local touched = api.product(indices.elements, row)
    local geometry = {
      elements = touched,
      row = row,
      rows = indices.elements,
      table_elements = data.elements,
      operands = { source = data, indices = indices },
    }
    local ops = api.sum(api.product(touched, p.add), api.product(output(op).elements, scaling))
    return { family = "gather", geometry = geometry, ops = ops, read = { counted.bytes(data, touched) } }
  end
end

---@param stem string
---@param scaling number
local function sparse_segment_ops(stem, scaling)
  local cost = sparse_segment_cost(scaling)
  rules:op(stem, { shape = sparse_by_ids, cost = cost })
  rules:op({ stem .. "WithNumSegments", stem .. "Grad" }, { shape = sparse_by_count, cost = cost })
  rules:op(stem .. "GradV2", {
    outputs = { "output", "sorted_unique_indices" },
    shape = sparse_with_indices,
    cost = cost,
  })
end

sparse_segment_ops("SparseSegmentSum", 0)
sparse_segment_ops("SparseSegmentMean", p.multiply)
sparse_segment_ops("SparseSegmentSqrtN", p.multiply)

rules:op("DynamicPartition", {
  shape = function(op, ctx)
    local row = row_of(operands.shape(op, 1), operands.shape(op, 2), ctx)
    local rows = dims.product(operands.shape(op, 2))
    local count = operands.output_count(op, "num_partitions")
    local parts = {}
    for i = 1, count do
      local share = selections.even_part(rows, count, i - 1)
      parts[i] = selections.sized(input(op, 1).dtype, shapes.join({ -1 }, row), 1, share)
    end
    return table.unpack(parts)
  end,
  -- However the rows are shared out, each is written once.
  cost = function(op)
    local data = input(op, 1)
    local geometry = { kind = "split", axis = 0, parts = #op.outputs, elements = data.elements }
    return { family = "copy", geometry = geometry, written = data.bytes, output_bytes = data.bytes }
  end,
})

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

---The first half of a stitch's inputs are indices, and the second half their data.
---@param op opcost.Op
---@return integer
local function stitched_parts(op) return math.max(#op.inputs // 2, 1) end

rules:op({ "DynamicStitch", "ParallelDynamicStitch" }, {
  shape = function(op, ctx)
    local count = stitched_parts(op)
    local rows, row = 0, nil
    for part = 1, count do
      rows = dims.max(rows, rows_named(op, part))
      local own_row = row_of(operands.shape(op, count + part), operands.shape(op, part), ctx)
      row = shapes.merge(row, own_row, ctx)
    end
    local result = { dtype = input(op, count + 1).dtype, shape = shapes.join({ rows }, row) }
    if row and #row == 0 then result.value = stitched_value(op, count, rows) end
    return result
  end,
  cost = function(op) return copy.whole(op, "rearrange", { source = op:input(stitched_parts(op) + 1) }) end,
})

return rules
