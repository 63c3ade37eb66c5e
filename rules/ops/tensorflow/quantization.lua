-- Conversions to, from and between quantised types, and the ops that imitate them in training.
local functions = require("families.functions")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local ranges = require("ops.tensorflow.common.quantized_ranges")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local ROUND_TRIP = ranges.ROUND_TRIP

rules:op("QuantizeV2", {
  defaults = { axis = -1 },
  outputs = ranges.OUTPUTS,
  shape = function(op)
    local shape, axis = operands.shape(op, 1), op.attrs.axis
    local bound = { dtype = "float32", shape = {} }
    -- With an axis, there is a range for each of its places.
    if axis ~= -1 then bound.shape[1] = shape and shape[shapes.axis(axis, #shape)] or -1 end
    operands.expect(op, 2, bound.shape)
    operands.expect(op, 3, bound.shape)
    return { dtype = op.attrs.T, shape_of = input(op, 1) }, bound, bound
  end,
  weight = functions.weights.quantize,
  computes = "quantize",
})

rules:op("Dequantize", functions.op("dequantize", operands.retyped_by("dtype"), { dtype = "float32" }))
rules:op("UniformQuantize", functions.op("quantize", operands.retyped_by("Tout")))
rules:op("UniformDequantize", functions.op("dequantize", operands.retyped_by("Tout")))
rules:op("UniformRequantize", { shape = operands.retyped_by("Tout"), weight = p.quantize })
rules:op("Requantize", { outputs = ranges.OUTPUTS, shape = ranges.unchanged, weight = p.quantize })
rules:op("RequantizePerChannel", {
  defaults = { out_type = "quint8" },
  outputs = ranges.OUTPUTS,
  shape = ranges.unchanged,
  weight = p.quantize,
})
rules:op("QuantizeDownAndShrinkRange", {
  outputs = ranges.OUTPUTS,
  shape = ranges.unchanged,
  weight = p.clip + p.quantize,
})

rules:op({ "RequantizationRange", "RequantizationRangePerChannel" }, {
  outputs = { "output_min", "output_max" },
  shape = function() return ranges.BOUND, ranges.BOUND end,
  cost = function(op) return reduction.over(op, "max") end,
})

rules:op({
  "QuantizeAndDequantize", "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4",
  "FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars",
}, { shape = operands.same_as(1), weight = ROUND_TRIP })

rules:op("FakeQuantWithMinMaxVarsPerChannel", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    local channels = shape and shape[#shape] or -1
    operands.expect(op, 2, { channels })
    operands.expect(op, 3, { channels })
    return input(op, 1)
  end,
  weight = ROUND_TRIP,
})

local CLIP_GRADIENT = p.clip + p.select

---The gradients of the input and of the two bounds.
---@param op opcost.Op
---@return opcost.TensorSpec, opcost.Tensor, opcost.Tensor
local function range_gradients(op)
  local x = input(op, 1)
  local gradient = { dtype = x.dtype, shape = x:refine(input(op, 2)), shape_of = x }
  return gradient, input(op, 3), input(op, 4)
end

rules:op("FakeQuantWithMinMaxArgsGradient", { shape = operands.same_as(1), weight = CLIP_GRADIENT })

rules:op({ "FakeQuantWithMinMaxVarsGradient", "FakeQuantWithMinMaxVarsPerChannelGradient" }, {
  outputs = { "backprops_wrt_input", "backprop_wrt_min", "backprop_wrt_max" },
  shape = range_gradients,
  weight = CLIP_GRADIENT + 2 * p.add,
})

rules:op("QuantizeAndDequantizeV4Grad", {
  outputs = { "input_backprop", "input_min_backprop", "input_max_backprop" },
  shape = range_gradients,
  weight = CLIP_GRADIENT,
})

return rules
