-- Factorisations and solvers, by the textbook counts that the other dialects use.
local counted = require("families.operands")
local operands = require("ops.stablehlo.common.operands")
local product = require("opcost.rules").product

local matrices = {}

---@param factor number operations for an m by n matrix, as a multiple of m n min(m, n)
---@return fun(op: opcost.Op): opcost.Work
function matrices.factorising(factor)
  return function(op)
    local matrix = operands.input(op, 1)
    local dims = counted.dims(matrix, 2)
    return { ops = factor * product(matrix.elements, math.min(dims[#dims - 1], dims[#dims])) }
  end
end

---Substitution takes n operations for each element of the solution, with a triangular matrix of n by n.
---@param op opcost.Op
---@return opcost.Work
function matrices.substitution(op)
  return { ops = product(operands.output(op).elements, operands.input(op, 1):dim(-1)) }
end

matrices.cholesky = matrices.factorising(1 / 3)

return matrices
