-- The gradients of convolutions, pools and batch normalisation.
local convolutions = require("ops.tensorflow.common.convolutions")
local formats = require("ops.tensorflow.common.formats")
local normalization = require("families.normalization")
local operands = require("ops.tensorflow.common.operands")
local pools = require("ops.tensorflow.common.pools")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---The gradient of an image, whose shape is in the first input. What that leaves out, the other inputs may say.
---@param rank integer
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function image_gradient(rank)
  return function(op)
    local filter = operands.ranked(op, 2, rank)
    local gradient = operands.ranked(op, 3, rank)
    local channel = formats.channel(op, rank)
    local shape = operands.stated_shape(op, 1)
    -- Two sizes are the height and the width.
    if shape and #shape == 2 then
      table.insert(shape, 1, gradient[1])
      table.insert(shape, channel, filter[3])
    end
    shape = shapes.ranked(shape, rank, "the shape in input 1")
    if shape[1] < 0 then shape[1] = gradient[1] end
    -- A stated number of channels wins, since with groups it is a multiple of the filter's.
    if shape[channel] < 0 and not input(op, 1).partial then shape[channel] = filter[rank - 1] end
    return { dtype = input(op, 3).dtype, shape = shape }
  end
end

---@param count integer of spatial dims
---@param depthwise boolean?
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function input_gradient_cost(count, depthwise)
  local form = { pass = "input_gradient", count = count, depthwise = depthwise }
  return function(op) return convolutions.work(op, form) end
end

---@param count integer of spatial dims
---@param depthwise boolean?
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function filter_gradient_cost(count, depthwise)
  local form = { pass = "filter_gradient", count = count, depthwise = depthwise }
  return function(op) return convolutions.work(op, form) end
end

local IMAGES, VOLUMES = formats.IMAGES, formats.VOLUMES
local stated_by, same_as_ranked = operands.stated_by, operands.same_as_ranked

-- These take the shape of their result as a vector.
rules:op("Conv2DBackpropInput", { defaults = IMAGES, shape = image_gradient(4), cost = input_gradient_cost(2) })
rules:op("Conv2DBackpropFilter", { defaults = IMAGES, shape = stated_by(2, 1, 4), cost = filter_gradient_cost(2) })
rules:op("Conv3DBackpropInputV2", { defaults = VOLUMES, shape = image_gradient(5), cost = input_gradient_cost(3) })
rules:op("Conv3DBackpropFilterV2", { defaults = VOLUMES, shape = stated_by(2, 1, 5), cost = filter_gradient_cost(3) })
rules:op("DepthwiseConv2dNativeBackpropInput", {
  defaults = IMAGES,
  shape = image_gradient(4),
  cost = input_gradient_cost(2, true),
})
rules:op("DepthwiseConv2dNativeBackpropFilter", {
  defaults = IMAGES,
  shape = stated_by(2, 1, 4),
  cost = filter_gradient_cost(2, true),
})

---The rules of a gradient that takes a tensor with the shape of its result, and reads none of its elements.
---@param i integer that input
---@param rank integer
---@param cost fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
---@param defaults table?
---@return opcost.OpRules
local function shaped_like(i, rank, cost, defaults)
  return {
    defaults = defaults,
    shape = same_as_ranked(i, rank),
    cost = function(op, ctx)
      local work = cost(op, ctx)
      work.read = { [i] = 0 }
      return work
    end,
  }
end

rules:op("Conv2DBackpropInputV2", shaped_like(1, 4, input_gradient_cost(2), IMAGES))
rules:op("Conv2DBackpropFilterV2", shaped_like(2, 4, filter_gradient_cost(2), IMAGES))
rules:op("Conv3DBackpropInput", shaped_like(1, 5, input_gradient_cost(3)))
rules:op("Conv3DBackpropFilter", shaped_like(2, 5, filter_gradient_cost(3)))

rules:op({ "MaxPoolGrad", "MaxPoolGradV2" }, {
  defaults = IMAGES,
  shape = same_as_ranked(1, 4),
  cost = pools.cost("max", 2, 3),
})
rules:op("MaxPoolGradWithArgmax", { shape = same_as_ranked(1, 4), cost = pools.cost("max", 2, 2) })
rules:op("MaxPool3DGrad", { defaults = VOLUMES, shape = same_as_ranked(1, 5), cost = pools.cost("max", 3, 3) })
rules:op("AvgPoolGrad", { defaults = IMAGES, shape = stated_by(1, 2, 4), cost = pools.cost("average", 2, 2) })
rules:op("AvgPool3DGrad", { defaults = VOLUMES, shape = stated_by(1, 2, 5), cost = pools.cost("average", 3, 2) })

-- The gradient of a gradient finds the same maxima as the pool.
rules:op({ "MaxPoolGradGrad", "MaxPoolGradGradV2" }, {
  defaults = IMAGES,
  shape = same_as_ranked(2, 4),
  cost = pools.cost("max", 2),
})
rules:op("MaxPool3DGradGrad", { defaults = VOLUMES, shape = same_as_ranked(2, 5), cost = pools.cost("max", 3) })

---@param op opcost.Op
---@return opcost.TensorSpec ...
local function batch_norm_gradient_shapes(op)
  local gradient = operands.at_least(op, 1, 2) or input(op, 1)
  local shape = input(op, 2):refine(gradient) or operands.ranked(op, 1, #op.attrs.data_format)
  local channel = formats.channel(op, #shape)
  for i = 3, 5 do
    shape[channel] = operands.fitting(op, i, { shape[channel] })[1]
  end
  local dtype = input(op, 3).dtype
  local x = like(op, shape)
  local vector = { dtype = dtype, shape = { shape[channel] } }
  local unused = { dtype = dtype, shape = { 0 } }
  if (op.attrs.num_side_inputs or 0) > 0 then return x, vector, vector, unused, unused, x end
  return x, vector, vector, unused, unused
end

local SCRATCH_INPUT = 6 -- the forward pass's, whose size the model does not know

---@param op opcost.Op
---@return opcost.Work
local function batch_norm_gradient_cost(op)
  local work = normalization.gradient(op, normalization.over(op, "batch_training", formats.channel_axis(op)))
  if op:input(SCRATCH_INPUT) then work.read = { [SCRATCH_INPUT] = 0 } end
  return work
end

rules:op({ "FusedBatchNormGrad", "FusedBatchNormGradV2" }, {
  defaults = formats.BATCH_NORM,
  outputs = { "x_backprop", "scale_backprop", "offset_backprop", "reserve_space_3", "reserve_space_4" },
  shape = batch_norm_gradient_shapes,
  cost = batch_norm_gradient_cost,
})

rules:op({ "FusedBatchNormGradV3", "_FusedBatchNormGradEx" }, {
  defaults = formats.BATCH_NORM,
  outputs = {
    "x_backprop", "scale_backprop", "offset_backprop", "reserve_space_4", "reserve_space_5", "side_input_backprop",
  },
  shape = batch_norm_gradient_shapes,
  cost = batch_norm_gradient_cost,
})

return rules
