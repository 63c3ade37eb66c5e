-- Sparse tensors, which are three: indices, values and a dense shape. Ragged tensors, which are splits and values.
local dims = require("shapes.dims")
local layout = require("shapes.layout")
local operands = require("shapes.tensorflow.operands")
local products = require("shapes.products")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, repeated = operands.input, operands.repeated

local rules = require("shapes.tensorflow.unmoved")()

---A sparse tensor with an unknown number of entries.
---@param dtype string?
---@param rank integer
---@param dense shapes.Shape
---@return opcost.TensorSpec indices, opcost.TensorSpec values, opcost.TensorSpec shape
local function sparse(dtype, rank, dense)
  local shape = { dtype = "int64", shape = { rank }, value = values.from_shape(dense) }
  return { dtype = "int64", shape = { -1, rank } }, { dtype = dtype, shape = { -1 } }, shape
end

---The rank of a sparse tensor among the inputs.
---@param op opcost.Op
---@param indices integer
---@param shape integer
---@return integer
local function rank_of(op, indices, shape)
  return dims.merge(operands.ranked(op, indices, 2)[2], operands.ranked(op, shape, 1)[1])
end

local SPARSE = { outputs = { "output_indices", "output_values", "output_shape" } }

rules:shape("SparseToDense", function(op)
  return { dtype = input(op, 3).dtype, shape = operands.stated_shape(op, 2) }
end)

rules:shape("SparseTensorDenseMatMul", function(op, ctx)
  operands.fitting(op, 1, { -1, 2 })
  local a, b = operands.stated_shape(op, 3, 2), operands.ranked(op, 4, 2)
  return { dtype = input(op, 4).dtype, shape = products.matmul(a, b, op.attrs.adjoint_a, op.attrs.adjoint_b, ctx) }
end, { defaults = { adjoint_a = false, adjoint_b = false } })

rules:shape("SparseTensorDenseAdd", operands.same_as(4))
rules:shape({ "SparseSoftmax", "SparseDenseCwiseAdd", "SparseDenseCwiseMul", "SparseDenseCwiseDiv" }, function(op)
  return { dtype = input(op, 2).dtype, shape = { operands.ranked(op, 1, 2)[1] } }
end)

rules:shape("SparseReorder", function(op)
  return operands.like(op, operands.ranked(op, 1, 2)), { dtype = input(op, 2).dtype, shape = operands.ranked(op, 2, 1) }
end, { outputs = { "output_indices", "output_values" } })

rules:shape("SparseReshape", function(op)
  local rank = operands.ranked(op, 3, 1)[1]
  local _, _, shape = sparse(nil, rank, reshapes.to(operands.stated_shape(op, 2), operands.elements(op, 3)))
  return operands.like(op, { operands.ranked(op, 1, 2)[1], rank }), shape
end, { outputs = { "output_indices", "output_shape" } })

rules:shape("SparseFillEmptyRows", function(op)
  local dense = operands.stated_shape(op, 3)
  local indices, entries = sparse(input(op, 2).dtype, rank_of(op, 1, 3))
  local empty = { dtype = "bool", shape = { dense and dense[1] or -1 } }
  return indices, entries, empty, { dtype = "int64", shape = { operands.ranked(op, 1, 2)[1] } }
end, { outputs = { "output_indices", "output_values", "empty_row_indicator", "reverse_index_map" } })

rules:shape("SparseFillEmptyRowsGrad", function(op)
  local dtype = input(op, 2).dtype
  return { dtype = dtype, shape = operands.ranked(op, 1, 1) }, { dtype = dtype, shape = {} }
end, { outputs = { "d_values", "d_default_value" } })

rules:shape("SparseSlice", function(op) return sparse(input(op, 2).dtype, rank_of(op, 1, 3)) end, SPARSE)

rules:shape("SparseAdd", function(op)
  return sparse(input(op, 2).dtype, operands.ranked(op, 3, 1)[1], operands.stated_shape(op, 3))
end, { outputs = { "sum_indices", "sum_values", "sum_shape" } })

