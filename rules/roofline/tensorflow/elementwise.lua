-- TensorFlow's elementwise ops, with the gradients of its activations.
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")

local rules = require("shapes.tensorflow.unmoved")()

local GUARD = p.compare + p.select -- against a zero

rules:elementwise {
  Add = p.add, AddV2 = p.add, Sub = p.add, BiasAdd = p.add, BiasAddV1 = p.add, Mul = p.multiply, Square = p.multiply,
  SquaredDifference = p.add + p.multiply, Maximum = p.compare, Minimum = p.compare, ClipByValue = p.clip,
  Div = p.divide, RealDiv = p.divide, Reciprocal = p.divide, Inv = p.divide,
  FloorDiv = p.divide + p.round, TruncateDiv = p.divide + p.round,
  Mod = p.modulo, FloorMod = p.modulo, TruncateMod = p.modulo,
  DivNoNan = p.divide + GUARD, MulNoNan = p.multiply + GUARD, Xdivy = p.divide + GUARD,
  Xlogy = p.log + p.multiply + GUARD, Xlog1py = p.log + p.add + p.multiply + GUARD,
  Neg = p.logic, Abs = p.logic, Sign = 2 * p.compare, NextAfter = GUARD + p.add,
  Ceil = p.round, Floor = p.round, Round = p.round, Rint = p.round,
  Sqrt = p.sqrt, Rsqrt = p.sqrt, Pow = p.pow, Exp = p.exp, Expm1 = p.exp + p.add, Log = p.log, Log1p = p.log + p.add,

  Sin = p.trig, Cos = p.trig, Tan = p.trig + p.divide, Asin = p.trig, Acos = p.trig, Atan = p.trig,
  Atan2 = p.trig + p.divide, Sinh = p.hyperbolic, Cosh = p.hyperbolic, Tanh = p.tanh,
  Asinh = p.inverse_hyperbolic, Acosh = p.inverse_hyperbolic, Atanh = p.atanh,
  Erf = p.erf, Erfc = p.erf,

  Equal = p.compare, NotEqual = p.compare, Greater = p.compare, GreaterEqual = p.compare, Less = p.compare,
  LessEqual = p.compare, ApproximateEqual = p.add + p.logic + p.compare, Select = p.select, SelectV2 = p.select,
  IsNan = p.compare, IsInf = p.compare, IsFinite = p.compare, CheckNumerics = p.compare, CheckNumericsV2 = p.compare,
  LogicalAnd = p.logic, LogicalOr = p.logic, LogicalNot = p.logic, Invert = p.logic, PopulationCount = p.logic,
  BitwiseAnd = p.logic, BitwiseOr = p.logic, BitwiseXor = p.logic, LeftShift = p.logic, RightShift = p.logic,

  Complex = 0, Real = 0, Imag = 0, Conj = p.logic, Angle = p.trig + p.divide,
  ComplexAbs = 2 * p.multiply + p.add + p.sqrt, Cross = 2 * p.multiply + p.add,

  Relu = p.compare, Relu6 = p.clip, LeakyRelu = p.leaky_relu, Elu = p.elu, Selu = p.elu + p.multiply,
  Sigmoid = p.sigmoid, Softplus = p.softplus, Softsign = p.softsign,

  ReluGrad = GUARD, Relu6Grad = p.compare + GUARD, LeakyReluGrad = p.multiply + GUARD,
  EluGrad = p.scaled_add + GUARD, SeluGrad = p.scaled_add + p.multiply + GUARD,
  SigmoidGrad = p.scaled_add + p.multiply, TanhGrad = p.scaled_add + p.multiply, SoftplusGrad = p.sigmoid,
  SoftsignGrad = p.logic + p.scaled_add + p.divide, SqrtGrad = p.multiply + p.divide, RsqrtGrad = 4 * p.multiply,
  ReciprocalGrad = 2 * p.multiply + p.logic, InvGrad = 2 * p.multiply + p.logic,
}

local series = {}
for _, name in ipairs {
  "Lgamma", "Digamma", "Polygamma", "Zeta", "Igamma", "Igammac", "IgammaGradA", "RandomGammaGrad", "Betainc", "Erfinv",
  "Ndtri", "BesselI0", "BesselI0e", "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1", "BesselK0", "BesselK0e",
  "BesselK1", "BesselK1e", "BesselY0", "BesselY1", "Dawsn", "Expint", "FresnelCos", "FresnelSin", "Spence",
} do
  series[name] = p.special
end
rules:elementwise(series)

rules:cost({ "AddN", "AccumulateNV2" }, function(op) return elementwise(op, math.max(#op.inputs - 1, 0) * p.add) end)

rules:cost({ "Cast", "_HostCast" }, function(op)
  if operands.input(op, 1).dtype == operands.output(op).dtype then return free.view(op) end
  return elementwise(op, p.convert)
end)

rules:cost("_UnaryOpsComposition", function(op, ctx)
  local weight = 0
  for _, name in ipairs(operands.attr(op, "op_names")) do
    weight = weight + (ctx.weights[name] or error(("'%s' is not an elementwise op"):format(name), 0))
  end
  return elementwise(op, weight)
end)

return rules.set
