-- The forward pass of TensorFlow's layers: products, convolutions, pools and normalisations.
local describe = require("roofline.tensorflow.describe")
local formats = require("shapes.tensorflow.formats")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local windows = require("roofline.tensorflow.windows")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

-- What `fused_ops` may name, besides the elementwise ops.
local FUSED = {
  BiasAdd = 0, -- the families count it as `bias`
  FusedBatchNorm = p.scaled_add,
  GeluApproximate = p.gelu_tanh,
  GeluExact = p.gelu,
  _FusedHardSwish = p.hard_sigmoid + p.multiply,
  _MklSwish = p.swish,
}

---The `bias` and `epilogue` of an op that Grappler's remapper has fused.
---@param op opcost.Op
---@param ctx opcost.Context
---@return table
local function fused(op, ctx)
  local g = { epilogue = 0 }
  for _, name in ipairs(op.attrs.fused_ops or {}) do
    g.bias, g.epilogue = g.bias or name == "BiasAdd", g.epilogue + (FUSED[name] or ctx.weights[name] or p.add)
  end
  return g
end

rules:cost({
  "MatMul", "_FusedMatMul", "SparseMatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3",
}, function(op, ctx)
  local g, attrs = fused(op, ctx), op.attrs
  g.transpose_a, g.transpose_b = attrs.transpose_a or attrs.adj_x, attrs.transpose_b or attrs.adj_y
  return product.of(op, operands.dims(input(op, 1), 2), operands.dims(input(op, 2), 2), g)
end)

---@param ops string|string[]
---@param form table
local function convolves(ops, form)
  rules:cost(ops, function(op, ctx) return windows.convolution(op, form, fused(op, ctx)) end)
end

convolves({ "Conv2D", "_FusedConv2D" }, { count = 2 })
convolves({ "Conv3D", "_FusedConv3D" }, { count = 3 })
convolves({ "DepthwiseConv2dNative", "_FusedDepthwiseConv2dNative" }, { count = 2, depthwise = true })
convolves("FusedPadConv2D", { count = 2, filter = 3 })
convolves("FusedResizeAndPadConv2D", { count = 2, filter = 4 })

rules:cost("Conv", function(op)
  return windows.convolution(op, { count = #operands.dims(input(op, 2), math.max(#(op.attrs.strides or {}), 3)) - 2 })
end)

-- The result is scaled, a scaled side input is added if there is one, and then comes a ReLU.
rules:cost("FusedConv2DBiasActivation", function(op)
  local side = op:input(4)
  local epilogue = p.multiply + p.compare + (side and side.rank ~= 0 and side.elements > 0 and p.scaled_add or 0)
  return windows.convolution(op, { count = 2 }, { bias = true, epilogue = epilogue })
end)

---@param ops string|string[]
---@param form table
local function pools(ops, form)
  rules:cost(ops, function(op) return windows.pool(op, form) end)
end

pools({ "MaxPool", "MaxPoolV2", "MaxPoolWithArgmax" }, { kind = "max", count = 2 })
pools("AvgPool", { kind = "average", count = 2 })
pools("MaxPool3D", { kind = "max", count = 3 })
pools("AvgPool3D", { kind = "average", count = 3 })

rules:cost({ "FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3", "_FusedBatchNormEx" }, function(op)
  local attrs = op.attrs
  local extra = (attrs.num_side_inputs or 0) * p.add + (attrs.activation_mode == "Relu" and p.compare or 0)
  local kind, axis = attrs.is_training == false and "batch" or "batch_training", formats.channels_first(op) and 1 or -1
  return describe.without_scratch(op, normalization.over(op, kind, axis, axis, extra), 6)
end)

rules:cost("BatchNormWithGlobalNormalization", function(op) return normalization.over(op, "batch", -1) end)
rules:cost("Softmax", function(op) return normalization.over(op, "softmax", -1) end)
rules:cost("LogSoftmax", function(op) return normalization.over(op, "log_softmax", -1) end)

rules:cost({ "LRN", "LRNGrad" }, function(op)
  local work = normalization.over(op, "local_response", -1, -1, 2 * math.max(op.attrs.depth_radius or 5, 0) + 1)
  if op.type == "LRNGrad" then work.ops = 2 * work.ops end
  return work
end)

return rules.set
