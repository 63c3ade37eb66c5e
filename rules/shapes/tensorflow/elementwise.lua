-- Ops that work element by element. Those that models compute sizes with also fold small values.
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fold = require("shapes.fold")
local formats = require("shapes.tensorflow.formats")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

rules:shape({
  "Relu", "Relu6", "LeakyRelu", "Elu", "Selu", "Softplus", "Softsign", "Sigmoid", "Tanh", "Softmax", "LogSoftmax",
  "Rsqrt", "Exp", "Expm1", "Log", "Log1p", "Erf", "Erfc", "Erfinv", "Ndtri", "Lgamma", "Digamma", "Sin", "Cos", "Tan",
  "Asin", "Acos", "Atan", "Sinh", "Cosh", "Asinh", "Acosh", "Atanh", "Invert", "Conj", "BesselI0", "BesselI0e",
  "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1", "BesselK0", "BesselK0e", "BesselK1", "BesselK1e", "BesselY0",
  "BesselY1", "Dawsn", "Expint", "FresnelCos", "FresnelSin", "Spence", "ClipByValue", "_UnaryOpsComposition",
}, operands.same_as(1))

rules:shape({ "IsNan", "IsInf", "IsFinite" }, operands.retyped("bool"))
rules:shape("PopulationCount", operands.retyped("uint8"))
rules:shape("Bucketize", operands.retyped("int32"))
rules:shape({ "Real", "Imag", "Angle", "ComplexAbs" }, operands.retyped_by("Tout"), { defaults = { Tout = "float32" } })

---A rule that broadcasts its inputs.
---@param arity integer
---@param operation shapes.Operation? folds their values
---@param dtype string? that of the first input by default
---@return fun(op: opcost.Op): opcost.TensorSpec
local function broadcasting(arity, operation, dtype)
  return function(op)
    local tensors = operands.inputs(op, 1, arity)
    local shape, result_dtype = shapes.broadcast_all(tensors), dtype or tensors[1].dtype
    local value = operation and fold.map(operation, tensors, shape, result_dtype)
    return { dtype = result_dtype, shape = shape, shape_of = arity == 1 and tensors[1] or nil, value = value }
  end
end

rules:shape("Neg", broadcasting(1, elements.negate))
rules:shape("Abs", broadcasting(1, elements.abs))
rules:shape("Sign", broadcasting(1, elements.sign))
rules:shape("Floor", broadcasting(1, elements.floor))
rules:shape("Ceil", broadcasting(1, elements.ceil))
rules:shape("Sqrt", broadcasting(1, elements.sqrt))
rules:shape("Square", broadcasting(1, function(x) return elements.multiply(x, x) end))
rules:shape({ "Round", "Rint" }, broadcasting(1, elements.round))
rules:shape({ "Reciprocal", "Inv" }, broadcasting(1, elements.reciprocal))
rules:shape("LogicalNot", broadcasting(1, elements.logical_not))

rules:shape({ "Add", "AddV2" }, broadcasting(2, elements.add))
rules:shape("Sub", broadcasting(2, elements.subtract))
rules:shape("Mul", broadcasting(2, elements.multiply))
rules:shape({ "Div", "RealDiv", "TruncateDiv" }, broadcasting(2, elements.divide))
rules:shape("FloorDiv", broadcasting(2, elements.floor_divide))
rules:shape("FloorMod", broadcasting(2, elements.modulo))
rules:shape({ "Mod", "TruncateMod" }, broadcasting(2, elements.remainder))
rules:shape("Pow", broadcasting(2, elements.power))
rules:shape("Maximum", broadcasting(2, elements.max))
rules:shape("Minimum", broadcasting(2, elements.min))
rules:shape("LogicalAnd", broadcasting(2, elements.logical_and))
rules:shape("LogicalOr", broadcasting(2, elements.logical_or))
rules:shape("Less", broadcasting(2, elements.less, "bool"))
rules:shape("LessEqual", broadcasting(2, elements.less_equal, "bool"))
rules:shape("Greater", broadcasting(2, elements.greater, "bool"))
rules:shape("GreaterEqual", broadcasting(2, elements.greater_equal, "bool"))
rules:shape("ApproximateEqual", broadcasting(2, nil, "bool"))
rules:shape("Betainc", broadcasting(3))
rules:shape({
  "SquaredDifference", "DivNoNan", "MulNoNan", "Xdivy", "Xlogy", "Xlog1py", "Atan2", "Igamma", "Igammac",
  "IgammaGradA", "RandomGammaGrad", "Polygamma", "Zeta", "NextAfter", "BitwiseAnd", "BitwiseOr", "BitwiseXor",
  "LeftShift", "RightShift",
}, broadcasting(2))

