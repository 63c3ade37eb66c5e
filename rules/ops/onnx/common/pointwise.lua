-- Makes the shape rules of ops that work element by element.
-- A rule that is given an operation also computes the result's value, where the inputs are small and partly known.
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input = operands.input

local pointwise = {}

---A name in `shapes.elements`, or a function that is given the op and that module and returns the operation.
---@alias onnx.Operation string|fun(op: opcost.Op, elements: table): shapes.Operation

---Gives the result its value. Most models have none here, and never load the modules that compute it.
---@param op opcost.Op
---@param operation onnx.Operation?
---@param tensors opcost.Tensor[]
---@param result opcost.TensorSpec
---@return opcost.TensorSpec
function pointwise.with_value(op, operation, tensors, result)
  if not (operation and values.any_known(tensors) and values.count(result.shape)) then return result end
  local elements = require("shapes.elements")
  local apply = elements[operation] or operation(op, elements)
  result.value = require("shapes.fold").map(apply, tensors, result.shape, result.dtype)
  return result
end

---@param operation onnx.Operation
---@return fun(op: opcost.Op): opcost.TensorSpec
function pointwise.unary(operation)
  return function(op)
    local x = input(op, 1)
    local result = { dtype = x.dtype, shape = x.shape }
    if not x.partial then return result end
    return pointwise.with_value(op, operation, { x }, result)
  end
end

---@param operation onnx.Operation?
---@param dtype string? by default, that of the first input
---@return fun(op: opcost.Op): opcost.TensorSpec
function pointwise.binary(operation, dtype)
  return function(op)
    local a, b = input(op, 1), input(op, 2)
    local result = { dtype = dtype or a.dtype, shape = a.shape }
    -- Before opset 7 the second input is stretched to the first, and not always aligned on the right.
    if op.opset < 7 and op.attrs.broadcast == 1 then return result end
    result.shape = shapes.broadcast(result.shape, b.shape)
    if not (a.partial or b.partial) then return result end
    return pointwise.with_value(op, operation, { a, b }, result)
  end
end

---The shape rule of a test of each element of one input.
---@param op opcost.Op
---@return opcost.TensorSpec
function pointwise.test(op) return { dtype = "bool", shape = input(op, 1).shape } end

return pointwise
