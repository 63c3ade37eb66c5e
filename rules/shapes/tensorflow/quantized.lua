-- Quantised ops. Most return their result with the least and the greatest real number that it stands for.
local contractions = require("shapes.tensorflow.contractions")
local layout = require("shapes.layout")
local operands = require("shapes.tensorflow.operands")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")
local variants = require("shapes.tensorflow.quantized_variants")
local windows = require("shapes.tensorflow.windows")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

local BOUND = { dtype = "float32", shape = {} }

---A rule for a result and its range. Its dtype is in `out_type` or `Toutput`, or else is the first input's.
---@param shape_of fun(op: opcost.Op, ctx: opcost.Context): shapes.Shape
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.TensorSpec, opcost.TensorSpec, opcost.TensorSpec
local function ranged(shape_of)
  return function(op, ctx)
    local dtype = op.attrs.out_type or op.attrs.Toutput or input(op, 1).dtype
    return { dtype = dtype, shape = shape_of(op, ctx) }, BOUND, BOUND
  end
end

local unchanged = ranged(function(op) return operands.shape(op, 1) end)

local OUTPUT_MIN, MIN_OUTPUT = { "output", "output_min", "output_max" }, { "output", "min_output", "max_output" }

-- With an axis, there is a range for each of its places.
rules:shape("QuantizeV2", function(op)
  local shape, axis = operands.shape(op, 1), op.attrs.axis
  local bound = { dtype = "float32", shape = {} }
  if axis ~= -1 then bound.shape[1] = shape and shape[shapes.axis(axis, #shape)] or -1 end
  operands.expect(op, 2, bound.shape)
  operands.expect(op, 3, bound.shape)
  return { dtype = op.attrs.T, shape_of = input(op, 1) }, bound, bound
end, { outputs = OUTPUT_MIN, defaults = { axis = -1 } })

rules:shape("Dequantize", operands.retyped_by("dtype"), { defaults = { dtype = "float32" } })
rules:shape({ "UniformQuantize", "UniformDequantize", "UniformRequantize" }, operands.retyped_by("Tout"))
rules:shape({ "Requantize", "QuantizeDownAndShrinkRange" }, unchanged, { outputs = OUTPUT_MIN })
rules:shape("RequantizePerChannel", unchanged, { outputs = OUTPUT_MIN, defaults = { out_type = "quint8" } })

rules:shape({ "RequantizationRange", "RequantizationRangePerChannel" }, function()
  return BOUND, BOUND
end, { outputs = { "output_min", "output_max" } })

rules:shape({
  "QuantizeAndDequantize", "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4",
  "FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxArgsGradient",
  "UniformQuantizedClipByValue",
}, operands.same_as(1))

rules:shape("FakeQuantWithMinMaxVarsPerChannel", function(op)
  local shape = operands.shape(op, 1)
  for i = 2, 3 do
    operands.expect(op, i, { shape and shape[#shape] or -1 })
  end
  return input(op, 1)
end)

---The gradients of the input and of the two bounds.
---@param op opcost.Op
---@return opcost.TensorSpec, opcost.Tensor, opcost.Tensor
local function range_gradients(op)
  local x = input(op, 1)
  return { dtype = x.dtype, shape = x:refine(input(op, 2)), shape_of = x }, input(op, 3), input(op, 4)
end

rules:shape({ "FakeQuantWithMinMaxVarsGradient", "FakeQuantWithMinMaxVarsPerChannelGradient" }, range_gradients, {
  outputs = { "backprops_wrt_input", "backprop_wrt_min", "backprop_wrt_max" },
})
rules:shape("QuantizeAndDequantizeV4Grad", range_gradients, {
  outputs = { "input_backprop", "input_min_backprop", "input_max_backprop" },
})

rules:shape({ "QuantizedRelu", "QuantizedRelu6", "QuantizedReluX" }, unchanged, {
  outputs = { "activations", "min_activations", "max_activations" },
  defaults = { out_type = "quint8" },
})
rules:shape("QuantizedSigmoid", unchanged)
rules:shape("QuantizedBiasAdd", unchanged, { outputs = { "output", "min_out", "max_out" } })
rules:shape("QuantizedInstanceNorm", unchanged, { outputs = { "y", "y_min", "y_max" } })
rules:shape("QuantizedBatchNormWithGlobalNormalization", unchanged, {
  outputs = { "result", "result_min", "result_max" },
})

local broadcast = ranged(function(op) return shapes.broadcast_all(operands.inputs(op, 1, 2)) end)

rules:shape({ "QuantizedAdd", "QuantizedMul" }, broadcast, {
  outputs = { "z", "min_z", "max_z" },
  defaults = { Toutput = "qint32" },
})
rules:shape("UniformQuantizedAdd", function(op, ctx) return (broadcast(op, ctx)) end)

local pool = ranged(function(op) return windows.pool(op, 2) end)
local reshape = ranged(function(op) return reshapes.to(operands.shape(op, 1), operands.elements(op, 2)) end)

rules:shape({ "QuantizedMaxPool", "QuantizedAvgPool" }, pool, { outputs = MIN_OUTPUT })
rules:shape("QuantizedReshape", reshape, { outputs = OUTPUT_MIN })

-- The parts come with a least and a greatest value each, and the axis before or after them.
rules:shape({ "QuantizedConcat", "QuantizedConcatV2" }, function(op, ctx)
  local count, first = math.max(#op.inputs // 3, 1), op.type == "QuantizedConcat" and 2 or 1
  local parts, axis = operands.inputs(op, first, first + count - 1), operands.integer(op, first == 2 and 1 or count + 1)
  local shape = axis and layout.concat(parts, axis, ctx) or shapes.filled(parts[1].rank)
  return { dtype = parts[1].dtype, shape = shape }, BOUND, BOUND
end, { outputs = OUTPUT_MIN })

local CONTRACTIONS = {
  convolution = ranged(function(op) return contractions.convolution(op, 2) end),
  depthwise = ranged(contractions.depthwise),
  product = ranged(contractions.matrices),
}

for _, variant in ipairs(variants) do
  local dtype = variant.requantizes and "quint8" or "qint32"
  if variant.requantizes and variant.kind == "convolution" and not variant.relu then dtype = "qint8" end
  local scope = { outputs = MIN_OUTPUT, defaults = { out_type = dtype } }
  if variant.kind == "product" then
    scope = { outputs = { "out", "min_out", "max_out" }, defaults = { Toutput = dtype } }
  end
  rules:shape(variant.op, CONTRACTIONS[variant.kind], scope)
end

rules:shape({
  "QuantizedMatMulWithBiasAndDequantize", "UniformQuantizedDot", "UniformQuantizedDotHybrid",
}, function(op, ctx)
  return { dtype = op.attrs.Toutput or op.attrs.Tout, shape = contractions.matrices(op, ctx) }
end)

return rules.set
