-- Sparse tensors. Most ops take one as their first three inputs, and their work follows the entries that are stored.
local api = require("opcost.rules")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local normalization = require("families.normalization")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local products = require("shapes.products")
local reduction = require("families.reduction")
local reshapes = require("shapes.reshapes")
local sparse_tensors = require("ops.tensorflow.common.sparse_tensors")

local input, like, output = operands.input, operands.like, operands.output

local rules = api.new { dialect = "tensorflow" }

local PARTS = { "output_indices", "output_values", "output_shape" }

local rearrange = costs.copy("rearrange")

---The rank of a sparse tensor among the inputs.
---@param op opcost.Op
---@param indices integer
---@param shape integer
---@return integer
local function rank_of(op, indices, shape)
  return dims.merge(operands.ranked(op, indices, 2)[2], operands.length(op, shape))
end

---How many entries the indices in an input name.
---@param op opcost.Op
---@param indices integer
---@return integer
local function entries_of(op, indices) return operands.ranked(op, indices, 2)[1] end

---The cost of that many operations for each of the values in the second input.
---@param weight number
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function per_entry(weight) return costs.per_element(weight, 2) end

---The cost of combining each entry into a dense result.
---@param op opcost.Op
---@return opcost.Work
local function accumulation_cost(op)
  return indexing.scatter(op, { table = output(op), indices = op:input(1), updates = input(op, 2), combine = p.add })
end

rules:op("SparseToDense", {
  shape = operands.stated_by(2, 3),
  cost = function(op)
    local indices, updates = input(op, 1), input(op, 3)
    local work = indexing.scatter(op, { table = output(op), indices = indices, updates = updates })
    if updates.rank ~= 0 then return work end
    -- One value is written at every index.
    local entries = counted.dims(indices)[1] or 1
    return costs.broadcast_updates(work, updates, entries, 1)
  end,
})

rules:op("SparseTensorDenseMatMul", {
  defaults = { adjoint_a = false, adjoint_b = false },
  shape = function(op, ctx)
    operands.fitting(op, 1, { -1, 2 })
    local a = operands.stated_shape(op, 3, 2)
    local b = operands.ranked(op, 4, 2)
    return { dtype = input(op, 4).dtype, shape = products.matmul(a, b, op.attrs.adjoint_a, op.attrs.adjoint_b, ctx) }
  end,
  -- Each entry scales one row of the dense matrix. That is no dense contraction, so it counts as `ops`.
  cost = function(op)
    local dense = input(op, 4)
    local rows, columns = table.unpack(counted.dims(dense, 2))
    local row_length = op.attrs.adjoint_b and rows or columns
    local touched = api.product(input(op, 2).elements, row_length)
    local read = { [4] = counted.bytes(dense, touched) }
    return { ops = api.product(touched, p.scaled_add), read = read, dtype = dense.dtype }
  end,
})

rules:op("SparseTensorDenseAdd", { shape = operands.same_as(4), cost = accumulation_cost })

rules:op({ "SparseReduceSum", "SparseReduceMax" }, {
  defaults = { keep_dims = false },
  shape = function(op)
    local axes = operands.integers(op, 4)
    local shape = axes and layout.reduce(operands.stated_shape(op, 3), axes, op.attrs.keep_dims)
    return { dtype = input(op, 2).dtype, shape = shape }
  end,
  cost = accumulation_cost,
})

---@param op opcost.Op
---@return opcost.TensorSpec
local function new_values(op) return { dtype = input(op, 2).dtype, shape = { entries_of(op, 1) } } end

rules:op("SparseSoftmax", { shape = new_values, cost = per_entry(normalization.weights.softmax) })
rules:op("SparseDenseCwiseAdd", { shape = new_values, cost = per_entry(p.add) })
rules:op("SparseDenseCwiseMul", { shape = new_values, cost = per_entry(p.multiply) })
rules:op("SparseDenseCwiseDiv", { shape = new_values, cost = per_entry(p.divide) })

