local calls = require("spec.rules.ops.aten.calls")
local cost = require("spec.support.function_costs")

local X, INTEGERS, MASK = "f32[2,3]", "i32[2,3]", "bool[2,3]"

---A call that does so many operations for each of the six elements of its result.
local function each(per_element, call)
  call.gives = call.gives or X
  call.ops = 6 * per_element
  call.macs = 0
  return call
end

local function unary(per_element, ops) return each(per_element, { ops, X, read = 6 * 4, written = 6 * 4 }) end
local function binary(per_element, ops) return each(per_element, { ops, X, "other: f32[3]", read = 9 * 4 }) end
local function bits(per_element, ops) return each(per_element, { ops, INTEGERS, "other: i32[3]", gives = INTEGERS }) end
local function test(per_element, ops) return each(per_element, { ops, X, gives = MASK, written = 6 }) end
local function gradient(per_element, ops) return each(per_element, { ops, "grad_output: " .. X, X, read = 12 * 4 }) end

---It finds the least and the greatest element, and then quantises and dequantises.
local function observed(op, gives)
  return each(2 + cost.quantize + cost.dequantize, {
    op, X, "observer_on: i64[1]", "fake_quant_on: i64[1]", "running_min: f32[1]", "running_max: f32[1]",
    "scale: f32[1]", "zero_point: i32[1]", ch_axis = 0, gives = gives,
  })
end

