-- Roots, powers, trigonometry and special functions.
local define = require("ops.aten.common.forms").define
local p = require("families.primitives")
local pointwise = require("ops.aten.common.pointwise")

local rules = require("opcost.rules").new { dialect = "aten" }
local computing, weighing = pointwise.computing, pointwise.weighing

for _, name in ipairs { "sqrt", "rsqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "sinh", "cosh", "tanh" } do
  rules:cost(define(name .. "(_)", computing(name)))
end
for _, name in ipairs { "expm1", "log1p", "erf", "erfc", "erfinv" } do
  rules:cost(define(("%s(_) special_%s"):format(name, name), computing(name)))
end
for _, name in ipairs { "sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh" } do
  rules:cost(define(("a%s(_) arc%s(_)"):format(name, name), computing("a" .. name)))
end

rules:cost(define("exp2(_) special_exp2 ldexp(_)", weighing(p.exp + p.multiply)))
rules:cost(define("xlogy(_) special_xlogy special_entr", weighing(p.log + p.multiply)))
rules:cost(define("special_xlog1py", weighing(p.add + p.log + p.multiply)))
rules:cost(define("logit(_) special_logit", weighing(p.add + p.divide + p.log)))
rules:cost(define("logit_backward", weighing(p.add + p.multiply + p.divide)))
rules:cost(define("logaddexp logaddexp2", weighing(p.compare + 2 * p.add + p.softplus)))
rules:cost(define("hypot(_)", weighing(2 * p.multiply + p.add + p.sqrt)))
rules:cost(define("sinc(_) special_sinc", weighing(p.multiply + p.trig + p.divide)))
rules:cost(define("angle", computing("atan2")))
rules:cost(define("polar", weighing(2 * (p.trig + p.multiply))))
rules:cost(define("frexp", weighing(2 * p.logic)))
rules:cost(define("special_ndtr", weighing(p.erf + p.add + 2 * p.multiply)))

rules:cost(define([[
  lgamma(_) digamma(_) polygamma(_) mvlgamma(_) igamma(_) igammac(_) i0(_) gcd(_) lcm(_)
  special_erfcx special_ndtri special_log_ndtr special_gammaln special_digamma special_psi
  special_polygamma special_multigammaln special_gammainc special_gammaincc special_zeta
  special_i0 special_i0e special_i1 special_i1e
  special_airy_ai special_bessel_j0 special_bessel_j1 special_bessel_y0 special_bessel_y1 special_spherical_bessel_j0
  special_modified_bessel_i0 special_modified_bessel_i1 special_modified_bessel_k0 special_modified_bessel_k1
  special_scaled_modified_bessel_k0 special_scaled_modified_bessel_k1
]], weighing(p.special)))

-- Their time grows with their degree, which may be data. They count as any other series.
rules:cost(define([[
  special_chebyshev_polynomial_t special_chebyshev_polynomial_u special_chebyshev_polynomial_v
  special_chebyshev_polynomial_w special_shifted_chebyshev_polynomial_t special_shifted_chebyshev_polynomial_u
  special_shifted_chebyshev_polynomial_v special_shifted_chebyshev_polynomial_w special_hermite_polynomial_h
  special_hermite_polynomial_he special_laguerre_polynomial_l special_legendre_polynomial_p
]], weighing(p.special)))

return rules
