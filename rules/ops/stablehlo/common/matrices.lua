-- Factorisations and solvers, by the textbook counts that the other dialects use.
local algorithms = require("families.algorithms")
local operands = require("ops.stablehlo.common.operands")
local product = require("opcost.rules").product

local matrices = {}

---@param factor number as in `algorithms.FACTORS`
---@return fun(op: opcost.Op): opcost.Work
function matrices.factorising(factor)
  return function(op) return algorithms.factorization(operands.input(op, 1), factor) end
end

---Substitution takes n operations for each element of the solution, with a triangular matrix of n by n.
---@param op opcost.Op
---@return opcost.Work
function matrices.substitution(op)
  return { ops = product(operands.output(op).elements, operands.input(op, 1):dim(-1)) }
end

matrices.cholesky = matrices.factorising(algorithms.FACTORS.cholesky)

return matrices
