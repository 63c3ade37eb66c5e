-- Einstein summation, diagonals, matrix factorisations and solvers, and Fourier transforms.
local copy = require("families.copy")
local einsum = require("families.einsum")
local fft = require("families.algorithms").fft
local operands = require("families.operands")
local p = require("families.primitives")
local api = require("opcost.rules")

local input, output, product = operands.input, operands.output, api.product

local rules = require("shapes.tensorflow.unmoved")()

rules:cost({ "Einsum", "XlaEinsum" }, function(op) return einsum(op, operands.attr(op, "equation")) end)

rules:elementwise { MatrixBandPart = p.clip + p.select, TridiagonalMatMul = p.multiply + 2 * p.scaled_add }

rules:cost({
  "Diag", "MatrixDiag", "MatrixDiagV2", "MatrixDiagV3", "MatrixSetDiag", "MatrixSetDiagV2", "MatrixSetDiagV3",
}, function(op) return copy.whole(op, "pad") end)

rules:cost({ "DiagPart", "MatrixDiagPart", "MatrixDiagPartV2", "MatrixDiagPartV3" }, function(op)
  return copy.slice(op)
end)

---The rows and columns of the matrices in an input.
---@param op opcost.Op
---@param i integer
---@return integer, integer
local function matrix_size(op, i)
  local dims = operands.dims(input(op, i), 2)
  return dims[#dims - 1], dims[#dims]
end

---The textbook operation counts, as multiples of m n min(m, n) for an m by n matrix, and of m n for each right-hand
---side. Where vectors are computed too, an iterative method takes `with_vectors`.
---@param ops string|string[]
---@param counts { factor: number, solve: number?, with_vectors: number? }
local function factorises(ops, counts)
  rules:cost(ops, function(op)
    local elements, attrs = input(op, 1).elements, op.attrs
    local factor = attrs.compute_uv ~= false and attrs.compute_v ~= false and counts.with_vectors or counts.factor
    local operations = factor * product(elements, math.min(matrix_size(op, 1)))
    if counts.solve then operations = operations + counts.solve * product(output(op).elements, (matrix_size(op, 1))) end
    return { ops = operations }
  end)
end

factorises("Cholesky", { factor = 1 / 3 })
factorises({ "Lu", "MatrixDeterminant", "LogMatrixDeterminant" }, { factor = 2 / 3 })
factorises({ "MatrixInverse", "CholeskyGrad" }, { factor = 2 })
factorises("Qr", { factor = 8 / 3 })
factorises("MatrixSolve", { factor = 2 / 3, solve = 2 })
factorises({ "MatrixTriangularSolve" }, { factor = 0, solve = 1 })
factorises({ "BandedTriangularSolve", "TridiagonalSolve" }, { factor = 0, solve = 2 })
factorises("MatrixSolveLs", { factor = 2, solve = 2 })
factorises("SelfAdjointEigV2", { factor = 4 / 3, with_vectors = 9 })
factorises("Svd", { factor = 8 / 3, with_vectors = 21 })
factorises("Eig", { factor = 10, with_vectors = 25 })
factorises({ "MatrixSquareRoot", "MatrixLogarithm" }, { factor = 28 })

rules:cost({
  "FFT", "IFFT", "FFT2D", "IFFT2D", "FFT3D", "IFFT3D", "RFFT", "IRFFT", "RFFT2D", "IRFFT2D", "RFFT3D", "IRFFT3D",
}, function(op)
  local count, real = tonumber(op.type:match("%d")) or 1, op.type:find("RFFT") ~= nil
  local dims = operands.dims(output(op), count)
  -- A real transform keeps half of its spectrum, and one more bin.
  if op.type:sub(1, 1) == "R" then dims[#dims] = math.max(2 * (dims[#dims] - 1), 0) end
  return { ops = fft(operands.span(dims, 1, #dims - count), operands.span(dims, #dims - count + 1, #dims), real) }
end)

return rules.set
