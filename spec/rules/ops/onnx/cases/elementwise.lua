local cost = require("spec.support.function_costs")

local function unary(op, ops_per_element, opset)
  return { op, { "f32[2,3]" }, opset = opset,
    gives = { "f32[2,3]" }, macs = 0, ops = 6 * ops_per_element, read = 6 * 4, written = 6 * 4 }
end

---The inputs broadcast against each other.
local function binary(op, ops_per_element, dtype, result_dtype, attrs)
  return { op, { dtype .. "[2,1]", dtype .. "[3]" }, attrs,
    gives = { (result_dtype or dtype) .. "[2,3]" }, macs = 0, ops = 6 * ops_per_element }
end

local THREE = { "f32[2,3]", "f32[3]", "f32[2,1]" }
local ONNX_FLOAT32, ONNX_FLOAT16 = 1, 10

return {
  unary("Abs", 1),
  unary("Neg", 1),
  unary("Sign", 2),
  unary("Ceil", 1),
  unary("Floor", 1),
  unary("Round", 1),
  unary("Reciprocal", cost.divide),
  unary("Sqrt", cost.sqrt),
  unary("Exp", cost.exp),
  unary("Expm1", cost.exp + 1, 29),
  unary("Log", cost.log),
  unary("Log1p", cost.log + 1, 29),
  unary("Erf", cost.erf),
  unary("Sin", cost.trig),
  unary("Cos", cost.trig),
  unary("Tan", cost.trig + cost.divide),
  unary("Asin", cost.trig),
  unary("Acos", cost.trig),
  unary("Atan", cost.trig),
  unary("Sinh", cost.exp + cost.divide + 2), -- (e - 1 / e) / 2
  unary("Cosh", cost.exp + cost.divide + 2),
  unary("Tanh", cost.tanh),
  unary("Asinh", cost.log + cost.sqrt + 3), -- log(x + sqrt(x * x + 1))
  unary("Acosh", cost.log + cost.sqrt + 3),
  unary("Atanh", cost.log + cost.divide + 3), -- log((1 + x) / (1 - x)) / 2

  unary("Relu", 1),
  unary("LeakyRelu", 2),
  unary("ThresholdedRelu", 2),
  unary("Elu", cost.exp + 3), -- alpha * (exp(x) - 1), or x
  unary("Selu", cost.exp + 4),
  unary("Celu", cost.exp + 4),
  unary("Sigmoid", cost.sigmoid),
  unary("HardSigmoid", 2 + 2), -- alpha * x + beta, clipped
  unary("HardSwish", 2 + 2 + 1),
  unary("Swish", cost.silu, 24),
  unary("Mish", cost.softplus + cost.tanh + 1),
  unary("Softplus", cost.softplus),
  unary("Softsign", 2 + cost.divide), -- x / (1 + |x|)
  unary("Shrink", 2 * 3), -- a test, a shift and a select on each side
  unary("Gelu", cost.gelu),
  { "Gelu", { "f32[2,3]" }, { approximate = "tanh" }, when = "approximated",
    gives = { "f32[2,3]" }, ops = 6 * cost.gelu_tanh },
  { "PRelu", { "f32[2,3]", "f32[3]" }, gives = { "f32[2,3]" }, ops = 6 * 2 },
  { "SwiGLU", { "f32[2,3]", "f32[2,3]" }, opset = 28, gives = { "f32[2,3]" }, ops = 6 * (cost.silu + 1) },
  { "GeGLU", { "f32[2,3]", "f32[2,3]" }, opset = 29, gives = { "f32[2,3]" }, ops = 6 * (cost.gelu + 1) },

  { "Add", { "f32[2,1]", "f32[3]" }, gives = { "f32[2,3]" }, macs = 0, ops = 6, read = (2 + 3) * 4, written = 6 * 4 },
  { "Add", { "i64[2]={1,2}", "i64[]={3}" }, when = "on a shape",
    gives = { "i64[2]={4,5}" }, ops = 0, read = 0, written = 0 },
  binary("Sub", 1, "f32"),
  binary("Mul", 1, "f32"),
  binary("Div", cost.divide, "f32"),
  binary("Mod", cost.divide + 3, "i32"), -- x - floor(x / y) * y
  binary("Pow", cost.pow, "f32"),
  binary("Equal", 1, "f32", "bool"),
  binary("Greater", 1, "f32", "bool"),
  binary("GreaterOrEqual", 1, "f32", "bool"),
  binary("Less", 1, "f32", "bool"),
  binary("LessOrEqual", 1, "f32", "bool"),
  binary("And", 1, "bool"),
  binary("Or", 1, "bool"),
  binary("Xor", 1, "bool"),
  binary("BitwiseAnd", 1, "i32"),
  binary("BitwiseOr", 1, "i32"),
  binary("BitwiseXor", 1, "i32"),
  binary("BitShift", 1, "u8", "u8", { direction = "LEFT" }),
  { "Not", { "bool[2,3]" }, gives = { "bool[2,3]" }, ops = 6, read = 6, written = 6 },
  { "BitwiseNot", { "i32[2,3]" }, gives = { "i32[2,3]" }, ops = 6 },
  { "IsNaN", { "f32[2,3]" }, gives = { "bool[2,3]" }, ops = 6, read = 6 * 4, written = 6 },
  { "IsInf", { "f32[2,3]" }, gives = { "bool[2,3]" }, ops = 6 },
  { "Where", { "bool[2,1]", "f32[3]", "f32[]" }, gives = { "f32[2,3]" }, ops = 6, read = 2 + 3 * 4 + 4 },
  { "Clip", { "f32[2,3]", "f32[]", "f32[]" }, gives = { "f32[2,3]" }, ops = 6 * 2 },

  { "Sum", THREE, gives = { "f32[2,3]" }, ops = 6 * 2, read = (6 + 3 + 2) * 4 },
  { "Sum", { "f32[2,3]" }, when = "of one input", gives = { "f32[2,3]" }, ops = 0, read = 0, written = 0 },
  { "Mean", THREE, gives = { "f32[2,3]" }, ops = 6 * (2 + 1) },
  { "Max", THREE, gives = { "f32[2,3]" }, ops = 6 * 2 },
  { "Min", THREE, gives = { "f32[2,3]" }, ops = 6 * 2 },

  { "Cast", { "f32[2,3]" }, { to = ONNX_FLOAT16 }, gives = { "f16[2,3]" }, ops = 6, read = 6 * 4, written = 6 * 2 },
  { "Cast", { "f32[2,3]" }, { to = ONNX_FLOAT32 }, when = "to the same dtype",
    gives = { "f32[2,3]" }, ops = 0, read = 0, written = 0 },
  { "CastLike", { "f32[2,3]", "f16[100]" }, gives = { "f16[2,3]" }, ops = 6, read = 6 * 4, written = 6 * 2 },
  { "Dropout", { "f32[2,3]" }, when = "in inference", gives = { "f32[2,3]" }, ops = 0, read = 0, written = 0 },
  { "Dropout", { "f32[2,3]", "f32[]={0.5}", "bool[]={true}" }, when = "in training",
    gives = { "f32[2,3]", "bool[2,3]" }, ops = 6 * cost.dropout, written = 6 * 4 + 6 },
}
