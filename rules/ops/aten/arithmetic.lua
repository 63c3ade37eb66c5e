-- Arithmetic, comparisons and logic. An operand that is a number is an attribute, and not an input.
local counters = require("ops.aten.common.counters")
local elementwise = require("families.elementwise")
local forms = require("ops.aten.common.forms")
local functions = require("families.functions")
local p = require("families.primitives")
local pointwise = require("ops.aten.common.pointwise")

local rules = require("opcost.rules").new { dialect = "aten" }
local define, names = forms.define, forms.names
local computing, weighing = pointwise.computing, pointwise.weighing

---A sum or difference, whose second operand may be scaled first.
---@param name string
---@return fun(op: opcost.Op): opcost.Work
local function scaled(name)
  return function(op)
    if (op.attrs.alpha or 1) == 1 then return functions.work(op, name) end
    return elementwise(op, p.scaled_add)
  end
end

rules:cost(define("add(_)", scaled("add")))
rules:cost(define("sub(_) subtract(_) rsub", scaled("subtract")))
rules:cost(define("mul(_) multiply(_)", computing("multiply")))
rules:shape(names("add(_)"), counters.binary("add"))
rules:shape(names("sub(_)"), counters.binary("subtract"))
rules:shape(names("mul(_)"), counters.binary("multiply"))

local DIVISIONS = { floor = "floor_divide", trunc = "truncate_divide" }

rules:cost(define("div(_) divide(_) true_divide(_)", function(op)
  return functions.work(op, DIVISIONS[op.attrs.rounding_mode] or "divide")
end))
rules:cost(define("floor_divide(_)", computing("floor_divide")))
rules:cost(define("remainder(_) fmod(_)", computing("modulo")))
rules:cost(define("reciprocal(_)", computing("reciprocal")))
rules:cost(define("square(_)", computing("square")))

rules:cost(define("pow(_) float_power(_)", function(op)
  local work = functions.work(op, "power")
  if work.geometry then work.geometry.fixed_exponent = op.attrs.exponent ~= nil end
  return work
end))

rules:cost(define("neg(_) negative(_)", computing("negate")))
rules:cost(define("abs(_) absolute(_)", computing("abs")))
rules:cost(define("sign(_) sgn(_)", computing("sign")))
rules:cost(define("ceil(_)", computing("ceil")))
rules:cost(define("floor(_)", computing("floor")))
rules:cost(define("round(_) trunc(_) fix(_) special_round", computing("round")))
rules:cost(define("maximum fmax clamp_min(_)", computing("maximum")))
rules:cost(define("minimum fmin clamp_max(_)", computing("minimum")))

rules:cost(define("clamp(_) clip(_)", function(op)
  local tensors = op.attrs._inputs or {}
  if not (op.attrs.max or tensors.max) then return functions.work(op, "maximum") end
  if not (op.attrs.min or tensors.min) then return functions.work(op, "minimum") end
  return functions.work(op, "clip")
end))

rules:cost(define("frac(_)", weighing(p.round + p.add)))
rules:cost(define("deg2rad(_) rad2deg(_)", weighing(p.multiply)))
rules:cost(define("copysign(_) nextafter(_) signbit conj_physical(_) _conj_physical", weighing(p.logic)))
rules:cost(define("lerp(_)", weighing(p.add + p.scaled_add)))
rules:cost(define("addcmul(_) addr(_)", weighing(p.multiply + p.scaled_add)))
rules:cost(define("addcdiv(_)", weighing(p.divide + p.scaled_add)))
rules:cost(define("cross linalg_cross", weighing(2 * p.multiply + p.add)))
rules:cost(define("outer ger kron vander linalg_vander", computing("multiply")))
rules:cost(define("diff", function(op) return elementwise(op, p.add * (op.attrs.n or 1)) end))
rules:cost(define("gradient", function(op) return elementwise(op, #op.outputs * (p.add + p.multiply)) end))

---@param text string the ops, of which the first is followed on a loop's counter
---@param name string
local function comparison(text, name)
  rules:cost(define(text, computing(name)))
  rules:shape(names(text)[1], counters.binary(name, "bool"))
end

comparison("eq(_)", "equal")
comparison("ne(_) not_equal(_)", "not_equal")
comparison("gt(_) greater(_)", "greater")
comparison("ge(_) greater_equal(_)", "greater_equal")
comparison("lt(_) less(_)", "less")
comparison("le(_) less_equal(_)", "less_equal")
comparison("logical_and(_)", "logical_and")
comparison("logical_or(_)", "logical_or")

rules:cost(define("isnan", computing("is_nan")))
rules:cost(define("isinf isposinf isneginf", computing("is_inf")))
rules:cost(define("isfinite", computing("is_finite")))
rules:cost(define("isreal", weighing(p.compare)))
rules:cost(define("isclose", weighing(p.add + 2 * p.logic + p.scaled_add + p.compare)))
rules:cost(define("nan_to_num(_)", weighing(3 * (p.compare + p.select))))
rules:cost(define("heaviside(_)", weighing(2 * (p.compare + p.select))))
rules:cost(define("masked_fill(_)", weighing(p.select)))

rules:cost(define("where", function(op)
  local only_finds = #op.inputs == 1 and op.attrs.other == nil -- `where(mask)` is `nonzero`
  if only_finds then return elementwise(op, p.filter, op.inputs[1]) end
  local work = functions.work(op, "select")
  if work.geometry then work.geometry.scalars = work.geometry.scalars + 3 - #op.inputs end
  return work
end))

rules:cost(define("logical_xor(_)", computing("logical_xor")))
rules:cost(define("logical_not(_)", computing("logical_not")))
rules:cost(define("bitwise_and(_) __and__ __iand__", computing("bitwise_and")))
rules:cost(define("bitwise_or(_) __or__ __ior__", computing("bitwise_or")))
rules:cost(define("bitwise_xor(_) __xor__ __ixor__", computing("bitwise_xor")))
rules:cost(define("bitwise_not(_)", computing("bitwise_not")))
rules:cost(define("bitwise_left_shift(_) __lshift__ __ilshift__", computing("shift")))
rules:cost(define("bitwise_right_shift(_) __rshift__ __irshift__", computing("shift")))

local conjunction = counters.binary("logical_and", "bool")

rules:shape(names("bitwise_and __and__"), function(op)
  local x = op:input(1)
  if x and x.dtype == "bool" then return conjunction(op) end
end)

return rules
