-- Constants, inputs, ops that pass a tensor on, and ops that read a shape or change only that.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("shapes.tensorflow.operands")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

rules:shape({ "Const", "HostConst", "arith:constant" }, function(op) return operands.attr(op, "value"):copy() end)

rules:shape({ "Placeholder", "PlaceholderV2", "FakeParam", "ImmutableConst" }, function(op)
  return { dtype = op.attrs.dtype, shape = operands.shape_attr(op, "shape") }
end)

rules:shape({
  "Identity", "RefIdentity", "StopGradient", "PreventGradient", "Snapshot", "DeepCopy", "GuaranteeConst",
  "PlaceholderWithDefault", "CheckNumerics", "CheckNumericsV2", "Print", "DebugGradientIdentity", "DebugIdentityV2",
  "XlaSharding", "_EagerConst",
}, function(op) return operands.passed_on(input(op, 1)) end)

rules:shape({ "IdentityN", "XlaOptimizationBarrier", "_ArrayToList", "_ListToArray" }, function(op)
  local results = {}
  for i, tensor in ipairs(op.inputs) do
    results[i] = operands.passed_on(tensor)
  end
  return table.unpack(results)
end)

rules:shape({ "NoOp", "Assert", "ControlTrigger", "PrintV2" }, operands.nothing)

rules:shape("EnsureShape", function(op)
  local result = operands.passed_on(input(op, 1))
  result.shape = input(op, 1):refine(operands.shape_attr(op, "shape"))
  return result
end)

---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function shape_vector(op, shape)
  return { dtype = op.attrs.out_type, shape = { shape and #shape or -1 }, value = values.from_shape(shape) }
end

local INT32_RESULT = { defaults = { out_type = "int32" } }

rules:shape({ "Shape", "ShapeN" }, function(op)
  local results = {}
  for i, tensor in ipairs(operands.inputs(op)) do
    results[i] = shape_vector(op, tensor.shape)
  end
  return table.unpack(results)
end, INT32_RESULT)

rules:shape("VariableShape", function(op)
  local held = input(op, 1).holds
  return shape_vector(op, held and held[1] and held[1].shape)
end, INT32_RESULT)

rules:shape("Size", function(op)
  return { dtype = op.attrs.out_type, shape = {}, value = { values.from_dim(dims.product(operands.shape(op, 1))) } }
end, INT32_RESULT)

rules:shape("Rank", function(op)
  local rank = input(op, 1).rank
  return { dtype = "int32", shape = {}, value = rank and { rank } }
end)

rules:shape("Reshape", function(op, ctx)
  local x = input(op, 1)
  local shape = reshapes.to(x.shape, operands.elements(op, 2))
  return like(op, reshapes.equate_sizes(x.shape, shape, ctx), values.of(x))
end)

rules:shape("ExpandDims", function(op)
  local x, axis = input(op, 1), operands.integer(op, 2)
  if not axis then return like(op, shapes.filled(x.rank and x.rank + 1)) end
  return like(op, layout.unsqueeze(x.shape, { axis }), values.of(x))
end)

rules:shape("Squeeze", function(op, ctx)
  local x, axes = input(op, 1), op.attrs.squeeze_dims
  local shape = x.shape
  if not shape then return like(op, nil) end
  local squeezed = layout.squeeze(shape, #axes > 0 and axes or nil)
  for _, axis in ipairs(axes) do
    dims.merge(shape[shapes.axis(axis, #shape)], 1, ctx)
  end
  return like(op, squeezed, values.of(x))
end, { defaults = { squeeze_dims = {} } })

-- A last dim appears or goes, to make up for the change of width. Grappler's estimator spells the op BitCast.
rules:shape({ "Bitcast", "BitCast" }, function(op)
  local x, dtype = input(op, 1), op.attrs.type
  local to = operands.bits(dtype)
  local from, shape = x.bits, x.shape
  if not (shape and to) or from == 0 then return { dtype = dtype } end
  if from > to then shape[#shape + 1] = from // to end
  if from < to and dims.conflict(table.remove(shape) or 1, to // from) then
    fail("a bitcast from %s to %s needs a last dim of %d, got %s", x.dtype, dtype, to // from, x.shape)
  end
  return { dtype = dtype, shape = shape }
end)

return rules.set
