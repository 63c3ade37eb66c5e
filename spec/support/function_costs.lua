-- Operations per element of scalar functions, for the op cases. An add, a multiply, a comparison, a select, a rounding
-- and a conversion are 1 each. These restate the conventions of rules/families/primitives.lua on purpose: a case that
-- read them from there could not notice a change.
local cost = {
  divide = 4,
  sqrt = 4,
  exp = 8,
  log = 8,
  trig = 12,
  erf = 12,
  random = 12,
  hash = 8,
  special = 32, -- a function that sums a series, such as gamma or a Bessel function
}

cost.modulo = cost.divide + 3 -- x - y * floor(x / y)
cost.pow = cost.log + 1 + cost.exp -- exp(y * log(x))
cost.sigmoid = cost.exp + 1 + cost.divide -- 1 / (1 + exp(-x))
cost.tanh = cost.exp + 2 + cost.divide -- (e - 1) / (e + 1), with e = exp(2x)
cost.softplus = cost.exp + 1 + cost.log -- log(1 + exp(x))
cost.silu = cost.sigmoid + 1 -- x * sigmoid(x)
cost.gelu = cost.erf + 1 + 3 -- 0.5 * x * (1 + erf(c * x))
cost.gelu_tanh = cost.tanh + 2 + 5 -- 0.5 * x * (1 + tanh(a * x + b * x * x * x))
cost.dropout = cost.random + 3 -- draw, compare, scale, select
cost.rotary = 3 -- x * cos + y * sin
cost.quantize = 4 -- scale, round, and clip on both sides
cost.dequantize = 1

cost.softmax = cost.exp + 4 -- maximum, subtract, exp, sum, scale
cost.attention_score = 1 + cost.softmax -- the score is scaled first
cost.standardize = 5 -- sum, subtract, square, sum, scale
cost.layer_norm = cost.standardize + 2 -- then a scale and a shift
cost.rms_norm = 4 -- square, sum, and two scales

return cost
