-- ONNX's elementwise ops.
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")

local rules = require("opcost.rules").new { dialect = "onnx" }

rules:elementwise {
  Add = p.add, Sub = p.add, Mul = p.multiply, Div = p.divide, Mod = p.modulo, Reciprocal = p.divide,
  Neg = p.logic, Abs = p.logic, Sign = 2 * p.compare, Ceil = p.round, Floor = p.round, Round = p.round,
  Sqrt = p.sqrt, Pow = p.pow, Exp = p.exp, Expm1 = p.exp + p.add, Log = p.log, Log1p = p.log + p.add, Erf = p.erf,

  Sin = p.trig, Cos = p.trig, Tan = p.trig + p.divide, Asin = p.trig, Acos = p.trig, Atan = p.trig,
  Sinh = p.hyperbolic, Cosh = p.hyperbolic, Tanh = p.tanh,
  Asinh = p.inverse_hyperbolic, Acosh = p.inverse_hyperbolic, Atanh = p.atanh,

  Equal = p.compare, Greater = p.compare, GreaterOrEqual = p.compare, Less = p.compare, LessOrEqual = p.compare,
  IsInf = p.compare, IsNaN = p.compare, Where = p.select, Clip = p.clip,
  And = p.logic, Or = p.logic, Xor = p.logic, Not = p.logic, BitShift = p.logic,
  BitwiseAnd = p.logic, BitwiseOr = p.logic, BitwiseXor = p.logic, BitwiseNot = p.logic,

  Relu = p.compare, LeakyRelu = p.leaky_relu, PRelu = p.leaky_relu, ThresholdedRelu = p.compare + p.select,
  Elu = p.elu, Selu = p.elu + p.multiply, Celu = p.elu + p.multiply,
  Sigmoid = p.sigmoid, HardSigmoid = p.hard_sigmoid, HardSwish = p.hard_sigmoid + p.multiply,
  Swish = p.swish, SwiGLU = p.swish + p.multiply, Mish = p.softplus + p.tanh + p.multiply,
  Softplus = p.softplus, Softsign = p.softsign, Shrink = 2 * (p.compare + p.add + p.select),

  QuantizeLinear = p.quantize, DequantizeLinear = p.dequantize,
}

rules:cost({ "Gelu", "GeGLU" }, function(op)
  local weight = op.attrs.approximate == "tanh" and p.gelu_tanh or p.gelu
  return elementwise(op, op.type == "GeGLU" and weight + p.multiply or weight)
end)

---@param step number operations for each input after the first
---@param finish number operations after the last
---@return fun(op: opcost.Op): opcost.Work
local function variadic(step, finish)
  return function(op)
    if #op.inputs == 1 then return free.view(op) end
    return elementwise(op, math.max(#op.inputs - 1, 0) * step + finish)
  end
end

rules:cost("Sum", variadic(p.add, 0))
rules:cost("Mean", variadic(p.add, p.multiply))
rules:cost({ "Max", "Min" }, variadic(p.compare, 0))

rules:cost({ "Cast", "CastLike" }, function(op)
  local x = operands.input(op, 1)
  if x.dtype == operands.output(op).dtype then return free.view(op) end
  local work = elementwise(op, p.convert)
  if work.ops and op.type == "CastLike" then work.read = x.bytes end
  return work
end)

-- Dropout acts only where its training_mode input is true.
rules:cost("Dropout", function(op)
  local mode = op:input(3)
  local value = mode and mode.value
  if not mode or value and value[1] == 0 then return free.view(op) end
  local work = elementwise(op, p.dropout)
  if not value then work.inaccurate = "training_mode depends on data, and counts as true" end
  return work
end)

return rules