rules:op("SparseReorder", {
  outputs = { "output_indices", "output_values" },
  shape = function(op)
    local indices = like(op, operands.ranked(op, 1, 2))
    return indices, { dtype = input(op, 2).dtype, shape = operands.ranked(op, 2, 1) }
  end,
  cost = function(op) return reduction.sort(op, 1, input(op, 2).elements) end,
})

rules:op("SparseReshape", {
  outputs = { "output_indices", "output_shape" },
  shape = function(op)
    local rank = operands.length(op, 3)
    local dense = reshapes.to(operands.stated_shape(op, 2), operands.elements(op, 3))
    return like(op, { entries_of(op, 1), rank }), sparse_tensors.dense_shape(rank, dense)
  end,
  weight = p.scaled_add + p.modulo,
})

rules:op("SparseFillEmptyRows", {
  outputs = { "output_indices", "output_values", "empty_row_indicator", "reverse_index_map" },
  shape = function(op)
    local dense = operands.stated_shape(op, 3)
    local rows = dense and dense[1] or -1
    local indices, entries = sparse_tensors.parts(input(op, 2).dtype, rank_of(op, 1, 3))
    return indices, entries, { dtype = "bool", shape = { rows } }, { dtype = "int64", shape = { entries_of(op, 1) } }
  end,
  cost = rearrange,
})

rules:op("SparseFillEmptyRowsGrad", {
  outputs = { "d_values", "d_default_value" },
  shape = function(op)
    local dtype = input(op, 2).dtype
    return { dtype = dtype, shape = operands.ranked(op, 1, 1) }, { dtype = dtype, shape = {} }
  end,
  cost = per_entry(p.add),
})

rules:op("SparseSlice", {
  outputs = PARTS,
  shape = function(op) return sparse_tensors.parts(input(op, 2).dtype, rank_of(op, 1, 3)) end,
  cost = per_entry(p.clip),
})

rules:op("SparseAdd", {
  outputs = { "sum_indices", "sum_values", "sum_shape" },
  shape = function(op)
    local rank = operands.length(op, 3)
    return sparse_tensors.parts(input(op, 2).dtype, rank, operands.stated_shape(op, 3))
  end,
  cost = per_entry(p.add),
})

-- The inputs are all the indices, then all the values, then all the shapes.
rules:op("SparseConcat", {
  outputs = PARTS,
  shape = function(op)
    local count = math.max(#op.inputs // #PARTS, 1)
    local entries = 0
    for i = 1, count do
      entries = dims.add(entries, entries_of(op, i))
    end
    local dtype = input(op, count + 1).dtype
    return sparse_tensors.parts(dtype, rank_of(op, 1, 2 * count + 1), nil, entries)
  end,
  cost = rearrange,
})

---Each of three parts, as often as the split has results.
---@param op opcost.Op
---@param parts table
---@return table
local function for_each_split(op, parts)
  return operands.each_repeated(parts, operands.output_count(op, "num_split", #PARTS))
end

rules:op("SparseSplit", {
  outputs = function(op) return for_each_split(op, PARTS) end,
  shape = function(op)
    local parts = { sparse_tensors.parts(input(op, 3).dtype, rank_of(op, 2, 4)) }
    return table.unpack(for_each_split(op, parts))
  end,
  cost = rearrange,
})

---@param op opcost.Op
---@return opcost.Work
local function cross_cost(op) return elementwise(op, p.hash, output(op, 2)) end

rules:op({ "SparseCross", "SparseCrossHashed" }, {
  outputs = PARTS,
  shape = function(op) return sparse_tensors.parts(op.attrs.out_type or "int64", 2) end,
  cost = cross_cost,
})

rules:op("SparseCrossV2", {
  outputs = PARTS,
  shape = function() return sparse_tensors.parts("string", 2) end,
  cost = cross_cost,
})

rules:op("SparseBincount", {
  shape = function(op)
    local shape = operands.stated_shape(op, 3)
    if shape then shape[math.max(#shape, 1)] = operands.dim(op, 4) end
    return { dtype = input(op, 5).dtype, shape = shape }
  end,
  cost = per_entry(p.add),
})

return rules
