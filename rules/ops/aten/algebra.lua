-- Matrix factorisations and solvers, by their textbook counts.
local algorithms = require("families.algorithms")
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define

local rules = require("opcost.rules").new { dialect = "aten" }
local input = arguments.input

local FACTORS = algorithms.FACTORS
local FACTORISED = 0 -- the matrix comes as its factors
local ONE_TRIANGLE, TWO_TRIANGLES = 1, 2 -- substitutions for each right-hand side

---@param factor number as in `algorithms.FACTORS`
---@param solve number? operations for each right-hand side, as a multiple of m n
---@param position integer? of the matrix among the inputs; the first by default
---@return fun(op: opcost.Op): opcost.Work
local function textbook(factor, solve, position)
  return function(op) return algorithms.factorization(input(op, position or 1), factor, solve, op:output(1)) end
end

rules:cost(define([[
  cholesky linalg_cholesky linalg_cholesky_ex linalg_ldl_factor linalg_ldl_factor_ex
]], textbook(FACTORS.cholesky)))
rules:cost(define("inverse linalg_inv linalg_inv_ex cholesky_inverse", textbook(FACTORS.inverse)))
rules:cost(define([[
  det logdet slogdet linalg_det linalg_slogdet _linalg_det _linalg_slogdet
  linalg_lu linalg_lu_factor linalg_lu_factor_ex
]], textbook(FACTORS.lu)))
rules:cost(define("qr linalg_qr", textbook(FACTORS.qr)))
rules:cost(define("geqrf orgqr linalg_householder_product", textbook(FACTORS.reflections)))
rules:cost(define("linalg_svdvals linalg_matrix_rank nuclear_norm", textbook(FACTORS.singular_values)))
rules:cost(define("svd linalg_svd _linalg_svd pinverse linalg_pinv", textbook(FACTORS.singular_vectors)))
rules:cost(define("linalg_eigvalsh", textbook(FACTORS.symmetric_eigenvalues)))
rules:cost(define("linalg_eigh _linalg_eigh", textbook(FACTORS.symmetric_eigenvectors)))
rules:cost(define("linalg_eigvals", textbook(FACTORS.eigenvalues)))
rules:cost(define("linalg_eig", textbook(FACTORS.eigenvectors)))
rules:cost(define("matrix_exp linalg_matrix_exp", textbook(12))) -- about six products
rules:cost(define("linalg_solve linalg_solve_ex _linalg_solve_ex", textbook(FACTORS.lu, TWO_TRIANGLES)))
rules:cost(define("linalg_lstsq", textbook(FACTORS.least_squares, TWO_TRIANGLES)))
rules:cost(define("linalg_lu_solve linalg_ldl_solve", textbook(FACTORISED, TWO_TRIANGLES)))
rules:cost(define("cholesky_solve lu_solve", textbook(FACTORISED, TWO_TRIANGLES, 2)))
rules:cost(define("linalg_solve_triangular", textbook(FACTORISED, ONE_TRIANGLE)))
rules:cost(define("triangular_solve", textbook(FACTORISED, ONE_TRIANGLE, 2)))

-- A condition number in the spectral norm is a ratio of singular values. Any other norm needs the inverse.
rules:cost(define("linalg_cond", function(op)
  local order = op.attrs.p or 2
  local is_spectral = order == 2 or order == -2
  return algorithms.factorization(input(op, 1), is_spectral and FACTORS.singular_values or FACTORS.inverse)
end))

return rules
