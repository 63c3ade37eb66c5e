-- Matrix factorisations and solvers, by their textbook counts.
local algorithms = require("families.algorithms")
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define

local rules = require("opcost.rules").new { dialect = "aten" }
local input = arguments.input

local LU, QR = 2 / 3, 8 / 3

---@param factor number operations to factorise an m by n matrix, as a multiple of m n min(m, n)
---@param solve number? operations for each right-hand side, as a multiple of m n
---@param position integer? of the matrix among the inputs; the first by default
---@return fun(op: opcost.Op): opcost.Work
local function textbook(factor, solve, position)
  return function(op) return algorithms.factorization(input(op, position or 1), factor, solve, op:output(1)) end
end

rules:cost(define("cholesky linalg_cholesky linalg_cholesky_ex", textbook(1 / 3)))
rules:cost(define("inverse linalg_inv linalg_inv_ex cholesky_inverse", textbook(2)))
rules:cost(define([[
  det logdet slogdet linalg_det linalg_slogdet _linalg_det _linalg_slogdet
  linalg_lu linalg_lu_factor linalg_lu_factor_ex
]], textbook(LU)))
rules:cost(define("qr linalg_qr linalg_svdvals", textbook(QR)))
rules:cost(define("svd linalg_svd _linalg_svd pinverse linalg_pinv", textbook(21)))
rules:cost(define("linalg_eigvalsh", textbook(4 / 3)))
rules:cost(define("linalg_eigh _linalg_eigh", textbook(9)))
rules:cost(define("linalg_eigvals", textbook(10)))
rules:cost(define("linalg_eig", textbook(25)))
rules:cost(define("matrix_exp linalg_matrix_exp", textbook(12))) -- about six products
rules:cost(define("linalg_solve linalg_solve_ex _linalg_solve_ex", textbook(LU, 2)))
rules:cost(define("linalg_lstsq", textbook(2, 2)))
rules:cost(define("linalg_lu_solve", textbook(0, 2)))
rules:cost(define("cholesky_solve", textbook(0, 2, 2)))
rules:cost(define("linalg_solve_triangular", textbook(0, 1)))
rules:cost(define("triangular_solve", textbook(0, 1, 2)))

return rules
