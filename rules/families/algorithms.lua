-- Operation counts of algorithms that several dialects have, and that fit no family.
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("opcost.rules").product

local algorithms = {}

local OVERLAP = 4 * p.compare + 4 * p.add + p.multiply + p.divide + p.compare -- intersection over union, and its test

-- Operations of a fast transform of length n, over n log2(n): the usual count, that of radix-2 Cooley-Tukey.
local COMPLEX_FFT = 5
local REAL_FFT = COMPLEX_FFT / 2

-- Operations to factorise an m by n matrix, as a multiple of m n min(m, n). These are the textbook counts.
algorithms.FACTORS = {
  cholesky = 1 / 3, -- LDL too
  lu = 2 / 3,
  inverse = 2,
  least_squares = 2,
  reflections = 4 / 3, -- Householder's, or the matrix that they make
  qr = 8 / 3, -- both of those
  tridiagonal = 4 / 3,
  hessenberg = 10 / 3,
  singular_values = 8 / 3,
  singular_vectors = 21, -- each kind of vectors is with its values
  symmetric_eigenvalues = 4 / 3,
  symmetric_eigenvectors = 9,
  eigenvalues = 10,
  eigenvectors = 25,
}

---The comparisons of a binary search: one or more.
---@param length integer
---@return integer
function algorithms.search_steps(length) return math.ceil(math.log(math.max(length, 2), 2)) end

---@param transforms integer
---@param length integer
---@param real boolean
---@return number
function algorithms.fft(transforms, length, real)
  local stages = math.ceil(math.log(math.max(length, 1), 2))
  return product(transforms, length, stages) * (real and REAL_FFT or COMPLEX_FFT)
end

---Factorising a batch of m by n matrices, and solving with the factors, by the textbook counts.
---@param matrices opcost.Tensor
---@param factor number as in `algorithms.FACTORS`
---@param solve number? operations for each right-hand side, as a multiple of m n
---@param solutions opcost.Tensor? with `solve`
---@return opcost.Work
function algorithms.factorization(matrices, factor, solve, solutions)
  local dims = operands.dims(matrices, 2)
  local rows, columns = dims[#dims - 1], dims[#dims]
  local operations = factor * product(matrices.elements, math.min(rows, columns))
  if solve and solutions then operations = operations + solve * product(solutions.elements, rows) end
  return { ops = operations }
end

---Non-maximum suppression: each class sorts its boxes, and each box that it keeps is compared with the others.
---@param scores opcost.Tensor
---@param boxes integer
---@param limit opcost.Tensor? the most boxes to keep
---@return opcost.Work
function algorithms.suppression(scores, boxes, limit)
  local value = limit and limit.value
  local allowed = value and value[1] or boxes
  local kept = math.max(math.min(allowed, boxes), 0)
  local sort_comparisons = algorithms.search_steps(boxes)
  return {
    ops = product(scores.elements, sort_comparisons + product(kept, OVERLAP)),
    inaccurate = "how many boxes are kept depends on data, and counts as the most allowed",
  }
end

return algorithms