rules:shape("SparseConcat", function(op)
  local count, entries = math.max(#op.inputs // 3, 1), 0
  for i = 1, count do
    entries = dims.add(entries, operands.ranked(op, i, 2)[1])
  end
  local indices, contents, shape = sparse(input(op, count + 1).dtype, rank_of(op, 1, 2 * count + 1))
  indices.shape[1], contents.shape[1] = entries, entries
  return indices, contents, shape
end, SPARSE)

---Each of three parts, as often as the split has results.
---@param op opcost.Op
---@param parts table
---@return table
local function for_each_split(op, parts)
  local count = operands.output_count(op, "num_split", 3)
  return repeated(repeated(repeated({}, parts[1], count), parts[2], count), parts[3], count)
end

rules:shape("SparseSplit", function(op)
  return table.unpack(for_each_split(op, { sparse(input(op, 3).dtype, rank_of(op, 2, 4)) }))
end, { outputs = function(op) return for_each_split(op, SPARSE.outputs) end })

rules:shape({ "SparseCross", "SparseCrossHashed" }, function(op)
  return sparse(op.attrs.out_type or "int64", 2)
end, SPARSE)
rules:shape("SparseCrossV2", function() return sparse("string", 2) end, SPARSE)

rules:shape({ "SparseReduceSum", "SparseReduceMax" }, function(op)
  local axes = operands.integers(op, 4)
  local shape = axes and layout.reduce(operands.stated_shape(op, 3), axes, op.attrs.keep_dims)
  return { dtype = input(op, 2).dtype, shape = shape }
end, { defaults = { keep_dims = false } })

rules:shape("SparseBincount", function(op)
  local dense = operands.stated_shape(op, 3)
  local shape = dense and shapes.with(dense, math.max(#dense, 1), operands.dim(op, 4))
  return { dtype = input(op, 5).dtype, shape = shape }
end)

rules:shape("RaggedBincount", function(op)
  return { dtype = input(op, 4).dtype, shape = { dims.grow(operands.ranked(op, 1, 1)[1], -1), operands.dim(op, 3) } }
end)

local SPLIT = { outputs = { "indices", "values", "shape" } }

rules:shape({ "StringSplit", "StringSplitV2" }, function(op)
  return sparse("string", 2, { operands.ranked(op, 1, 1)[1], -1 })
end, SPLIT)

local INT64_SPLITS = { Tsplits = "int64" }

---The splits of that many rows.
---@param op opcost.Op
---@param rows integer
---@return opcost.TensorSpec
local function splits_of(op, rows) return { dtype = op.attrs.Tsplits, shape = { dims.add(rows, 1) } } end

rules:shape("RaggedRange", function(op)
  local bounds = shapes.broadcast_all(operands.inputs(op, 1, 3))
  return splits_of(op, dims.product(bounds)), operands.like(op, { -1 })
end, { outputs = { "rt_nested_splits", "rt_dense_values" }, defaults = INT64_SPLITS })

rules:shape("UnicodeDecode", function(op)
  return splits_of(op, dims.product(operands.shape(op, 1))), { dtype = "int32", shape = { -1 } }
end, { outputs = { "row_splits", "char_values" }, defaults = INT64_SPLITS })

rules:shape("UnicodeEncode", function(op)
  return { dtype = "string", shape = { dims.grow(operands.ranked(op, 2, 1)[1], -1) } }
end)

rules:shape("StringNGrams", function(op)
  return { dtype = "string", shape = { -1 } }, input(op, 2)
end, { outputs = { "ngrams", "ngrams_splits" } })

---@param op opcost.Op
---@return integer
local function ragged_rank(op)
  return op.attrs.OUTPUT_RAGGED_RANK and operands.output_count(op, "OUTPUT_RAGGED_RANK") or op.output_count - 1
end

rules:shape("RaggedGather", function(op)
  local source = math.max(#op.inputs - 1, 1)
  local results = repeated({}, splits_of(op, -1), ragged_rank(op))
  local shape = shapes.with(operands.at_least(op, source, 1), 1, -1)
  results[#results + 1] = { dtype = input(op, source).dtype, shape = shape }
  return table.unpack(results)
end, {
  outputs = function(op)
    return repeated(repeated({}, "output_nested_splits", ragged_rank(op)), "output_dense_values", 1)
  end,
  defaults = INT64_SPLITS,
})

rules:shape("RaggedTensorToSparse", function(op)
  local flat = input(op, math.max(#op.inputs, 2))
  local indices, entries, shape = sparse(flat.dtype, flat.rank and flat.rank + #op.inputs - 1 or -1)
  indices.shape[1] = dims.product(flat.shape)
  entries.shape[1] = indices.shape[1]
  return indices, entries, shape
end, { outputs = { "sparse_indices", "sparse_values", "sparse_dense_shape" } })

-- A stated size of -1 is that of the longest row. Row ids come after the number of rows, which adds no dim.
rules:shape("RaggedTensorToTensor", function(op)
  local flat, partitions = operands.at_least(op, 2, 1), operands.attr(op, "row_partition_types")
  local outer = shapes.filled(#partitions + (partitions[1] == "FIRST_DIM_SIZE" and 0 or 1)) ---@cast outer -nil
  outer[1] = partitions[1] == "ROW_SPLITS" and dims.grow(operands.ranked(op, 4, 1)[1], -1) or operands.dim(op, 4)
  local shape = shapes.join(outer, shapes.sub(flat, 2))
  local dtype, stated = input(op, 2).dtype, operands.elements(op, 1)
  if input(op, 1).rank == 0 then return { dtype = dtype, shape = shape } end
  if not stated then return { dtype = dtype, shape = shapes.filled(shape and #shape) } end
  shape = shapes.ranked(shape, #stated, "the result")
  for i, size in ipairs(stated) do
    if size ~= -1 then shape[i] = values.to_dim(size) end
  end
  return { dtype = dtype, shape = shape }
end)

return rules.set
