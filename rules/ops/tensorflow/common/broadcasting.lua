-- The shape rule of an op that broadcasts its inputs against each other, and folds their values if they are small.
local fold = require("shapes.fold")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")

---@param arity integer
---@param operation shapes.Operation? folds the values
---@param dtype string? that of the first input by default
---@return fun(op: opcost.Op): opcost.TensorSpec
return function(arity, operation, dtype)
  return function(op)
    local inputs = operands.inputs(op, 1, arity)
    local result = { dtype = dtype or inputs[1].dtype, shape = shapes.broadcast_all(inputs) }
    if arity == 1 then result.shape_of = inputs[1] end
    if operation then result.value = fold.map(operation, inputs, result.shape, result.dtype) end
    return result
  end
end