return calls.rows {
  binary(1, "add(_) sub(_) subtract(_) rsub mul(_) multiply(_) maximum minimum fmax fmin copysign(_) nextafter(_)"),
  each(2, { "add sub", X, "other: f32[3]", alpha = 2, when = "with alpha" }),
  each(1, { "mul", X, other = 2, read = 6 * 4, when = "by a number" }),
  binary(cost.divide, "div(_) divide(_) true_divide(_)"),
  binary(cost.divide + 1, "floor_divide(_)"),
  each(cost.divide + 1, { "div", X, other = 2, rounding_mode = "floor", when = "rounded" }),
  binary(cost.modulo, "remainder(_) fmod(_)"),
  unary(cost.divide, "reciprocal(_)"),
  each(cost.pow, { "pow(_)", X, exponent = 2 }),
  each(cost.pow, { "float_power(_)", "f64[2,3]", exponent = 2, gives = "f64[2,3]" }),
  unary(1, "square(_) neg(_) negative(_) abs(_) absolute(_) deg2rad(_) rad2deg(_) conj_physical(_) _conj_physical"),
  unary(1, "ceil(_) floor(_) round(_) trunc(_) fix(_) special_round"),
  unary(2, "sign(_) sgn(_) frac(_)"),
  each(1, { "clamp(_) clip(_) clamp_min(_)", X, min = 0, when = "from below" }),
  each(1, { "clamp clamp_max(_)", X, max = 1, when = "from above" }),
  each(2, { "clamp", X, min = 0, max = 1 }),
  each(3, { "lerp(_)", X, "end: f32[3]", weight = 0.5 }), -- x + w (end - x)
  each(3, { "addcmul(_)", X, "tensor1: f32[3]", "tensor2: f32[3]" }),
  each(cost.divide + 2, { "addcdiv(_)", X, "tensor1: f32[3]", "tensor2: f32[3]" }),
  each(3, { "addr(_)", X, "vec1: f32[2]", "vec2: f32[3]" }),
  each(3, { "cross linalg_cross", X, "other: " .. X }),
  each(1, { "outer ger", "f32[2]", "vec2: f32[3]" }),
  each(1, { "kron", "f32[2,1]", "other: f32[1,3]" }),
  each(1, { "diff", "f32[2,4]" }),
  each(2 * 2, { "gradient", X, gives = X .. "; " .. X }), -- a difference and a scale, along each dim
  each(1, { "vander linalg_vander", "x: f32[2]", N = 3 }),

  each(1, { "eq ne not_equal gt greater ge greater_equal lt less le less_equal", X, other = 0, gives = MASK }),
  binary(1, "eq_ ne_ not_equal_ gt_ greater_ ge_ greater_equal_ lt_ less_ le_ less_equal_"),
  test(1, "isnan isinf isposinf isneginf isfinite isreal signbit"),
  each(6, { "isclose", X, "other: " .. X, gives = MASK }), -- |x - y| <= a + r |y|
  unary(6, "nan_to_num(_)"), -- three tests, each with a select
  each(4, { "heaviside(_)", X, "values: f32[3]" }),
  each(1, { "masked_fill(_)", X, "mask: bool[3]", value = 0, read = 6 * 4 + 3 }),
  each(1, { "where", "condition: bool[3]", X, other = 0 }),
  { "where", "condition: " .. MASK, gives = "i64[?]; i64[?]", ops = 6 * 2, marked = true, when = "of a mask alone" },
  each(1, { "logical_and(_) logical_or(_) logical_xor(_)", MASK, "other: bool[3]", gives = MASK }),
  each(1, { "logical_not(_) bitwise_not(_)", MASK, gives = MASK }),
  bits(1, "bitwise_and(_) bitwise_or(_) bitwise_xor(_) __and__ __or__ __xor__ __iand__ __ior__ __ixor__"),
  bits(1, "bitwise_left_shift(_) bitwise_right_shift(_) __lshift__ __rshift__ __ilshift__ __irshift__"),

  unary(cost.sqrt, "sqrt(_) rsqrt(_)"),
  unary(cost.exp, "exp(_)"),
  unary(cost.exp + 1, "expm1(_) special_expm1 exp2(_) special_exp2"),
  binary(cost.exp + 1, "ldexp(_)"),
  unary(cost.log, "log(_)"),
  unary(cost.log + 1, "log1p(_) special_log1p log2(_) log10(_) special_entr"),
  binary(cost.log + 1, "xlogy(_) special_xlogy"),
  binary(cost.log + 2, "special_xlog1py"),
  unary(cost.log + cost.divide + 1, "logit(_) special_logit"), -- log(x / (1 - x))
  binary(cost.softplus + 3, "logaddexp logaddexp2"), -- max + log(1 + exp(min - max))
  unary(cost.erf, "erf(_) erfc(_) special_erf special_erfc"),
  unary(cost.erf + 3, "special_ndtr"),
  unary(cost.trig, "sin(_) cos(_) asin(_) acos(_) atan(_) arcsin(_) arccos(_) arctan(_)"),
  unary(cost.trig + cost.divide, "tan(_) angle"),
  binary(cost.trig + cost.divide, "atan2(_) arctan2(_)"),
  unary(cost.trig + cost.divide + 1, "sinc(_) special_sinc"),
  unary(cost.exp + cost.divide + 2, "sinh(_) cosh(_) tanh(_)"),
  unary(cost.log + cost.sqrt + 3, "asinh(_) acosh(_) arcsinh(_) arccosh(_)"),
  unary(cost.log + cost.divide + 3, "atanh(_) arctanh(_)"),
  binary(cost.sqrt + 3, "hypot(_)"),
  each(2 * (cost.trig + 1), { "polar", "abs: " .. X, "angle: " .. X, gives = "c64[2,3]" }),
  each(2, { "frexp", X, gives = X .. "; " .. INTEGERS }),
  unary(cost.special, [[
    erfinv(_) lgamma(_) digamma(_) polygamma(_) mvlgamma(_) i0(_) special_erfinv special_erfcx special_ndtri
    special_log_ndtr special_gammaln special_digamma special_psi special_polygamma special_multigammaln
    special_i0 special_i0e special_i1 special_i1e special_bessel_j0 special_bessel_j1 special_bessel_y0
    special_bessel_y1 special_modified_bessel_i0 special_modified_bessel_i1 special_modified_bessel_k0
    special_modified_bessel_k1
  ]]),
  each(cost.special, { [[
    special_airy_ai special_spherical_bessel_j0 special_scaled_modified_bessel_k0 special_scaled_modified_bessel_k1
  ]], "x: " .. X }),
  each(cost.special, { [[
    special_chebyshev_polynomial_t special_chebyshev_polynomial_u special_chebyshev_polynomial_v
    special_chebyshev_polynomial_w special_shifted_chebyshev_polynomial_t special_shifted_chebyshev_polynomial_u
    special_shifted_chebyshev_polynomial_v special_shifted_chebyshev_polynomial_w special_hermite_polynomial_h
    special_hermite_polynomial_he special_laguerre_polynomial_l special_legendre_polynomial_p
  ]], "x: " .. X, n = 9 }),
  gradient(cost.divide + 2, "logit_backward"), -- g / (x (1 - x))
  binary(cost.special, "igamma(_) igammac(_) special_gammainc special_gammaincc special_zeta"),
  bits(cost.special, "gcd(_) lcm(_)"),

  unary(1, "relu(_)"),
  unary(2, "relu6(_) hardtanh(_) leaky_relu(_) rrelu(_) threshold(_)"),
  each(2, { "prelu _prelu_kernel", X, "weight: f32[3]" }),
  each(2, { "rrelu_with_noise(_)", X, "noise: " .. X }),
  each(2, { "rrelu_with_noise_functional", X, "noise: " .. X, gives = X .. "; " .. X }),
  unary(cost.exp + 3, "elu(_)"),
  unary(cost.exp + 4, "selu(_) celu(_)"),
  unary(cost.sigmoid, "sigmoid(_) special_expit"),
  unary(cost.silu, "silu(_)"),
  unary(cost.softplus, "softplus"),
  unary(cost.softplus + cost.tanh + 1, "mish(_)"),
  unary(4, "hardsigmoid(_)"),
  unary(5, "hardswish(_)"),
  unary(6, "hardshrink softshrink"),
  unary(cost.softplus + 1, "log_sigmoid"),
  each(cost.softplus + 1, { "log_sigmoid_forward", X, gives = X .. "; " .. X }),
  each(cost.sigmoid + 1, { "glu", "f32[2,6]" }),
  unary(cost.gelu, "gelu(_)"),
  each(cost.gelu_tanh, { "gelu", X, approximate = "tanh", when = "with tanh" }),

  gradient(2, "threshold_backward leaky_relu_backward"),
  each(2, { "rrelu_with_noise_backward", "grad_output: " .. X, X, "noise: " .. X }),
  gradient(3, "hardtanh_backward hardsigmoid_backward softshrink_backward"),
  each(3, { "hardshrink_backward", "grad_out: " .. X, X }),
  each(3, { "sigmoid_backward tanh_backward", "grad_output: " .. X, "output: " .. X }),
  each(cost.exp + 4, { "elu_backward", "grad_output: " .. X, "self_or_result: " .. X }),
  gradient(cost.silu + 1, "silu_backward"),
  gradient(cost.softplus + cost.tanh + 2, "mish_backward"),
  gradient(cost.softplus + 1, "softplus_backward"),
  gradient(6, "hardswish_backward"),
  gradient(cost.gelu + 1, "gelu_backward"),
  each(cost.sigmoid + 1, { "glu_backward", "grad_output: f32[1,3]", X, dim = 0 }),
  each(cost.sigmoid + 1, { "log_sigmoid_backward", "grad_output: " .. X, X, "buffer: " .. X }),
  each(3, { "_prelu_kernel_backward", "grad_output: " .. X, X, "weight: f32[3]", gives = X .. "; " .. X }),

  each(cost.quantize, { [[
    quantized_decomposed:quantize_per_tensor quantized_decomposed:quantize_per_channel
    quantized_decomposed:quantize_per_channel_group quantized_decomposed:quantize_per_token
  ]], "input: " .. X, dtype = "int8", gives = "i8[2,3]", written = 6 }),
  each(cost.dequantize, { [[
    quantized_decomposed:dequantize_per_tensor quantized_decomposed:dequantize_per_channel
  ]], "input: i8[2,3]", dtype = "int8", read = 6 }),
  each(cost.dequantize, { "quantized_decomposed:dequantize_per_token quantized_decomposed:dequantize_per_channel_group",
    "input: i8[2,3]", "scales: f32[2,1]", "zero_points: i8[2,1]", dtype = "int8", output_dtype = "float32" }),
  unary(cost.quantize + cost.dequantize, "fake_quantize_per_tensor_affine fake_quantize_per_channel_affine"),
  each(cost.quantize + cost.dequantize, {
    "fake_quantize_per_tensor_affine_cachemask fake_quantize_per_channel_affine_cachemask", X,
    gives = X .. "; " .. MASK,
  }),
  each(1, { "fake_quantize_per_tensor_affine_cachemask_backward fake_quantize_per_channel_affine_cachemask_backward",
    "grad: " .. X, "mask: " .. MASK }),
  observed("fused_moving_avg_obs_fake_quant", X),
  observed("_fused_moving_avg_obs_fq_helper", X .. "; " .. MASK),
}
