-- Diagonals, matrix factorisations and solvers, and Fourier transforms.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local SQUARES, TALL, SIDES = "f32[2,6,6]", "f32[6,3]", "f32[2,6,5]"
local CUBED = 2 * 6 * 6 * 6 -- n^3 for each of the two square matrices
local TALL_CUBED = 6 * 3 * 3 -- m n^2
local SUBSTITUTION = 2 * 5 * 6 * 6 -- n^2 for each right-hand side
local AUTOMATIC, FILL = "i32[]={-1}", "f32[]"

-- A transform of length n takes 5 n log2(n) operations, and half as many on real numbers.
local SIGNAL, SPECTRUM, HALF_SPECTRUM = "f32[3,2,4,8]", "c64[3,2,4,8]", "c64[3,2,4,5]"
local POINTS = 3 * 2 * 4 * 8
local LENGTHS = { "i32[1]={8}", "i32[2]={4,8}", "i32[3]={2,4,8}" }

return kit.rows {
  { "Diag", { "f32[2,3]" }, gives = { "f32[2,3,2,3]" }, ops = 0, read = 6 * 4, written = 36 * 4 },
  { "DiagPart", { "f32[2,3,2,3]" }, gives = { "f32[2,3]" }, ops = 0, read = 6 * 4, written = 6 * 4 },
  { "MatrixDiag", { "f32[2,6]" }, gives = { SQUARES }, ops = 0, written = 72 * 4 },
  { { "MatrixDiagV2", "MatrixDiagV3" }, { "f32[2,5]", "i32[]={1}", AUTOMATIC, AUTOMATIC, FILL },
    gives = { SQUARES }, ops = 0, written = 72 * 4 },
  { "MatrixDiagPart", { SIDES }, gives = { "f32[2,5]" }, ops = 0, read = 10 * 4 },
  { { "MatrixDiagPartV2", "MatrixDiagPartV3" }, { SIDES, "i32[2]={1,3}", FILL },
    gives = { "f32[2,3,4]" }, ops = 0, read = 24 * 4 },
  { "MatrixSetDiag", { SIDES, "f32[2,5]" }, gives = { SIDES }, ops = 0, written = 60 * 4 },
  { { "MatrixSetDiagV2", "MatrixSetDiagV3" }, { SIDES, "f32[2,4]", "i32[]={1}" },
    gives = { SIDES }, ops = 0, written = 60 * 4 },
  { "MatrixBandPart", { SIDES, "i64[]", "i64[]" }, gives = { SIDES }, ops = 60 * 3 }, -- two bounds and a select
  { "TridiagonalMatMul", { "f32[2,1,6]", "f32[2,1,6]", "f32[2,1,6]", SIDES }, gives = { SIDES }, ops = 60 * (3 + 2) },

  -- The leading terms of the textbook counts.
  { "Cholesky", { SQUARES }, gives = { SQUARES }, ops = CUBED // 3 },
  { "CholeskyGrad", { SQUARES, SQUARES }, gives = { SQUARES }, ops = 2 * CUBED },
  { "Lu", { SQUARES }, gives = { SQUARES, "i32[2,6]" }, ops = 2 * CUBED // 3 },
  { "MatrixDeterminant", { SQUARES }, gives = { "f32[2]" }, ops = 2 * CUBED // 3 },
  { "LogMatrixDeterminant", { SQUARES }, gives = { "f32[2]", "f32[2]" }, ops = 2 * CUBED // 3 },
  { "MatrixInverse", { SQUARES }, gives = { SQUARES }, ops = 2 * CUBED },
  { "MatrixSquareRoot", { SQUARES }, gives = { SQUARES }, ops = 28 * CUBED },
  { "MatrixLogarithm", { "c64[2,6,6]" }, gives = { "c64[2,6,6]" }, ops = 28 * CUBED },
  { "Qr", { TALL }, gives = { TALL, "f32[3,3]" }, ops = 8 * TALL_CUBED // 3 },
  { "Svd", { TALL }, gives = { "f32[3]", TALL, "f32[3,3]" }, ops = 21 * TALL_CUBED },
  { "Svd", { TALL }, { compute_uv = false },
    gives = { "f32[3]", "f32[0]", "f32[0]" }, ops = 8 * TALL_CUBED // 3, when = "without vectors" },
  { "SelfAdjointEigV2", { SQUARES }, gives = { "f32[2,6]", SQUARES }, ops = 9 * CUBED },
  { "Eig", { SQUARES }, { Tout = "complex64" }, gives = { "c64[2,6]", "c64[2,6,6]" }, ops = 25 * CUBED },
  { "MatrixSolve", { SQUARES, SIDES }, gives = { SIDES }, ops = 2 * CUBED // 3 + 2 * SUBSTITUTION },
  { "MatrixTriangularSolve", { SQUARES, SIDES }, gives = { SIDES }, ops = SUBSTITUTION },
  { "MatrixSolveLs", { TALL, "f32[6,5]", "f64[]" }, gives = { "f32[3,5]" }, ops = 2 * TALL_CUBED + 2 * 6 * 3 * 5 },
  -- A multiply and an add for each result and each of three bands.
  { { "BandedTriangularSolve", "TridiagonalSolve" }, { "f32[2,3,6]", SIDES }, gives = { SIDES }, ops = 60 * 3 * 2 },

  { { "FFT", "IFFT" }, { SPECTRUM }, gives = { SPECTRUM }, ops = 5 * POINTS * 3 },
  { { "FFT2D", "IFFT2D" }, { SPECTRUM }, gives = { SPECTRUM }, ops = 5 * POINTS * 5 },
  { { "FFT3D", "IFFT3D" }, { SPECTRUM }, gives = { SPECTRUM }, ops = 5 * POINTS * 6 },
  { "RFFT", { SIGNAL, LENGTHS[1] }, gives = { HALF_SPECTRUM }, ops = 5 * POINTS * 3 // 2 },
  { "RFFT2D", { SIGNAL, LENGTHS[2] }, gives = { HALF_SPECTRUM }, ops = 5 * POINTS * 5 // 2 },
  { "RFFT3D", { SIGNAL, LENGTHS[3] }, gives = { HALF_SPECTRUM }, ops = 5 * POINTS * 6 // 2 },
  { "IRFFT", { HALF_SPECTRUM, LENGTHS[1] }, gives = { SIGNAL }, ops = 5 * POINTS * 3 // 2 },
  { "IRFFT2D", { HALF_SPECTRUM, LENGTHS[2] }, gives = { SIGNAL }, ops = 5 * POINTS * 5 // 2 },
  { "IRFFT3D", { HALF_SPECTRUM, LENGTHS[3] }, gives = { SIGNAL }, ops = 5 * POINTS * 6 // 2 },
}
