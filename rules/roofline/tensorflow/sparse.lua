-- TensorFlow's sparse and ragged tensors. The work follows the entries that are stored.
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")
local api = require("opcost.rules")

local input, output = operands.input, operands.output

local rules = require("shapes.tensorflow.unmoved")()

-- Each entry scales one row of the dense matrix. That is no dense contraction, so it counts as `ops`.
rules:cost("SparseTensorDenseMatMul", function(op)
  local dense = input(op, 4)
  local touched = api.product(input(op, 2).elements, operands.dims(dense, 2)[op.attrs.adjoint_b and 1 or 2])
  local read = { [4] = operands.bytes(dense, touched) }
  return { ops = api.product(touched, p.scaled_add), read = read, dtype = dense.dtype }
end)

rules:cost("SparseToDense", function(op)
  return indexing.scatter(op, { table = output(op), updates = input(op, 3) })
end)

rules:cost({ "SparseTensorDenseAdd", "SparseReduceSum", "SparseReduceMax" }, function(op)
  return indexing.scatter(op, { table = output(op), updates = input(op, 2), combine = p.add })
end)

---Ops that do that many operations for each of the values in their second input.
---@param weight number
---@param ops string|string[]
local function per_entry(weight, ops)
  rules:cost(ops, function(op) return elementwise(op, weight, input(op, 2)) end)
end

per_entry(p.add, { "SparseAdd", "SparseDenseCwiseAdd", "SparseFillEmptyRowsGrad", "SparseBincount", "RaggedBincount" })
per_entry(p.multiply, "SparseDenseCwiseMul")
per_entry(p.divide, "SparseDenseCwiseDiv")
per_entry(p.clip, "SparseSlice")
per_entry(normalization.weights.softmax, "SparseSoftmax")

rules:elementwise { SparseReshape = p.scaled_add + p.modulo }
rules:cost("SparseReorder", function(op) return reduction.sort(op, 1, input(op, 2).elements) end)

rules:cost({ "SparseCross", "SparseCrossV2", "SparseCrossHashed" }, function(op)
  return elementwise(op, p.hash, output(op, 2))
end)

rules:cost({
  "SparseConcat", "SparseSplit", "SparseFillEmptyRows", "RaggedRange", "RaggedTensorToSparse", "RaggedTensorToTensor",
}, function(op) return copy.whole(op, "rearrange") end)

rules:cost("RaggedGather", function(op)
  local gathered = output(op, math.max(#op.outputs, 1))
  return { ops = gathered.elements, read = gathered.bytes, dtype = gathered.dtype }
end)

return rules.set
