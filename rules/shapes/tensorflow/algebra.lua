-- Einstein summation, diagonals, matrix factorisations and solvers, and Fourier transforms.
local dims = require("shapes.dims")
local einsum = require("shapes.einsum")
local fail = require("shapes.fail")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")

local input, like, join = operands.input, operands.like, shapes.join

local rules = require("shapes.tensorflow.unmoved")()

-- Only the dims under "..." broadcast here, so those with the same letter are equal.
rules:shape({ "Einsum", "XlaEinsum" }, function(op, ctx)
  return like(op, einsum.shape(operands.attr(op, "equation"), operands.inputs(op), ctx))
end)

---The parts of a batch of matrices.
---@param op opcost.Op
---@param i integer
---@return shapes.Shape batch, integer rows, integer columns
local function matrices(op, i)
  local shape = operands.at_least(op, i, 2)
  if not shape then return nil, -1, -1 end
  return shapes.sub(shape, 1, #shape - 2), shape[#shape - 1], shape[#shape]
end

---The parts of the first input, a batch of square matrices.
---@param op opcost.Op
---@param ctx opcost.Context
---@return shapes.Shape batch, integer size
local function squares(op, ctx)
  local batch, rows, columns = matrices(op, 1)
  if dims.conflict(rows, columns) then fail("square matrices expected, got %s", operands.shape(op, 1)) end
  return batch, dims.merge(rows, columns, ctx)
end

rules:shape({ "MatrixBandPart", "MatrixSetDiag", "MatrixSetDiagV2", "MatrixSetDiagV3" }, operands.same_as(1))
rules:shape("Diag", function(op) return like(op, join(operands.shape(op, 1), operands.shape(op, 1))) end)

rules:shape("DiagPart", function(op, ctx)
  local shape = operands.shape(op, 1)
  return like(op, shape and shapes.merge(shapes.sub(shape, 1, #shape // 2), shapes.sub(shape, #shape // 2 + 1), ctx))
end)

---The lowest and highest diagonal that an input names. The first versions have no such input, and mean the main one.
---@param op opcost.Op
---@param i integer
---@return integer? low, integer? high
local function band(op, i)
  if not op:input(i) then return 0, 0 end
  local k = operands.integers(op, i)
  if k and (#k < 1 or #k > 2 or k[1] > k[#k]) then fail("k must be one diagonal, or the lowest and the highest") end
  return k and k[1], k and k[#k]
end

rules:shape({ "MatrixDiag", "MatrixDiagV2", "MatrixDiagV3" }, function(op)
  local low, high = band(op, 2)
  local shape = operands.at_least(op, 1, low == high and 1 or 2)
  if not (shape and low and high) then return like(op, nil) end
  local batch, length = shapes.sub(shape, 1, #shape - (low == high and 1 or 2)), shape[#shape]
  local rows, columns = -1, -1 ---@type integer?, integer?
  if op:input(3) then rows, columns = operands.integer(op, 3), operands.integer(op, 4) end
  if not (rows and columns) then return like(op, join(batch, { -1, -1 })) end
  -- A size of -1 is the least that holds the diagonals; with both left out, the matrix is square.
  local above, below = math.max(low, 0), math.max(-high, 0)
  if rows < 0 and columns < 0 then above, below = math.max(above, below), math.max(above, below) end
  rows, columns = rows < 0 and dims.add(length, below) or rows, columns < 0 and dims.add(length, above) or columns
  return like(op, join(batch, { rows, columns }))
end)

rules:shape({ "MatrixDiagPart", "MatrixDiagPartV2", "MatrixDiagPartV3" }, function(op)
  local low, high = band(op, 2)
  if not (low and high) then return like(op, nil) end
  local batch, rows, columns = matrices(op, 1)
  local length = dims.min(dims.grow(rows, math.min(high, 0)), dims.grow(columns, -math.max(low, 0)))
  return like(op, join(batch, low == high and { length } or { high - low + 1, length }))
end)

rules:shape({ "Cholesky", "CholeskyGrad", "MatrixInverse", "MatrixSquareRoot", "MatrixLogarithm" }, function(op, ctx)
  local batch, size = squares(op, ctx)
  return like(op, join(batch, { size, size }))
end)

rules:shape("MatrixDeterminant", function(op, ctx) return like(op, (squares(op, ctx))) end)

rules:shape("LogMatrixDeterminant", function(op, ctx)
  local result = like(op, (squares(op, ctx)))
  return result, result
end, { outputs = { "sign", "log_abs_determinant" } })

rules:shape({ "MatrixSolve", "MatrixTriangularSolve", "BandedTriangularSolve", "MatrixSolveLs" }, function(op, ctx)
  local batch, _, unknowns = matrices(op, 1)
  local sides_batch, equations, sides = matrices(op, 2)
  if op.type ~= "MatrixSolveLs" then unknowns = shapes.merge({ unknowns }, { equations }, ctx)[1] end
  return like(op, join(shapes.broadcast(batch, sides_batch), { unknowns, sides }))
end)

rules:shape("TridiagonalSolve", operands.same_as(2))
rules:shape("TridiagonalMatMul", operands.same_as(4))

rules:shape("Lu", function(op, ctx)
  local batch, size = squares(op, ctx)
  return like(op, join(batch, { size, size })), { dtype = op.attrs.output_idx_type, shape = join(batch, { size }) }
end, { outputs = { "lu", "p" }, defaults = { output_idx_type = "int32" } })

rules:shape("Qr", function(op)
  local batch, rows, columns = matrices(op, 1)
  local inner = op.attrs.full_matrices and rows or dims.min(rows, columns)
  return like(op, join(batch, { rows, inner })), like(op, join(batch, { inner, columns }))
end, { outputs = { "q", "r" }, defaults = { full_matrices = false } })

rules:shape("Svd", function(op)
  local batch, rows, columns = matrices(op, 1)
  local rank, full = dims.min(rows, columns), op.attrs.full_matrices
  local s = like(op, join(batch, { rank }))
  if not op.attrs.compute_uv then return s, like(op, { 0 }), like(op, { 0 }) end
  local u, v = { rows, full and rows or rank }, { columns, full and columns or rank }
  return s, like(op, join(batch, u)), like(op, join(batch, v))
end, { outputs = { "s", "u", "v" }, defaults = { compute_uv = true, full_matrices = false } })

rules:shape({ "SelfAdjointEigV2", "Eig" }, function(op, ctx)
  local dtype, batch, size = op.attrs.Tout or input(op, 1).dtype, squares(op, ctx)
  local vectors = not op.attrs.compute_v and { 0 } or join(batch, { size, size })
  return { dtype = dtype, shape = join(batch, { size }) }, { dtype = dtype, shape = vectors }
end, { outputs = { "e", "v" }, defaults = { compute_v = true } })

rules:shape({ "FFT", "IFFT", "FFT2D", "IFFT2D", "FFT3D", "IFFT3D" }, operands.same_as(1))

---The input's shape, with its last dims as the second input states them.
---@param op opcost.Op
---@return shapes.Shape
local function transformed(op)
  local count = tonumber(op.type:match("%d")) or 1 --[[@as integer]]
  local shape = operands.at_least(op, 1, count)
  return shape and join(shapes.sub(shape, 1, #shape - count), operands.stated_shape(op, 2, count))
end

-- The spectrum of a real signal is symmetric, so half of it is kept.
rules:shape({ "RFFT", "RFFT2D", "RFFT3D" }, function(op)
  local shape = transformed(op)
  if shape and shape[#shape] ~= 0 then shape[#shape] = dims.add(dims.floor_divide(shape[#shape], 2), 1) end
  return { dtype = op.attrs.Tcomplex, shape = shape }
end, { defaults = { Tcomplex = "complex64" } })

rules:shape({ "IRFFT", "IRFFT2D", "IRFFT3D" }, function(op)
  return { dtype = op.attrs.Treal, shape = transformed(op) }
end, { defaults = { Treal = "float32" } })

return rules.set
