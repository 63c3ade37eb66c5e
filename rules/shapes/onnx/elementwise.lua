-- Ops that work element by element, or otherwise keep their input's shape.
local fail = require("shapes.fail")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

rules:shape({
  "Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "BitwiseNot", "Celu", "Cos", "Cosh", "CumProd", "Elu", "Erf",
  "Exp", "Expm1", "Gelu", "HardSigmoid", "HardSwish", "LeakyRelu", "Log", "Log1p", "LogCumSumExp", "Mish", "PRelu",
  "Selu", "Shrink", "Sigmoid", "Sin", "Sinh", "Softplus", "Softsign", "Swish", "Tan", "Tanh", "ThresholdedRelu",
  "Trilu",
}, operands.same_as(1))

rules:shape("Identity", function(op) return input(op, 1):copy() end)

rules:shape("Dropout", function(op)
  local x = input(op, 1)
  return x, { dtype = op.opset >= 10 and "bool" or x.dtype, shape = x.shape }
end)

---@alias shapes.Choice string|fun(op: opcost.Op, elements: table): shapes.Operation

---Folds an operation of `shapes.elements`. Most models have no values here, and never load that module.
---@param op opcost.Op
---@param operation shapes.Choice its name, or a function that picks it
---@param tensors opcost.Tensor[]
---@param result opcost.TensorSpec
---@return opcost.TensorSpec
local function folded(op, operation, tensors, result)
  local any = false
  for _, tensor in ipairs(tensors) do
    any = any or tensor.partial ~= nil
  end
  if any and values.count(result.shape) then
    local elements = require("shapes.elements")
    local fn = type(operation) == "string" and elements[operation] or operation(op, elements)
    result.value = require("shapes.fold").map(fn, tensors, result.shape, result.dtype)
  end
  return result
end

---@param operation shapes.Choice
---@return fun(op: opcost.Op): opcost.TensorSpec
local function unary(operation)
  return function(op)
    local x = input(op, 1)
    return folded(op, operation, { x }, { dtype = x.dtype, shape = x.shape })
  end
end

---@param operation shapes.Choice? nil if its values are not followed
---@param dtype string? by default, that of the first input
---@return fun(op: opcost.Op): opcost.TensorSpec
local function binary(operation, dtype)
  return function(op)
    local a, b = input(op, 1), input(op, 2)
    local result = { dtype = dtype or a.dtype, shape = a.shape }
    -- Before opset 7 the second input is stretched to the first, and not always aligned on the right.
    if op.attrs.broadcast == 1 and op.opset < 7 then return result end
    result.shape = shapes.broadcast(result.shape, b.shape)
    return operation and folded(op, operation, { a, b }, result) or result
  end
end

---@param operation string?
---@return fun(op: opcost.Op): opcost.TensorSpec
local function variadic(operation)
  return function(op)
    local all = operands.inputs(op)
    local result = { dtype = all[1].dtype, shape = shapes.broadcast_all(all) }
    if not operation or #all > 3 then return result end
    return folded(op, function(_, elements)
      local fn = elements[operation]
      return function(x, y, z) return z and fn(fn(x, y), z) or y and fn(x, y) or x end
    end, all, result)
  end
end

for _, row in ipairs {
  { "Abs", unary("abs") },
  { "Ceil", unary("ceil") },
  { "Floor", unary("floor") },
  { "Neg", unary("negate") },
  { "Not", unary("logical_not") },
  { "Reciprocal", unary("reciprocal") },
  { "Relu", unary("relu") },
  { "Round", unary("round") },
  { "Sign", unary("sign") },
  { "Sqrt", unary("sqrt") },
  { "Add", binary("add") },
  { "Sub", binary("subtract") },
  { "Mul", binary("multiply") },
  { "Div", binary("divide") },
  { "Pow", binary("power") },
  { "Mod", binary(function(op, elements) return elements[operands.flag(op, "fmod") and "remainder" or "modulo"] end) },
  { "And", binary("logical_and") },
  { "Or", binary("logical_or") },
  { "Xor", binary("logical_xor") },
  { "Equal", binary("equal", "bool") },
  { "Less", binary("less", "bool") },
  { "LessOrEqual", binary("less_equal", "bool") },
  { "Greater", binary("greater", "bool") },
  { "GreaterOrEqual", binary("greater_equal", "bool") },
  { { "BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "GeGLU", "StringConcat", "SwiGLU" }, binary() },
  { "Max", variadic("max") },
  { "Min", variadic("min") },
  { "Sum", variadic("add") },
  { "Mean", variadic() },
} do
  rules:shape(row[1], row[2])
end

rules:shape({ "IsInf", "IsNaN", "RegexFullMatch" }, function(op)
  return { dtype = "bool", shape = input(op, 1).shape }
end)

rules:shape("Where", function(op)
  local three = { input(op, 1), input(op, 2), input(op, 3) }
  return folded(op, "where", three, { dtype = three[2].dtype, shape = shapes.broadcast_all(three) })
end)

---@param op opcost.Op
---@param name string of the attribute that old opsets use
---@param i integer of the input that new ones use
---@return shapes.Element|false
local function clip_bound(op, name, i)
  return op:input(i) and operands.scalar(op, i) or operands.number(op, name, false)
end

rules:shape("Clip", unary(function(op, elements)
  local low, high = clip_bound(op, "min", 2), clip_bound(op, "max", 3)
  return function(x)
    local raised = low and elements.max(x, low) or x
    return high and elements.min(raised, high) or raised
  end
end))

---@param op opcost.Op
---@param dtype string
---@return opcost.TensorSpec
local function cast(op, dtype)
  local x = input(op, 1)
  return { dtype = dtype, shape = x.shape, value = x.partial and require("shapes.fold").cast(x, dtype) }
end

rules:shape("Cast", function(op) return cast(op, operands.dtype(op, "to")) end)
rules:shape("CastLike", function(op) return cast(op, input(op, 2).dtype) end)
rules:shape("BitCast", function(op) return { dtype = operands.dtype(op, "to"), shape = input(op, 1).shape } end)

rules:shape({ "Softmax", "LogSoftmax", "Hardmax" }, function(op)
  local x, axis = input(op, 1), operands.integer(op, "axis", -1)
  -- Before opset 11 the axis splits the dims in two, and may lie after the last.
  if x.rank and not (op.opset < 11 and axis == x.rank) and (axis < -math.max(x.rank, 1) or axis >= x.rank) then
    fail("axis %d is out of range for %s", axis, x.shape)
  end
  return x
end)

return rules
