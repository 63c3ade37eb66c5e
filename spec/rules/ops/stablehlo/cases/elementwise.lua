local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.stablehlo.kit")

local X, BITS, MASK, COMPLEX = "f32[2,3]", "u32[2,3]", "bool[2,3]", "c64[2,3]"

local function row(ops, inputs, per_element, result, attrs)
  result = result or inputs[#inputs]
  return { ops, inputs, kit.typed(attrs or {}, (result:gsub("%d+,%d+", "?,?"))),
    gives = { result }, ops = 6 * per_element }
end

local function unary(ops, per_element, result) return row(ops, { X }, per_element, result) end
local function binary(ops, per_element, result) return row(ops, { X, X }, per_element, result) end

local function broadcasting(names, per_element, dtype, result_dtype)
  local ops = {}
  for name in names:gmatch("%S+") do ops[#ops + 1] = "chlo:broadcast_" .. name end
  return row(ops, { dtype .. "[2,1]", dtype .. "[3]" }, per_element, (result_dtype or dtype) .. "[2,3]")
end

local MAP = kit.main [[
  %y = "stablehlo.map"(%x) ({
  ^bb0(%a: !s):
    %e = stablehlo.exponential %a : !s
    %n = stablehlo.negate %e : !s
    stablehlo.return %n : !s
  }) : (!m) -> !open]]

return kit.rows {
  unary({ "abs", "negate", "ceil", "floor", "round_nearest_afz", "round_nearest_even", "reduce_precision" }, 1),
  unary({ "chlo:square", "chlo:conj" }, 1),
  unary("sign", 2),
  unary({ "sqrt", "rsqrt" }, cost.sqrt),
  unary("cbrt", cost.pow),
  unary("exponential", cost.exp),
  unary({ "exponential_minus_one", "exp2" }, cost.exp + 1),
  unary("log", cost.log),
  unary({ "log_plus_one", "log2" }, cost.log + 1),
  unary("logistic", cost.sigmoid),
  unary("tanh", cost.tanh),
  unary({ "sine", "cosine", "chlo:asin", "chlo:acos", "chlo:atan", "chlo:_asin_acos_kernel" }, cost.trig),
  unary({ "tan", "chlo:tan" }, cost.trig + cost.divide),
  unary({ "chlo:sinh", "chlo:cosh" }, cost.exp + cost.divide + 2), -- (e + 1 / e) / 2
  unary({ "chlo:asinh", "chlo:acosh" }, cost.log + cost.sqrt + 3), -- log(x + sqrt(x x + 1))
  unary("chlo:atanh", cost.log + cost.divide + 3), -- log((1 + x) / (1 - x)) / 2
  unary({ "chlo:erf", "chlo:erfc" }, cost.erf),
  unary({ "chlo:erf_inv", "chlo:lgamma", "chlo:digamma", "chlo:bessel_i1e" }, cost.special),
  unary({ "is_finite", "chlo:is_inf", "chlo:is_neg_inf", "chlo:is_pos_inf" }, 1, MASK),
  unary("convert", 1, "bf16[2,3]"),
  unary("uniform_quantize", cost.quantize, "i8[2,3]"),
  row("uniform_dequantize", { "i8[2,3]" }, cost.dequantize, X),
  row({ "real", "imag" }, { COMPLEX }, 0, X),
  row({ "not", "popcnt", "count_leading_zeros" }, { BITS }, 1),

  binary({ "add", "subtract", "multiply", "maximum", "minimum" }, 1),
  binary("divide", cost.divide),
  binary("remainder", cost.modulo),
  binary("power", cost.pow),
  binary("atan2", cost.trig + cost.divide),
  binary("chlo:next_after", 3),
  binary({ "chlo:zeta", "chlo:polygamma" }, cost.special),
  binary("complex", 0, COMPLEX),
  row({ "and", "or", "xor", "shift_left", "shift_right_arithmetic", "shift_right_logical", "chlo:mulhi" },
    { BITS, BITS }, 1),
  row("compare", { X, X }, 1, MASK, { comparison_direction = "LT" }),
  row("fma", { X, X, X }, 2),
  row("clamp", { "f32[]", X, "f32[]" }, 2, X),
  row("select", { "bool[]", X, X }, 1),

  broadcasting("add subtract multiply maximum minimum", 1, "f32"),
  broadcasting("divide", cost.divide, "f32"),
  broadcasting("remainder", cost.modulo, "f32"),
  broadcasting("power", cost.pow, "f32"),
  broadcasting("atan2", cost.trig + cost.divide, "f32"),
  broadcasting("next_after", 3, "f32"),
  broadcasting("zeta polygamma", cost.special, "f32"),
  broadcasting("complex", 0, "f32", "c64"),
  broadcasting("compare", 1, "f32", "bool"),
  broadcasting("and or xor shift_left shift_right_arithmetic shift_right_logical", 1, "u32"),
  row("chlo:broadcast_select", { "bool[2,1]", "f32[3]", "f32[]" }, 1, X),
  { "chlo:broadcast_add", { X, "f32[2]" }, { broadcast_dimensions = { 0 } }, when = "along stated dims",
    gives = { X }, ops = 6 },

  { "map", text = MAP, gives = { "f32[4,4]" }, ops = 16 * (cost.exp + 1) },
  { "convert", { X }, kit.typed({}, X), when = "to the same dtype", gives = { X }, ops = 0, read = 0, written = 0 },
  { "divide", { "i32[2]={7,-7}", "i32[2]={2,2}" }, when = "on sizes", gives = { "i32[2]={3,-3}" }, ops = 0, read = 0 },
  { "compare", { "i32[]={2}", "i32[]={2}" }, kit.typed({ comparison_direction = "GE" }, "bool[]"), when = "on sizes",
    gives = { "bool[]={true}" }, ops = 0 },
}
