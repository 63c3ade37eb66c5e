-- Ops that work element by element.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local X, MASK = "f32[2,3]", "bool[2,3]"
local GUARD = 2 -- a comparison and a select

---One input of six elements.
local function unary(ops, weight, from, to)
  from = from or "f32"
  return { ops, { from .. "[2,3]" }, gives = { (to or from) .. "[2,3]" }, macs = 0, ops = 6 * weight }
end

---Two inputs that broadcast to 24 elements.
local function binary(ops, weight, from, to)
  from = from or "f32"
  local inputs = { from .. "[2,1,4]", from .. "[3,1]" }
  return { ops, inputs, gives = { (to or from) .. "[2,3,4]" }, macs = 0, ops = 24 * weight }
end

---The gradient of a function, from two inputs of six elements.
local function gradient(ops, weight)
  return { ops, { X, X }, gives = { X }, ops = 6 * weight, read = 2 * 6 * 4, written = 6 * 4 }
end

return kit.rows {
  unary({ "Neg", "Abs", "Square", "Ceil", "Floor", "Round", "Rint", "Relu" }, 1),
  unary({ "Sign", "Relu6", "LeakyRelu" }, 2),
  unary({ "Reciprocal", "Inv" }, cost.divide),
  unary({ "Sqrt", "Rsqrt" }, cost.sqrt),
  unary("Exp", cost.exp),
  unary("Expm1", cost.exp + 1),
  unary("Log", cost.log),
  unary("Log1p", 1 + cost.log),
  unary({ "Sin", "Cos", "Asin", "Acos", "Atan" }, cost.trig),
  unary("Tan", cost.trig + cost.divide),
  unary({ "Sinh", "Cosh" }, cost.exp + cost.divide + 2), -- (e + 1 / e) * 0.5
  unary({ "Asinh", "Acosh" }, cost.log + cost.sqrt + 3), -- log(x + sqrt(x * x + 1))
  unary("Atanh", cost.log + cost.divide + 3), -- 0.5 * log((1 + x) / (1 - x))
  unary("Tanh", cost.tanh),
  unary("Sigmoid", cost.sigmoid),
  unary({ "Erf", "Erfc" }, cost.erf),
  unary("Elu", cost.exp + 3),
  unary("Selu", cost.exp + 4),
  unary("Softplus", cost.softplus),
  unary("Softsign", 2 + cost.divide), -- x / (1 + |x|)
  unary({
    "Lgamma", "Digamma", "Erfinv", "Ndtri", "BesselI0", "BesselI0e", "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1",
    "BesselK0", "BesselK0e", "BesselK1", "BesselK1e", "BesselY0", "BesselY1", "Dawsn", "Expint", "FresnelCos",
    "FresnelSin", "Spence",
  }, cost.special),
  unary({ "IsNan", "IsInf", "IsFinite" }, 1, "f32", "bool"),
  unary("LogicalNot", 1, "bool"),
  unary("Invert", 1, "i32"),
  unary("PopulationCount", 1, "i32", "u8"),
  unary("Conj", 1, "c64"),
  unary("Angle", cost.divide + cost.trig, "c64", "f32"),
  unary("ComplexAbs", 3 + cost.sqrt, "c64", "f32"),
  { { "Real", "Imag" }, { "c64[2,3]" }, gives = { X }, ops = 0, read = 6 * 8, written = 6 * 4 },
  { { "CheckNumerics", "CheckNumericsV2" }, { X }, { message = "bad" }, gives = { X }, ops = 6 },
  { "_UnaryOpsComposition", { X }, { op_names = { "Exp", "Relu" } }, gives = { X }, ops = 6 * (cost.exp + 1) },

  { { "Cast", "_HostCast" }, { X }, { DstT = "float16" }, gives = { "f16[2,3]" }, ops = 6, read = 24, written = 12 },
  kit.free { "Cast", { X }, { DstT = "float32" }, gives = { X }, when = "to the same dtype" },

  binary({ "Add", "AddV2", "Sub", "Mul", "Maximum", "Minimum" }, 1),
  binary("SquaredDifference", 2),
  binary({ "Div", "RealDiv" }, cost.divide),
  binary({ "FloorDiv", "TruncateDiv" }, cost.divide + 1, "i32"),
  binary({ "Mod", "FloorMod", "TruncateMod" }, cost.modulo, "i32"),
  binary({ "DivNoNan", "Xdivy" }, cost.divide + GUARD),
  binary({ "MulNoNan", "NextAfter" }, 1 + GUARD),
  binary("Xlogy", cost.log + 1 + GUARD),
  binary("Xlog1py", cost.log + 2 + GUARD),
  binary("Pow", cost.pow),
  binary("Atan2", cost.divide + cost.trig),
  binary({ "Polygamma", "Zeta", "Igamma", "Igammac", "IgammaGradA", "RandomGammaGrad" }, cost.special),
  binary({ "Equal", "NotEqual", "Greater", "GreaterEqual", "Less", "LessEqual" }, 1, "f32", "bool"),
  binary({ "LogicalAnd", "LogicalOr" }, 1, "bool"),
  binary({ "BitwiseAnd", "BitwiseOr", "BitwiseXor", "LeftShift", "RightShift" }, 1, "i32"),
  binary("Complex", 0, "f32", "c64"),
  { "ApproximateEqual", { X, X }, gives = { MASK }, ops = 6 * 3, written = 6 }, -- |x - y| < tolerance
  { "Cross", { X, X }, gives = { X }, ops = 6 * 3 }, -- a * b - c * d
  { "Mul", { X, "f32[]" }, gives = { X }, ops = 6, read = 6 * 4 + 4, written = 6 * 4, when = "by a scalar" },
  kit.free { "FloorDiv", { "i32[2]={7,-7}", "i32[]={2}" }, gives = { "i32[2]={3,-4}" }, when = "on known values" },
  kit.free { "FloorMod", { "i32[2]={7,-7}", "i32[]={3}" }, gives = { "i32[2]={1,2}" }, when = "on known values" },
  kit.free { "TruncateMod", { "i32[2]={7,-7}", "i32[]={3}" }, gives = { "i32[2]={1,-1}" }, when = "on known values" },
  kit.free { "TruncateDiv", { "i32[2]={7,-7}", "i32[]={2}" }, gives = { "i32[2]={3,-3}" }, when = "on known values" },

  { { "BiasAdd", "BiasAddV1" }, { X, "f32[3]" }, gives = { X }, ops = 6, read = (6 + 3) * 4, written = 6 * 4 },
  { "BiasAdd", { "f32[2,3,4,5]", "f32[3]" }, { data_format = "NCHW" },
    gives = { "f32[2,3,4,5]" }, ops = 120, when = "with channels first" },
  { "Betainc", { X, X, X }, gives = { X }, ops = 6 * cost.special },
  { "ClipByValue", { X, "f32[]", "f32[]" }, gives = { X }, ops = 6 * 2 },
  { "Select", { "bool[2]", X, X }, gives = { X }, ops = 6, read = 2 + 2 * 6 * 4 },
  { "SelectV2", { "bool[3]", "f32[2,1]", "f32[]" }, gives = { X }, ops = 6, read = 3 + 2 * 4 + 4 },
  { "AddN", { X, X, X }, gives = { X }, ops = 6 * 2, read = 3 * 6 * 4 },
  { "AccumulateNV2", { X, X, X }, { shape = kit.tensor(X) }, gives = { X }, ops = 6 * 2 },

  gradient("ReluGrad", GUARD),
  gradient({ "Relu6Grad", "LeakyReluGrad" }, 1 + GUARD),
  gradient("EluGrad", 2 + GUARD), -- dy * (y + 1)
  gradient("SeluGrad", 3 + GUARD),
  gradient({ "SigmoidGrad", "TanhGrad" }, 3), -- dy * y * (1 - y); dy * (1 - y * y)
  gradient("SoftplusGrad", cost.sigmoid), -- dy / (1 + exp(-x))
  gradient("SoftsignGrad", 3 + cost.divide), -- dy / (1 + |x|) ^ 2
  gradient("SqrtGrad", 1 + cost.divide), -- 0.5 * dy / y
  gradient("RsqrtGrad", 4), -- -0.5 * dy * y * y * y
  gradient({ "ReciprocalGrad", "InvGrad" }, 3), -- -dy * y * y
}
