-- Layers that compute on quantised tensors.
local convolutions = require("ops.tensorflow.common.convolutions")
local copy = require("families.copy")
local free = require("families.free")
local layout = require("shapes.layout")
local matrices = require("ops.tensorflow.common.matrices")
local normalization = require("families.normalization")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local pools = require("ops.tensorflow.common.pools")
local ranges = require("ops.tensorflow.common.quantized_ranges")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local ROUND_TRIP, unchanged = ranges.ROUND_TRIP, ranges.unchanged
local MIN_OUTPUT = { "output", "min_output", "max_output" }

---@param weight number
---@return opcost.OpRules
local function activation(weight)
  return {
    defaults = { out_type = "quint8" },
    outputs = { "activations", "min_activations", "max_activations" },
    shape = unchanged,
    weight = weight,
  }
end

rules:op("QuantizedRelu", activation(p.compare))
rules:op({ "QuantizedRelu6", "QuantizedReluX" }, activation(p.clip))
rules:op("QuantizedSigmoid", { shape = unchanged, weight = p.sigmoid + ROUND_TRIP })
rules:op("UniformQuantizedClipByValue", { shape = operands.same_as(1), weight = p.clip })

local broadcast = ranges.around(function(op) return shapes.broadcast_all(operands.inputs(op, 1, 2)) end)

---@param weight number
---@return opcost.OpRules
local function arithmetic(weight)
  return { defaults = { Toutput = "qint32" }, outputs = { "z", "min_z", "max_z" }, shape = broadcast, weight = weight }
end

rules:op("QuantizedMul", arithmetic(p.multiply))

-- A sum first brings its operands to one scale.
rules:op("QuantizedAdd", arithmetic(p.scaled_add))
rules:op("QuantizedBiasAdd", { outputs = { "output", "min_out", "max_out" }, shape = unchanged, weight = p.scaled_add })

rules:op("UniformQuantizedAdd", {
  shape = function(op, ctx)
    local result = broadcast(op, ctx)
    return result
  end,
  weight = p.scaled_add,
})

rules:op("QuantizedInstanceNorm", {
  outputs = { "y", "y_min", "y_max" },
  shape = unchanged,
  cost = function(op) return normalization.over(op, "standard", 1, 2, ROUND_TRIP) end,
})

rules:op("QuantizedBatchNormWithGlobalNormalization", {
  outputs = { "result", "result_min", "result_max" },
  shape = unchanged,
  cost = function(op) return normalization.over(op, "batch", -1, -1, ROUND_TRIP) end,
})

local pooled = ranges.around(function(op) return pools.shape(op, 2) end)

rules:op("QuantizedMaxPool", { outputs = MIN_OUTPUT, shape = pooled, cost = pools.cost("max", 2) })
rules:op("QuantizedAvgPool", { outputs = MIN_OUTPUT, shape = pooled, cost = pools.cost("average", 2) })

rules:op("QuantizedReshape", {
  outputs = ranges.OUTPUTS,
  shape = ranges.around(function(op) return reshapes.to(operands.shape(op, 1), operands.elements(op, 2)) end),
  cost = function(op) return free.view(op, { 1 }) end,
})

---Where a concatenation has its inputs. Each part comes with a least and a greatest value, and the axis is before or
---after the parts.
---@param op opcost.Op
---@return integer first_part
---@return integer last_part
---@return integer axis
local function concat_inputs(op)
  local count = math.max(#op.inputs // 3, 1)
  if op.type == "QuantizedConcat" then return 2, count + 1, 1 end
  return 1, count, count + 1
end

rules:op({ "QuantizedConcat", "QuantizedConcatV2" }, {
  outputs = ranges.OUTPUTS,
  shape = function(op, ctx)
    local first, last, axis_input = concat_inputs(op)
    local parts = operands.inputs(op, first, last)
    local axis = operands.integer(op, axis_input)
    local joined = axis and layout.concat(parts, axis, ctx)
    return { dtype = parts[1].dtype, shape = joined or shapes.filled(parts[1].rank) }, ranges.BOUND, ranges.BOUND
  end,
  cost = function(op)
    local first = concat_inputs(op)
    return copy.whole(op, "copy", { source = op:input(first) })
  end,
})

-- The name of a convolution or a product lists what is fused into it, as in QuantizedConv2DWithBiasAndRelu.

---@param name string the op's
---@param step string
---@return boolean
local function is_fused(name, step) return name:find(step, 1, true) ~= nil end

---@param op opcost.Op
---@return table geometry with `bias` and `epilogue`
local function fused_geometry(op)
  local epilogue = 0
  if is_fused(op.type, "Sum") then epilogue = epilogue + p.scaled_add end
  if is_fused(op.type, "Relu") then epilogue = epilogue + p.compare end
  if is_fused(op.type, "Requantize") then epilogue = epilogue + p.quantize end
  local geometry = { epilogue = epilogue }
  if is_fused(op.type, "Bias") then geometry.bias = op:input(3) or true end
  return geometry
end

---@param ending string
---@param requantized string the dtype if it requantises with no ReLU
---@return string
local function default_dtype(ending, requantized)
  if not is_fused(ending, "Requantize") then return "qint32" end
  if is_fused(ending, "Relu") then return "quint8" end
  return requantized
end

for _, ending in ipairs {
  "", "PerChannel", "AndRelu", "AndRequantize", "AndReluAndRequantize", "WithBias", "WithBiasAndRelu",
  "WithBiasAndRequantize", "WithBiasAndReluAndRequantize", "WithBiasSumAndRelu", "WithBiasSumAndReluAndRequantize",
  "WithBiasSignedSumAndReluAndRequantize",
} do
  rules:op("QuantizedConv2D" .. ending, {
    defaults = { out_type = default_dtype(ending, "qint8") },
    outputs = MIN_OUTPUT,
    shape = ranges.around(function(op) return convolutions.shape(op, 2) end),
    cost = function(op) return convolutions.work(op, { count = 2 }, fused_geometry(op)) end,
  })
end

for _, ending in ipairs { "", "WithBias", "WithBiasAndRelu", "WithBiasAndReluAndRequantize" } do
  rules:op("QuantizedDepthwiseConv2D" .. ending, {
    defaults = { out_type = default_dtype(ending, "quint8") },
    outputs = MIN_OUTPUT,
    shape = ranges.around(convolutions.depthwise_shape),
    cost = function(op) return convolutions.work(op, { count = 2, depthwise = true }, fused_geometry(op)) end,
  })
end

for _, ending in ipairs {
  "", "V2", "WithBias", "WithBiasAndRelu", "WithBiasAndRequantize", "WithBiasAndReluAndRequantize",
} do
  rules:op("QuantizedMatMul" .. ending, {
    defaults = { Toutput = default_dtype(ending, "quint8") },
    outputs = { "out", "min_out", "max_out" },
    shape = ranges.around(matrices.shape),
    cost = function(op) return matrices.work(op, fused_geometry(op)) end,
  })
end

rules:op({ "QuantizedMatMulWithBiasAndDequantize", "UniformQuantizedDot", "UniformQuantizedDotHybrid" }, {
  shape = function(op, ctx) return { dtype = op.attrs.Toutput or op.attrs.Tout, shape = matrices.shape(op, ctx) } end,
  cost = function(op)
    local geometry = fused_geometry(op)
    geometry.epilogue = p.dequantize
    return matrices.work(op, geometry)
  end,
})

return rules
