-- Factorisations, solvers and Fourier transforms.
local algorithms = require("families.algorithms")
local complex = require("ops.stablehlo.common.complex")
local counted = require("families.operands")
local matrices = require("ops.stablehlo.common.matrices")
local operands = require("ops.stablehlo.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

rules:op("cholesky", { shape = operands.same_as(1), cost = matrices.cholesky })
rules:op("triangular_solve", { shape = operands.same_as(2), cost = matrices.substitution })

local REAL = { RFFT = true, IRFFT = true }

---@param op opcost.Op
---@return string?
local function transformed_dtype(op)
  local dtype = operands.input(op, 1).dtype
  if op.attrs.fft_type == "RFFT" then return complex.pair_of(dtype) end
  if op.attrs.fft_type == "IRFFT" then return complex.part_of(dtype) end
  return dtype
end

-- The spectrum of a real signal has only the first half of its last dim.
rules:op("fft", {
  shape = function(op)
    local shape, lengths = operands.shape(op, 1), operands.integers(op, "fft_length")
    local last, length = shapes.axis(-1, #shape), values.to_dim(lengths[#lengths] or 0)
    if REAL[op.attrs.fft_type] then shape[last] = length end
    if op.attrs.fft_type == "RFFT" and length > 0 then shape[last] = length // 2 + 1 end
    return { dtype = operands.declared(op).dtype or transformed_dtype(op), shape = shape }
  end,
  cost = function(op)
    local lengths = operands.integers(op, "fft_length")
    local dims = counted.dims(operands.input(op, 1), #lengths)
    local transforms = counted.span(dims, 1, #dims - #lengths)
    return { ops = algorithms.fft(transforms, counted.span(lengths, 1, #lengths), REAL[op.attrs.fft_type] == true) }
  end,
})

return rules
