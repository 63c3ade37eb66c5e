-- The elementwise ops, each with what it computes. A reducer's or a comparator's body is made of them too.
local complex = require("ops.stablehlo.common.complex")
local elements = require("shapes.elements")
local functions = require("families.functions")
local p = require("families.primitives")

---@class stablehlo.Scalar
---@field weight number operations per element
---@field computes? string its name in families/functions.lua
---@field logical? string that name on booleans
---@field fold? shapes.Operation works out its values
---@field retype? fun(dtype: string): string? its result's dtype from its input's, if none is declared

---@param name string
---@param fold shapes.Operation?
---@return stablehlo.Scalar
local function named(name, fold) return { computes = name, weight = functions.weights[name], fold = fold } end

---@param weight number
---@return stablehlo.Scalar
local function weighing(weight) return { weight = weight } end

local function boolean() return "bool" end
local function only_as_declared() return nil end

---An op whose result does not have the dtype of its last input.
---@param scalar stablehlo.Scalar
---@param retype fun(dtype: string): string?
---@return stablehlo.Scalar
local function retyping(scalar, retype)
  scalar.retype = retype
  return scalar
end

---@param name "and"|"or"|"xor"|"not"
---@return stablehlo.Scalar
local function bitwise(name)
  return { computes = "bitwise_" .. name, logical = "logical_" .. name, weight = p.logic }
end

---@type shapes.Operation
local function clamp(low, x, high) return elements.min(elements.max(x, low), high) end

---@type table<string, stablehlo.Scalar>
local scalars = {
  ["stablehlo:abs"] = retyping(named("abs", elements.abs), complex.part_of),
  ["stablehlo:add"] = named("add", elements.add),
  ["stablehlo:and"] = bitwise("and"),
  ["stablehlo:atan2"] = named("atan2"),
  ["stablehlo:cbrt"] = weighing(p.pow),
  ["stablehlo:ceil"] = named("ceil", elements.ceil),
  ["stablehlo:clamp"] = named("clip", clamp),
  ["stablehlo:compare"] = retyping(weighing(p.compare), boolean),
  ["stablehlo:complex"] = retyping(weighing(0), complex.pair_of),
  ["stablehlo:convert"] = retyping(named("cast", function(x) return x end), only_as_declared),
  ["stablehlo:cosine"] = named("cos"),
  ["stablehlo:count_leading_zeros"] = weighing(p.logic),
  ["stablehlo:divide"] = named("divide", elements.divide),
  ["stablehlo:exp2"] = weighing(p.exp + p.multiply),
  ["stablehlo:exponential"] = named("exp"),
  ["stablehlo:exponential_minus_one"] = named("expm1"),
  ["stablehlo:floor"] = named("floor", elements.floor),
  ["stablehlo:fma"] = weighing(p.scaled_add),
  ["stablehlo:imag"] = retyping(weighing(0), complex.part_of),
  ["stablehlo:is_finite"] = retyping(named("is_finite"), boolean),
  ["stablehlo:log"] = named("log"),
  ["stablehlo:log2"] = named("log2"),
  ["stablehlo:log_plus_one"] = named("log1p"),
  ["stablehlo:logistic"] = named("sigmoid"),
  ["stablehlo:maximum"] = named("maximum", elements.max),
  ["stablehlo:minimum"] = named("minimum", elements.min),
  ["stablehlo:multiply"] = named("multiply", elements.multiply),
  ["stablehlo:negate"] = named("negate", elements.negate),
  ["stablehlo:not"] = bitwise("not"),
  ["stablehlo:or"] = bitwise("or"),
  ["stablehlo:popcnt"] = weighing(p.logic),
  ["stablehlo:power"] = named("power", elements.power),
  ["stablehlo:real"] = retyping(weighing(0), complex.part_of),
  ["stablehlo:reduce_precision"] = weighing(p.round),
  ["stablehlo:remainder"] = named("modulo", elements.remainder),
  ["stablehlo:round_nearest_afz"] = named("round"),
  ["stablehlo:round_nearest_even"] = named("round", elements.round),
  ["stablehlo:rsqrt"] = named("rsqrt"),
  ["stablehlo:select"] = named("select", elements.where),
  ["stablehlo:shift_left"] = named("shift"),
  ["stablehlo:shift_right_arithmetic"] = named("shift"),
  ["stablehlo:shift_right_logical"] = named("shift"),
  ["stablehlo:sign"] = named("sign", elements.sign),
  ["stablehlo:sine"] = named("sin"),
  ["stablehlo:sqrt"] = named("sqrt", elements.sqrt),
  ["stablehlo:subtract"] = named("subtract", elements.subtract),
  ["stablehlo:tan"] = named("tan"),
  ["stablehlo:tanh"] = named("tanh"),
  ["stablehlo:uniform_dequantize"] = retyping(named("dequantize"), only_as_declared),
  ["stablehlo:uniform_quantize"] = retyping(named("quantize"), only_as_declared),
  ["stablehlo:xor"] = bitwise("xor"),

  ["chlo:_asin_acos_kernel"] = named("asin"),
  ["chlo:acos"] = named("acos"),
  ["chlo:acosh"] = named("acosh"),
  ["chlo:asin"] = named("asin"),
  ["chlo:asinh"] = named("asinh"),
  ["chlo:atan"] = named("atan"),
  ["chlo:atanh"] = named("atanh"),
  ["chlo:bessel_i1e"] = weighing(p.special),
  ["chlo:conj"] = weighing(p.logic),
  ["chlo:cosh"] = named("cosh"),
  ["chlo:digamma"] = weighing(p.special),
  ["chlo:erf"] = named("erf"),
  ["chlo:erf_inv"] = named("erfinv"),
  ["chlo:erfc"] = named("erfc"),
  ["chlo:is_inf"] = retyping(named("is_inf"), boolean),
  ["chlo:is_neg_inf"] = retyping(named("is_inf"), boolean),
  ["chlo:is_pos_inf"] = retyping(named("is_inf"), boolean),
  ["chlo:lgamma"] = weighing(p.special),
  ["chlo:mulhi"] = weighing(p.multiply),
  ["chlo:next_after"] = weighing(p.compare + p.select + p.add),
  ["chlo:polygamma"] = weighing(p.special),
  ["chlo:sinh"] = named("sinh"),
  ["chlo:square"] = named("square"),
  ["chlo:tan"] = named("tan"),
  ["chlo:zeta"] = weighing(p.special),
}

-- CHLO has forms of these that broadcast their operands.
for _, name in ipairs {
  "add", "and", "atan2", "compare", "complex", "divide", "maximum", "minimum", "multiply", "next_after", "or",
  "polygamma", "power", "remainder", "select", "shift_left", "shift_right_arithmetic", "shift_right_logical",
  "subtract", "xor", "zeta",
} do
  scalars["chlo:broadcast_" .. name] = scalars["stablehlo:" .. name] or scalars["chlo:" .. name]
end

return scalars
