-- Operations per element of the scalar functions that every dialect's weights are built from.
-- One plain vector instruction weighs 1. The rest are conventions: roughly the instructions of a short approximation.
local p = {
  add = 1,
  multiply = 1,
  compare = 1, -- also a minimum or a maximum
  select = 1,
  logic = 1, -- also a shift, a negation or an absolute value
  round = 1,
  convert = 1,
  divide = 4, -- an estimate and a Newton step; also a reciprocal
  sqrt = 4, -- the same; also its reciprocal
  exp = 8, -- a range reduction and a polynomial
  log = 8,
  trig = 12,
  erf = 12,
  random = 12, -- one word from a counter-based generator
  special = 32, -- gamma, Bessel and other functions that sum a series
  hash = 8, -- hashing, comparing or copying one short string or key
}

p.clip = 2 * p.compare
p.filter = p.compare + p.add -- a test, and a running count that says where a chosen element goes
p.modulo = p.divide + p.round + p.multiply + p.add
p.pow = p.log + p.multiply + p.exp
p.sigmoid = p.exp + p.add + p.divide
p.tanh = p.exp + 2 * p.add + p.divide
p.softplus = p.exp + p.add + p.log
p.hyperbolic = p.exp + p.divide + p.add + p.multiply
p.atanh = p.log + p.divide + p.multiply + 2 * p.add
p.softsign = p.logic + p.add + p.divide
p.inverse_hyperbolic = p.log + p.sqrt + p.multiply + 2 * p.add
p.scaled_add = p.multiply + p.add
p.adaptive_step = p.sqrt + p.add + p.divide + p.scaled_add -- an optimiser's step, over the root of a running sum
p.swish = p.sigmoid + p.multiply
p.elu = p.exp + p.add + p.multiply + p.select
p.leaky_relu = p.multiply + p.compare
p.hard_sigmoid = p.multiply + p.add + p.clip
p.gelu = p.erf + p.add + 3 * p.multiply
p.gelu_tanh = p.tanh + 2 * p.add + 5 * p.multiply
p.random_normal = p.random + (p.log + p.sqrt) // 2 + p.trig -- Box-Muller gives two values a logarithm and root
p.dropout = p.random + p.compare + p.multiply + p.select
p.rotary = 2 * p.multiply + p.add
p.quantize = p.multiply + p.clip + p.round
p.dequantize = p.multiply

return p
