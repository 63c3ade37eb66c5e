-- Comparisons, logic, bitwise ops and selections.
local broadcasting = require("ops.tensorflow.common.broadcasting")
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fold = require("shapes.fold")
local functions = require("families.functions")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

rules:op("Less", functions.op("less", broadcasting(2, elements.less, "bool")))
rules:op("LessEqual", functions.op("less_equal", broadcasting(2, elements.less_equal, "bool")))
rules:op("Greater", functions.op("greater", broadcasting(2, elements.greater, "bool")))
rules:op("GreaterEqual", functions.op("greater_equal", broadcasting(2, elements.greater_equal, "bool")))
rules:op("ApproximateEqual", { shape = broadcasting(2, nil, "bool"), weight = p.add + p.logic + p.compare })
rules:op("IsNan", functions.op("is_nan", operands.retyped("bool")))
rules:op("IsInf", functions.op("is_inf", operands.retyped("bool")))
rules:op("IsFinite", functions.op("is_finite", operands.retyped("bool")))

rules:op("LogicalAnd", functions.op("logical_and", broadcasting(2, elements.logical_and)))
rules:op("LogicalOr", functions.op("logical_or", broadcasting(2, elements.logical_or)))
rules:op("LogicalNot", functions.op("logical_not", broadcasting(1, elements.logical_not)))

rules:op("BitwiseAnd", functions.op("bitwise_and", broadcasting(2)))
rules:op("BitwiseOr", functions.op("bitwise_or", broadcasting(2)))
rules:op("BitwiseXor", functions.op("bitwise_xor", broadcasting(2)))
rules:op("Invert", functions.op("bitwise_not", operands.same_as(1)))
rules:op({ "LeftShift", "RightShift" }, functions.op("shift", broadcasting(2)))
rules:op("PopulationCount", { shape = operands.retyped("uint8"), weight = p.logic })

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

---An equality test. On request, operands that do not broadcast give one scalar in place of an error.
---@param operation shapes.Operation
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function equality(operation)
  local compare = broadcasting(2, operation, "bool")
  return function(op)
    if op.attrs.incompatible_shape_error then return compare(op) end
    if cannot_broadcast(operands.shape(op, 1), operands.shape(op, 2)) then return { dtype = "bool", shape = {} } end
    return compare(op)
  end
end

local STRICT = { incompatible_shape_error = true }

rules:op("Equal", functions.op("equal", equality(elements.equal), STRICT))
rules:op("NotEqual", functions.op("not_equal", equality(elements.not_equal), STRICT))

---@param op opcost.Op
---@return opcost.TensorSpec
local function select_shape(op)
  local inputs = operands.inputs(op, 1, 3)
  local shape = shapes.broadcast_all(inputs)
  local dtype = inputs[2].dtype
  return { dtype = dtype, shape = shape, value = fold.map(elements.where, inputs, shape, dtype) }
end

---The old form does not broadcast: its condition is a scalar, a flag for each row, or one for each element.
---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function old_select_shape(op, ctx)
  local inputs = operands.inputs(op, 1, 3)
  local condition, chosen, other = table.unpack(inputs)
  local mask, dtype = condition.shape, chosen.dtype
  local shape = chosen:refine(other)
  if not mask then return { dtype = dtype, shape = shape, shape_of = chosen } end

  local is_vector = #mask == 1
  if is_vector and shape and #shape > 1 then
    local by_rows = shapes.join(mask, shapes.sub(shape, 2))
    return { dtype = dtype, shape = shapes.merge(shape, by_rows, ctx) }
  end
  local flags_each_element = #mask > 1 or (is_vector and shape ~= nil)
  if flags_each_element then shape = shapes.merge(shape, mask, ctx) end
  return { dtype = dtype, shape = shape, shape_of = chosen, value = fold.map(elements.where, inputs, shape, dtype) }
end

rules:op("SelectV2", functions.op("select", select_shape))
rules:op("Select", functions.op("select", old_select_shape))

return rules
