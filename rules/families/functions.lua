-- The elementwise functions that several dialects have, each under one canonical name, with its weight.
local elementwise = require("families.elementwise")
local p = require("families.primitives")

local functions = {}

-- Operations per element.
functions.weights = {
  add = p.add,
  mean = p.add, -- for each input: an add for all but the first, and one multiplication
  subtract = p.add,
  multiply = p.multiply,
  square = p.multiply,
  squared_difference = p.add + p.multiply,
  divide = p.divide,
  floor_divide = p.divide + p.round,
  truncate_divide = p.divide + p.round,
  reciprocal = p.divide,
  modulo = p.modulo,
  negate = p.logic,
  abs = p.logic,
  sign = 2 * p.compare,
  ceil = p.round,
  floor = p.round,
  round = p.round,
  maximum = p.compare,
  minimum = p.compare,
  clip = p.clip,

  sqrt = p.sqrt,
  rsqrt = p.sqrt,
  power = p.pow,
  exp = p.exp,
  expm1 = p.exp + p.add,
  log = p.log,
  log2 = p.log + p.multiply,
  log10 = p.log + p.multiply,
  log1p = p.log + p.add,
  erf = p.erf,
  erfc = p.erf,
  erfinv = p.special,

  sin = p.trig,
  cos = p.trig,
  tan = p.trig + p.divide,
  asin = p.trig,
  acos = p.trig,
  atan = p.trig,
  atan2 = p.trig + p.divide,
  sinh = p.hyperbolic,
  cosh = p.hyperbolic,
  tanh = p.tanh,
  asinh = p.inverse_hyperbolic,
  acosh = p.inverse_hyperbolic,
  atanh = p.atanh,

  equal = p.compare,
  not_equal = p.compare,
  greater = p.compare,
  greater_equal = p.compare,
  less = p.compare,
  less_equal = p.compare,
  is_nan = p.compare,
  is_inf = p.compare,
  is_finite = p.compare,
  select = p.select,

  logical_and = p.logic,
  logical_or = p.logic,
  logical_xor = p.logic,
  logical_not = p.logic,
  bitwise_and = p.logic,
  bitwise_or = p.logic,
  bitwise_xor = p.logic,
  bitwise_not = p.logic,
  shift = p.logic,

  relu = p.compare,
  relu6 = p.clip,
  leaky_relu = p.leaky_relu,
  prelu = p.leaky_relu,
  elu = p.elu,
  selu = p.elu + p.multiply,
  celu = p.elu + p.multiply,
  sigmoid = p.sigmoid,
  hard_sigmoid = p.hard_sigmoid,
  hard_swish = p.hard_sigmoid + p.multiply,
  silu = p.swish,
  mish = p.softplus + p.tanh + p.multiply,
  softplus = p.softplus,
  softsign = p.softsign,
  gelu = p.gelu,
  gelu_tanh = p.gelu_tanh,
  thresholded_relu = p.compare + p.select,
  shrink = 2 * (p.compare + p.add + p.select),
  quick_gelu = p.multiply + p.swish,
  geglu = p.gelu + p.multiply,
  geglu_tanh = p.gelu_tanh + p.multiply,
  swiglu = p.swish + p.multiply,

  cast = p.convert,
  dropout = p.dropout,
  quantize = p.quantize,
  dequantize = p.dequantize,
}

---@param name string
---@return number
local function weight_of(name)
  return functions.weights[name] or error(("no elementwise function is called '%s'"):format(name), 3)
end

---For `rules:op`: an op that always computes this function.
---@param name string
---@param shape fun(op: opcost.Op, ctx: opcost.Context): ...
---@param defaults? table<string, any>
---@return opcost.OpRules
function functions.op(name, shape, defaults)
  return { defaults = defaults, shape = shape, weight = weight_of(name), computes = name }
end

---For a cost rule: the work of an op whose function depends on its attributes or operands.
---@param op opcost.Op
---@param name string
---@param times? number how often it is applied for each element; once by default
---@return opcost.Work
function functions.work(op, name, times) return elementwise(op, weight_of(name) * (times or 1), nil, name) end

return functions