rules:shape("Complex", function(op)
  return { dtype = op.attrs.Tout, shape = shapes.broadcast_all(operands.inputs(op, 1, 2)) }
end, { defaults = { Tout = "complex64" } })

---@param a shapes.Shape
---@param b shapes.Shape
---@return boolean
local function cannot_broadcast(a, b)
  if not (a and b) then return false end
  for back = 0, math.min(#a, #b) - 1 do
    local x, y = a[#a - back], b[#b - back]
    if x ~= 1 and y ~= 1 and dims.conflict(x, y) then return true end
  end
  return false
end

---An equality test, which on request answers operands that do not broadcast with one scalar.
---@param operation shapes.Operation
---@return fun(op: opcost.Op): opcost.TensorSpec
local function equality(operation)
  local compare = broadcasting(2, operation, "bool")
  return function(op)
    if op.attrs.incompatible_shape_error or not cannot_broadcast(operands.shape(op, 1), operands.shape(op, 2)) then
      return compare(op)
    end
    return { dtype = "bool", shape = {} }
  end
end

rules:shape("Equal", equality(elements.equal), { defaults = { incompatible_shape_error = true } })
rules:shape("NotEqual", equality(elements.not_equal), { defaults = { incompatible_shape_error = true } })

rules:shape({ "Cast", "_HostCast" }, function(op)
  local x, dtype = input(op, 1), op.attrs.DstT
  return { dtype = dtype, shape_of = x, holds = x.holds, value = dtype and fold.cast(x, dtype) }
end)

-- A sum of tensor lists is a list of the same length.
rules:shape({
  "AddN", "AccumulateNV2", "Cross", "ReluGrad", "Relu6Grad", "LeakyReluGrad", "EluGrad", "SeluGrad", "SoftplusGrad",
  "SoftsignGrad", "SigmoidGrad", "TanhGrad", "SqrtGrad", "RsqrtGrad", "ReciprocalGrad", "InvGrad",
}, function(op)
  local first = input(op, 1)
  if first.dtype == "variant" then return first:copy() end
  local shape = operands.common_shape(op.inputs, operands.shape_attr(op, "shape"))
  return { dtype = first.dtype, shape = shape, shape_of = first }
end)

local CHANNELS_LAST = { defaults = { data_format = "NHWC" } }

rules:shape({ "BiasAdd", "BiasAddV1" }, function(op)
  local shape = operands.at_least(op, 1, 1)
  if shape then
    local channel = formats.channel(op, #shape)
    shape[channel] = operands.fitting(op, 2, { shape[channel] })[1]
  end
  return like(op, shape)
end, CHANNELS_LAST)

rules:shape("BiasAddGrad", function(op)
  local shape = operands.at_least(op, 1, 1)
  return like(op, { shape and shape[formats.channel(op, #shape)] or -1 })
end, CHANNELS_LAST)

rules:shape("SelectV2", function(op)
  local tensors = operands.inputs(op, 1, 3)
  local shape, dtype = shapes.broadcast_all(tensors), tensors[2].dtype
  return { dtype = dtype, shape = shape, value = fold.map(elements.where, tensors, shape, dtype) }
end)

-- The old form does not broadcast: its condition is a scalar, a flag for each row, or one for each element.
rules:shape("Select", function(op, ctx)
  local tensors = operands.inputs(op, 1, 3)
  local mask, dtype = tensors[1].shape, tensors[2].dtype
  local shape = tensors[2]:refine(tensors[3])
  if mask and #mask == 1 and shape and #shape > 1 then
    return { dtype = dtype, shape = shapes.merge(shape, shapes.join(mask, shapes.sub(shape, 2)), ctx) }
  end
  if mask and (#mask > 1 or #mask == 1 and shape) then shape = shapes.merge(shape, mask, ctx) end
  local value = mask and fold.map(elements.where, tensors, shape, dtype)
  return { dtype = dtype, shape = shape, shape_of = tensors[2], value = value }
end)

return rules.set
