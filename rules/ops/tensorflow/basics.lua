-- Constants, inputs, ops that pass a tensor on, and ops that read a shape or change only that.
local constants = require("ops.constants")
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local free = require("families.free")
local layout = require("shapes.layout")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param op opcost.Op
---@return opcost.TensorSpec
local function declared_shape(op) return { dtype = op.attrs.dtype, shape = operands.shape_attr(op, "shape") } end

rules:op({ "Const", "HostConst" }, { shape = constants.shape, cost = constants.cost })
rules:op("ImmutableConst", { shape = declared_shape, cost = constants.cost })
rules:op({ "Placeholder", "PlaceholderV2", "FakeParam" }, { shape = declared_shape, cost = free.control })
rules:op({ "NoOp", "Assert", "ControlTrigger", "PrintV2", "_Retval" }, {
  shape = operands.nothing,
  cost = free.control,
})

rules:op({
  "Identity", "RefIdentity", "GuaranteeConst", "PlaceholderWithDefault", "Print",
  "DebugGradientIdentity", "DebugIdentityV2", "XlaSharding", "_EagerConst",
}, { shape = operands.pass_on, cost = costs.view })

rules:op({ "StopGradient", "PreventGradient" }, {
  shape = operands.pass_on,
  cost = function(op) return free.flagged_view(op, "stops_gradient") end,
})

rules:op({ "Snapshot", "DeepCopy" }, { shape = operands.pass_on, cost = costs.copy("copy") })
rules:op({ "CheckNumerics", "CheckNumericsV2" }, { shape = operands.pass_on, weight = p.compare })

rules:op({ "IdentityN", "XlaOptimizationBarrier", "_ArrayToList", "_ListToArray" }, {
  shape = function(op)
    local results = {}
    for i, tensor in ipairs(op.inputs) do
      results[i] = operands.passed_on(tensor)
    end
    return table.unpack(results)
  end,
  cost = free.views,
})

rules:op("EnsureShape", {
  shape = function(op)
    local x = input(op, 1)
    local result = operands.passed_on(x)
    result.shape = x:refine(operands.shape_attr(op, "shape"))
    return result
  end,
  cost = costs.view,
})

local INT32_RESULT = { out_type = "int32" }

---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function shape_vector(op, shape)
  local rank = shape and #shape or -1
  return { dtype = op.attrs.out_type, shape = { rank }, value = values.from_shape(shape) }
end

rules:op({ "Shape", "ShapeN" }, {
  defaults = INT32_RESULT,
  shape = function(op)
    local results = {}
    for i, tensor in ipairs(operands.inputs(op)) do
      results[i] = shape_vector(op, tensor.shape)
    end
    return table.unpack(results)
  end,
  cost = free.shape,
})

rules:op("VariableShape", {
  defaults = INT32_RESULT,
  shape = function(op)
    local held = input(op, 1).holds
    local variable = held and held[1]
    return shape_vector(op, variable and variable.shape)
  end,
  cost = free.shape,
})

rules:op("Size", {
  defaults = INT32_RESULT,
  shape = function(op)
    local size = dims.product(operands.shape(op, 1))
    return { dtype = op.attrs.out_type, shape = {}, value = { values.from_dim(size) } }
  end,
  cost = free.shape,
})

rules:op("Rank", {
  shape = function(op)
    local rank = input(op, 1).rank
    return { dtype = "int32", shape = {}, value = rank and { rank } }
  end,
  cost = free.shape,
})

rules:op("Reshape", {
  shape = function(op, ctx)
    local x = input(op, 1)
    local stated = reshapes.to(x.shape, operands.elements(op, 2))
    local shape = reshapes.equate_sizes(x.shape, stated, ctx)
    return like(op, shape, values.of(x))
  end,
  cost = costs.view,
})

rules:op("ExpandDims", {
  shape = function(op)
    local x = input(op, 1)
    local axis = operands.integer(op, 2)
    if not axis then return like(op, shapes.filled(x.rank and x.rank + 1)) end
    return like(op, layout.unsqueeze(x.shape, { axis }), values.of(x))
  end,
  cost = costs.view,
})

rules:op("Squeeze", {
  defaults = { squeeze_dims = {} },
  shape = function(op, ctx)
    local x = input(op, 1)
    local shape = x.shape
    if not shape then return like(op, nil) end
    local axes = op.attrs.squeeze_dims
    local squeezed = layout.squeeze(shape, #axes > 0 and axes or nil)
    for _, axis in ipairs(axes) do
      dims.merge(shape[shapes.axis(axis, #shape)], 1, ctx)
    end
    return like(op, squeezed, values.of(x))
  end,
  cost = costs.view,
})

-- A last dim appears or goes, to make up for the change of width. Grappler's estimator spells the op BitCast.
rules:op({ "Bitcast", "BitCast" }, {
  shape = function(op)
    local x = input(op, 1)
    local dtype, shape = op.attrs.type, x.shape
    local from_bits, to_bits = x.bits, operands.bits(dtype)
    if not (shape and to_bits) or from_bits == 0 then return { dtype = dtype } end
    if from_bits > to_bits then
      table.insert(shape, from_bits // to_bits)
    elseif from_bits < to_bits then
      local needed = to_bits // from_bits
      local last = table.remove(shape) or 1
      if dims.conflict(last, needed) then
        fail("a bitcast from %s to %s needs a last dim of %d, got %s", x.dtype, dtype, needed, x.shape)
      end
    end
    return { dtype = dtype, shape = shape }
  end,
  cost = costs.view,
})

return rules
