-- Ragged tensors, which are row splits and values.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local sparse_tensors = require("ops.tensorflow.common.sparse_tensors")
local values = require("shapes.values")

local input, like, output = operands.input, operands.like, operands.output

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local INT64_SPLITS = { Tsplits = "int64" }

local rearrange = costs.copy("rearrange")

rules:op("RaggedBincount", {
  shape = function(op)
    local rows = sparse_tensors.rows_in_splits(op, 1)
    return { dtype = input(op, 4).dtype, shape = { rows, operands.dim(op, 3) } }
  end,
  cost = costs.per_element(p.add, 2),
})

rules:op("RaggedRange", {
  defaults = INT64_SPLITS,
  outputs = { "rt_nested_splits", "rt_dense_values" },
  shape = function(op)
    local bounds = shapes.broadcast_all(operands.inputs(op, 1, 3))
    return sparse_tensors.row_splits(op, dims.product(bounds)), like(op, { -1 })
  end,
  cost = rearrange,
})

---The outputs of a gather: splits for each ragged dim, and then the values.
---@param op opcost.Op
---@param splits any
---@param last any
---@return table
local function splits_then_values(op, splits, last)
  local ragged_rank = op.output_count - 1
  if op.attrs.OUTPUT_RAGGED_RANK then ragged_rank = operands.output_count(op, "OUTPUT_RAGGED_RANK") end
  local list = operands.repeated({}, splits, ragged_rank)
  table.insert(list, last)
  return list
end

rules:op("RaggedGather", {
  defaults = INT64_SPLITS,
  outputs = function(op) return splits_then_values(op, "output_nested_splits", "output_dense_values") end,
  shape = function(op)
    local source = math.max(#op.inputs - 1, 1)
    local shape = shapes.with(operands.at_least(op, source, 1), 1, -1)
    local gathered = { dtype = input(op, source).dtype, shape = shape }
    return table.unpack(splits_then_values(op, sparse_tensors.row_splits(op, -1), gathered))
  end,
  cost = function(op)
    local gathered = output(op, math.max(#op.outputs, 1))
    return { ops = gathered.elements, read = gathered.bytes, dtype = gathered.dtype }
  end,
})

rules:op("RaggedTensorToSparse", {
  outputs = { "sparse_indices", "sparse_values", "sparse_dense_shape" },
  shape = function(op)
    local flat = input(op, math.max(#op.inputs, 2))
    local ragged_rank = #op.inputs - 1
    local rank = flat.rank and flat.rank + ragged_rank or -1
    return sparse_tensors.parts(flat.dtype, rank, nil, dims.product(flat.shape))
  end,
  cost = rearrange,
})

---The dims of a ragged tensor that come from its row partitions, which start at the fourth input.
---@param op opcost.Op
---@return integer[]
local function partitioned_dims(op)
  local partitions = operands.attr(op, "row_partition_types")
  -- Row ids come after the number of rows, which adds no dim.
  local rank = partitions[1] == "FIRST_DIM_SIZE" and #partitions or #partitions + 1
  local shape = shapes.filled(rank) ---@cast shape -nil
  if partitions[1] == "ROW_SPLITS" then
    shape[1] = sparse_tensors.rows_in_splits(op, 4)
  else
    shape[1] = operands.dim(op, 4)
  end
  return shape
end

---A stated size of -1 is that of the longest row, and a scalar in place of the sizes states none.
---@param op opcost.Op
---@return shapes.Shape
local function dense_shape(op)
  local flat = operands.at_least(op, 2, 1)
  local shape = shapes.join(partitioned_dims(op), shapes.sub(flat, 2))
  if input(op, 1).rank == 0 then return shape end
  local stated = operands.elements(op, 1)
  if not stated then return shapes.filled(shape and #shape) end
  shape = shapes.ranked(shape, #stated, "the result")
  for i, size in ipairs(stated) do
    if size ~= -1 then shape[i] = values.to_dim(size) end
  end
  return shape
end

rules:op("RaggedTensorToTensor", {
  shape = function(op) return { dtype = input(op, 2).dtype, shape = dense_shape(op) } end,
  cost = rearrange,
})

return rules
