-- Operations per element of the scalar functions that every dialect's weights are built from.
-- One plain vector instruction weighs 1. The rest are conventions: roughly the instructions of a short approximation.
-- A layer changes any of them with `rules:primitives`, and those that are built from it follow.
local changed = require("opcost.rules").changed_primitives

local BASIC = {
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

---@type table<string, number>
local p = {}

---@param name string
---@param weight number
local function define(name, weight) p[name] = changed[name] or weight end

for name, weight in next, BASIC do
  define(name, weight)
end

define("clip", 2 * p.compare)
define("filter", p.compare + p.add) -- a test, and a running count that says where a chosen element goes
define("modulo", p.divide + p.round + p.multiply + p.add)
define("pow", p.log + p.multiply + p.exp)
define("sigmoid", p.exp + p.add + p.divide)
define("tanh", p.exp + 2 * p.add + p.divide)
define("softplus", p.exp + p.add + p.log)
define("hyperbolic", p.exp + p.divide + p.add + p.multiply)
define("atanh", p.log + p.divide + p.multiply + 2 * p.add)
define("softsign", p.logic + p.add + p.divide)
define("inverse_hyperbolic", p.log + p.sqrt + p.multiply + 2 * p.add)
define("scaled_add", p.multiply + p.add)
define("adaptive_step", p.sqrt + p.add + p.divide + p.scaled_add) -- an optimiser's step, over the root of a running sum
define("swish", p.sigmoid + p.multiply)
define("elu", p.exp + p.add + p.multiply + p.select)
define("leaky_relu", p.multiply + p.compare)
define("hard_sigmoid", p.multiply + p.add + p.clip)
define("gelu", p.erf + p.add + 3 * p.multiply)
define("gelu_tanh", p.tanh + 2 * p.add + 5 * p.multiply)
define("random_normal", p.random + (p.log + p.sqrt) // 2 + p.trig) -- Box-Muller gives two values a logarithm and root
define("dropout", p.random + p.compare + p.multiply + p.select)
define("rotary", 2 * p.multiply + p.add)
define("quantize", p.multiply + p.clip + p.round)
define("dequantize", p.multiply)

return p
