-- The rarer elementwise ops: trigonometry, special functions and complex numbers.
local broadcasting = require("ops.tensorflow.common.broadcasting")
local costs = require("ops.tensorflow.common.costs")
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local functions = require("families.functions")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local unchanged = operands.same_as(1)

rules:op("Expm1", functions.op("expm1", unchanged))
rules:op("Log1p", functions.op("log1p", unchanged))
rules:op("Sin", functions.op("sin", unchanged))
rules:op("Cos", functions.op("cos", unchanged))
rules:op("Tan", functions.op("tan", unchanged))
rules:op("Asin", functions.op("asin", unchanged))
rules:op("Acos", functions.op("acos", unchanged))
rules:op("Atan", functions.op("atan", unchanged))
rules:op("Atan2", functions.op("atan2", broadcasting(2)))
rules:op("Sinh", functions.op("sinh", unchanged))
rules:op("Cosh", functions.op("cosh", unchanged))
rules:op("Asinh", functions.op("asinh", unchanged))
rules:op("Acosh", functions.op("acosh", unchanged))
rules:op("Atanh", functions.op("atanh", unchanged))

local ZERO_TEST = costs.ZERO_TEST

rules:op({ "DivNoNan", "Xdivy" }, { shape = broadcasting(2), weight = p.divide + ZERO_TEST })
rules:op("MulNoNan", { shape = broadcasting(2), weight = p.multiply + ZERO_TEST })
rules:op("Xlogy", { shape = broadcasting(2), weight = p.log + p.multiply + ZERO_TEST })
rules:op("Xlog1py", { shape = broadcasting(2), weight = p.log + p.add + p.multiply + ZERO_TEST })
rules:op("NextAfter", { shape = broadcasting(2), weight = ZERO_TEST + p.add })
rules:op("Cross", { shape = operands.same_as_all, weight = 2 * p.multiply + p.add })

rules:op({
  "Lgamma", "Digamma", "Erfinv", "Ndtri", "BesselI0", "BesselI0e", "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1",
  "BesselK0", "BesselK0e", "BesselK1", "BesselK1e", "BesselY0", "BesselY1", "Dawsn", "Expint", "FresnelCos",
  "FresnelSin", "Spence",
}, { shape = unchanged, weight = p.special })
rules:op({ "Polygamma", "Zeta", "Igamma", "Igammac", "IgammaGradA", "RandomGammaGrad" }, {
  shape = broadcasting(2),
  weight = p.special,
})
rules:op("Betainc", { shape = broadcasting(3), weight = p.special })

local REAL_RESULT = { Tout = "float32" }
local real_shape = operands.retyped_by("Tout")

rules:op({ "Real", "Imag" }, { defaults = REAL_RESULT, shape = real_shape, weight = 0 })
rules:op("Angle", { defaults = REAL_RESULT, shape = real_shape, weight = p.trig + p.divide })
rules:op("ComplexAbs", { defaults = REAL_RESULT, shape = real_shape, weight = 2 * p.multiply + p.add + p.sqrt })
rules:op("Conj", { shape = unchanged, weight = p.logic })

rules:op("Complex", {
  defaults = { Tout = "complex64" },
  shape = function(op)
    local parts = operands.inputs(op, 1, 2)
    return { dtype = op.attrs.Tout, shape = shapes.broadcast_all(parts) }
  end,
  weight = 0,
})

rules:op("_UnaryOpsComposition", {
  shape = unchanged,
  cost = function(op, ctx)
    local total = 0
    for _, name in ipairs(operands.attr(op, "op_names")) do
      local weight = ctx.weights[name] or fail("'%s' is not an elementwise op", name)
      total = total + weight
    end
    return elementwise(op, total)
  end,
})

return rules
