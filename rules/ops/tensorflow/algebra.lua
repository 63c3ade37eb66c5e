-- Matrix factorisations and solvers.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local matrices = require("ops.tensorflow.common.matrices")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local input, like, output = operands.input, operands.like, operands.output

local rules = api.new { dialect = "tensorflow" }

local join = shapes.join
local FACTORS = algorithms.FACTORS

---@class tensorflow.TextbookCounts
---@field factor number operations to factorise an m by n matrix, as a multiple of m n min(m, n)
---@field with_vectors? number the same where an iterative method computes the vectors too
---@field solve? number operations for each right-hand side, as a multiple of m n

---@param counts tensorflow.TextbookCounts
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function textbook(counts)
  return function(op)
    local wants_vectors = op.attrs.compute_uv ~= false and op.attrs.compute_v ~= false
    local factor = wants_vectors and counts.with_vectors or counts.factor
    return algorithms.factorization(input(op, 1), factor, counts.solve, counts.solve and output(op))
  end
end

---The parts of the first input, a batch of square matrices.
---@param op opcost.Op
---@param ctx opcost.Context
---@return shapes.Shape batch, integer size
local function squares(op, ctx)
  local batch, rows, columns = matrices.parts(op, 1)
  if dims.conflict(rows, columns) then fail("square matrices expected, got %s", operands.shape(op, 1)) end
  return batch, dims.merge(rows, columns, ctx)
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function square_result(op, ctx)
  local batch, size = squares(op, ctx)
  return like(op, join(batch, { size, size }))
end

rules:op("Cholesky", { shape = square_result, cost = textbook { factor = FACTORS.cholesky } })
rules:op({ "MatrixInverse", "CholeskyGrad" }, { shape = square_result, cost = textbook { factor = FACTORS.inverse } })

local SCHUR_METHOD = 28 -- the factor of a matrix function that is computed through the Schur decomposition

rules:op({ "MatrixSquareRoot", "MatrixLogarithm" }, {
  shape = square_result,
  cost = textbook { factor = SCHUR_METHOD },
})

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function one_for_each_matrix(op, ctx)
  local batch = squares(op, ctx)
  return like(op, batch)
end

local lu_cost = textbook { factor = FACTORS.lu }

rules:op("MatrixDeterminant", { shape = one_for_each_matrix, cost = lu_cost })

rules:op("LogMatrixDeterminant", {
  outputs = { "sign", "log_abs_determinant" },
  shape = function(op, ctx) return operands.copies(one_for_each_matrix(op, ctx), 2) end,
  cost = lu_cost,
})

rules:op("Lu", {
  defaults = { output_idx_type = "int32" },
  outputs = { "lu", "p" },
  shape = function(op, ctx)
    local batch, size = squares(op, ctx)
    local permutation = { dtype = op.attrs.output_idx_type, shape = join(batch, { size }) }
    return like(op, join(batch, { size, size })), permutation
  end,
  cost = lu_cost,
})

---Only a least-squares problem may have more or fewer equations than unknowns.
---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function solution(op, ctx)
  local batch, _, unknowns = matrices.parts(op, 1)
  local sides_batch, rows, sides = matrices.parts(op, 2)
  if op.type ~= "MatrixSolveLs" then unknowns = shapes.merge({ unknowns }, { rows }, ctx)[1] end
  return like(op, join(shapes.broadcast(batch, sides_batch), { unknowns, sides }))
end

rules:op("MatrixSolve", { shape = solution, cost = textbook { factor = FACTORS.lu, solve = 2 } })
rules:op("MatrixSolveLs", { shape = solution, cost = textbook { factor = FACTORS.least_squares, solve = 2 } })
rules:op("MatrixTriangularSolve", { shape = solution, cost = textbook { factor = 0, solve = 1 } })
rules:op("BandedTriangularSolve", { shape = solution, cost = textbook { factor = 0, solve = 2 } })
rules:op("TridiagonalSolve", { shape = operands.same_as(2), cost = textbook { factor = 0, solve = 2 } })
rules:op("TridiagonalMatMul", { shape = operands.same_as(4), weight = p.multiply + 2 * p.scaled_add })

rules:op("Qr", {
  defaults = { full_matrices = false },
  outputs = { "q", "r" },
  shape = function(op)
    local batch, rows, columns = matrices.parts(op, 1)
    local inner = op.attrs.full_matrices and rows or dims.min(rows, columns)
    return like(op, join(batch, { rows, inner })), like(op, join(batch, { inner, columns }))
  end,
  cost = textbook { factor = FACTORS.qr },
})

rules:op("Svd", {
  defaults = { compute_uv = true, full_matrices = false },
  outputs = { "s", "u", "v" },
  shape = function(op)
    local batch, rows, columns = matrices.parts(op, 1)
    local rank = dims.min(rows, columns)
    local singular_values = like(op, join(batch, { rank }))
    if not op.attrs.compute_uv then return singular_values, like(op, { 0 }), like(op, { 0 }) end
    local u, v = { rows, rank }, { columns, rank }
    if op.attrs.full_matrices then u, v = { rows, rows }, { columns, columns } end
    return singular_values, like(op, join(batch, u)), like(op, join(batch, v))
  end,
  cost = textbook { factor = FACTORS.singular_values, with_vectors = FACTORS.singular_vectors },
})

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec values
---@return opcost.TensorSpec vectors
local function eigen_results(op, ctx)
  local dtype = op.attrs.Tout or input(op, 1).dtype
  local batch, size = squares(op, ctx)
  local eigenvalues = { dtype = dtype, shape = join(batch, { size }) }
  if not op.attrs.compute_v then return eigenvalues, { dtype = dtype, shape = { 0 } } end
  return eigenvalues, { dtype = dtype, shape = join(batch, { size, size }) }
end

---@param counts tensorflow.TextbookCounts
---@return opcost.OpRules
local function eigen(counts)
  return { defaults = { compute_v = true }, outputs = { "e", "v" }, shape = eigen_results, cost = textbook(counts) }
end

rules:op("SelfAdjointEigV2", eigen {
  factor = FACTORS.symmetric_eigenvalues,
  with_vectors = FACTORS.symmetric_eigenvectors,
})
rules:op("Eig", eigen { factor = FACTORS.eigenvalues, with_vectors = FACTORS.eigenvectors })

return rules
