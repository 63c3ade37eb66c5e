-- The backward pass of TensorFlow's layers, and its losses.
local elementwise = require("families.elementwise")
local formats = require("shapes.tensorflow.formats")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")
local windows = require("roofline.tensorflow.windows")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---Registers the two gradients of a convolution, each in the versions that it has.
---@param stem string
---@param versions string[]
---@param count integer of spatial dims
---@param depthwise boolean?
local function convolution_gradients(stem, versions, count, depthwise)
  local of_input = { count = count, depthwise = depthwise, pass = "input_gradient" }
  local of_filter = { count = count, depthwise = depthwise, pass = "filter_gradient" }
  for _, version in ipairs(versions) do
    rules:cost(stem .. "BackpropInput" .. version, function(op) return windows.convolution(op, of_input) end)
    rules:cost(stem .. "BackpropFilter" .. version, function(op) return windows.convolution(op, of_filter) end)
  end
end

convolution_gradients("Conv2D", { "", "V2" }, 2)
convolution_gradients("Conv3D", { "", "V2" }, 3)
convolution_gradients("DepthwiseConv2dNative", { "" }, 2, true)

---@param ops string|string[]
---@param form table
local function pool_gradients(ops, form)
  rules:cost(ops, function(op) return windows.pool(op, form) end)
end

pool_gradients({ "MaxPoolGrad", "MaxPoolGradV2", "MaxPoolGradWithArgmax" }, { kind = "max", count = 2, gradient = 3 })
pool_gradients("MaxPool3DGrad", { kind = "max", count = 3, gradient = 3 })
pool_gradients("AvgPoolGrad", { kind = "average", count = 2, gradient = 2 })
pool_gradients("AvgPool3DGrad", { kind = "average", count = 3, gradient = 2 })

-- The gradient of a gradient finds the same maxima as the pool.
pool_gradients({ "MaxPoolGradGrad", "MaxPoolGradGradV2" }, { kind = "max", count = 2 })
pool_gradients("MaxPool3DGradGrad", { kind = "max", count = 3 })

rules:cost("BiasAddGrad", function(op)
  local rank, axes = input(op, 1).rank, {}
  if not rank then return reduction.to_output(op, "sum") end
  for position = 1, rank do
    if position ~= formats.channel(op, rank) then axes[#axes + 1] = position - 1 end
  end
  return reduction.over(op, "sum", axes)
end)

rules:cost({
  "FusedBatchNormGrad", "FusedBatchNormGradV2", "FusedBatchNormGradV3", "_FusedBatchNormGradEx",
}, function(op)
  local work = normalization.over(op, "gradient", formats.channels_first(op) and 1 or -1)
  -- The forward pass's scratch space has no size that the model knows.
  if op:input(6) then work.read = { [6] = 0 } end
  return work
end)

-- These give the gradient along with the loss: the softmax, less the labels.
rules:cost("SoftmaxCrossEntropyWithLogits", function(op)
  return normalization.over(op, "softmax", -1, -1, p.scaled_add + p.add)
end)
rules:cost("SparseSoftmaxCrossEntropyWithLogits", function(op)
  return normalization.over(op, "softmax", -1, -1, p.add)
end)

rules:cost("MirrorPadGrad", function(op) return elementwise(op, p.add, input(op, 1)) end)

return rules.set
