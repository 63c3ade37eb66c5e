-- The backward pass: losses, the gradients of layers, and the index arithmetic that gradients are built with.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local formats = require("shapes.tensorflow.formats")
local operands = require("shapes.tensorflow.operands")
local padding = require("shapes.tensorflow.padding")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

local LOSS = { outputs = { "loss", "backprop" } }
local IMAGES, VOLUMES = { defaults = { data_format = "NHWC" } }, { defaults = { data_format = "NDHWC" } }

rules:shape("L2Loss", function(op) return like(op, {}) end)

rules:shape("SoftmaxCrossEntropyWithLogits", function(op)
  local shape = shapes.broadcast_all(operands.inputs(op, 1, 2)) or operands.shape(op, 1)
  shape = shapes.ranked(shape, 2, "the logits")
  return like(op, { shape[1] }), like(op, shape)
end, LOSS)

rules:shape("SparseSoftmaxCrossEntropyWithLogits", function(op)
  local logits = operands.ranked(op, 1, 2)
  local rows = operands.fitting(op, 2, { logits[1] })
  return like(op, rows), like(op, shapes.join(rows, { logits[2] }))
end, LOSS)

---The gradient of an image, whose shape is in the first input. What that leaves out, the other inputs may say.
---@param op opcost.Op
---@param rank integer
---@return opcost.TensorSpec
local function image_gradient(op, rank)
  local filter, gradient = operands.ranked(op, 2, rank), operands.ranked(op, 3, rank)
  local channel, shape = formats.channel(op, rank), operands.stated_shape(op, 1)
  -- Two sizes are the height and the width.
  if shape and #shape == 2 then
    table.insert(shape, 1, gradient[1])
    table.insert(shape, channel, filter[3])
  end
  shape = shapes.ranked(shape, rank, "the shape in input 1")
  if shape[1] < 0 then shape[1] = gradient[1] end
  -- A stated number of channels wins, since with groups it is a multiple of the filter's.
  if shape[channel] < 0 and not operands.input(op, 1).partial then shape[channel] = filter[rank - 1] end
  return { dtype = input(op, 3).dtype, shape = shape }
end

rules:shape({ "Conv2DBackpropInput", "DepthwiseConv2dNativeBackpropInput" }, function(op)
  return image_gradient(op, 4)
end, IMAGES)
rules:shape("Conv3DBackpropInputV2", function(op) return image_gradient(op, 5) end, VOLUMES)

rules:shape({ "Conv2DBackpropFilter", "DepthwiseConv2dNativeBackpropFilter" }, function(op)
  return like(op, operands.stated_shape(op, 2, 4))
end, IMAGES)
rules:shape("Conv3DBackpropFilterV2", function(op) return like(op, operands.stated_shape(op, 2, 5)) end, VOLUMES)

---A rule whose result is like an input of that rank.
---@param i integer
---@param rank integer
---@return fun(op: opcost.Op): opcost.TensorSpec
local function like_ranked(i, rank)
  return function(op) return { dtype = input(op, i).dtype, shape = operands.ranked(op, i, rank) } end
end

rules:shape({ "MaxPoolGrad", "MaxPoolGradV2", "Conv2DBackpropInputV2" }, like_ranked(1, 4), IMAGES)
rules:shape({ "MaxPoolGradGrad", "MaxPoolGradGradV2", "Conv2DBackpropFilterV2" }, like_ranked(2, 4), IMAGES)
rules:shape({
  "MaxPoolGradWithArgmax", "FractionalMaxPoolGrad", "Dilation2DBackpropInput", "LRNGrad",
}, like_ranked(1, 4))
rules:shape("Dilation2DBackpropFilter", like_ranked(2, 3))
rules:shape("MaxPool3DGrad", like_ranked(1, 5), VOLUMES)
rules:shape("MaxPool3DGradGrad", like_ranked(2, 5), VOLUMES)
rules:shape("Conv3DBackpropInput", like_ranked(1, 5))
rules:shape("Conv3DBackpropFilter", like_ranked(2, 5))

---A rule whose result has the shape that the first input states, and the dtype of another.
---@param i integer
---@param rank integer?
---@return fun(op: opcost.Op): opcost.TensorSpec
local function of_stated_shape(i, rank)
  return function(op) return { dtype = input(op, i).dtype, shape = operands.stated_shape(op, 1, rank) } end
end

rules:shape("AvgPoolGrad", of_stated_shape(2, 4), IMAGES)
rules:shape("FractionalAvgPoolGrad", of_stated_shape(2, 4))
rules:shape("AvgPool3DGrad", of_stated_shape(2, 5), VOLUMES)
rules:shape("StridedSliceGrad", of_stated_shape(5))

---@param op opcost.Op
---@return opcost.TensorSpec ...
local function batch_norm_gradient(op)
  local shape = input(op, 2):refine(operands.at_least(op, 1, 2) or input(op, 1))
    or operands.ranked(op, 1, #op.attrs.data_format)
  local channel, dtype = formats.channel(op, #shape), input(op, 3).dtype
  for i = 3, 5 do
    shape[channel] = operands.fitting(op, i, { shape[channel] })[1]
  end
  local x, vector = like(op, shape), { dtype = dtype, shape = { shape[channel] } }
  local unused = { dtype = dtype, shape = { 0 } }
  if (op.attrs.num_side_inputs or 0) > 0 then return x, vector, vector, unused, unused, x end
  return x, vector, vector, unused, unused
end

local TRAINING = { data_format = "NHWC", is_training = true }

rules:shape({ "FusedBatchNormGrad", "FusedBatchNormGradV2" }, batch_norm_gradient, {
  defaults = TRAINING,
  outputs = { "x_backprop", "scale_backprop", "offset_backprop", "reserve_space_3", "reserve_space_4" },
})
rules:shape({ "FusedBatchNormGradV3", "_FusedBatchNormGradEx" }, batch_norm_gradient, {
  defaults = TRAINING,
  outputs = {
    "x_backprop", "scale_backprop", "offset_backprop", "reserve_space_4", "reserve_space_5", "side_input_backprop",
  },
})

rules:shape("MirrorPadGrad", function(op)
  local shape = operands.shape(op, 1)
  local result = padding.amounts(op, 2, shape and #shape)
  for i, amount in ipairs(result or {}) do
    result[i] = padding.crop(shape and shape[i] or -1, amount)
  end
  return like(op, result)
end)

---@param op opcost.Op
---@param value shapes.Value
---@return opcost.TensorSpec
local function vector_of(op, value) return like(op, { value and #value or -1 }, value) end

rules:shape("BroadcastArgs", function(op)
  return vector_of(op, values.from_shape(shapes.broadcast(operands.stated_shape(op, 1), operands.stated_shape(op, 2))))
end)

---The axes along which `own` is broadcast against `other`; nil where an unknown dim may or may not be.
---@param own integer[]
---@param other integer[]
---@return integer[]?
local function broadcast_axes(own, other)
  local rank, axes, identical = math.max(#own, #other), {}, #own == #other
  for i = 1, rank do
    local dim, against = own[i - rank + #own] or 1, other[i - rank + #other] or 1
    -- Summing along an unknown dim that turns out to be 1 against 1 would change nothing.
    if dim < 0 and against ~= 1 and (dim ~= against or dim == -1) then return nil end
    if dim == 1 then axes[#axes + 1] = i - 1 end
    identical = identical and dim == against
  end
  return identical and {} or axes
end

rules:shape("BroadcastGradientArgs", function(op)
  local a, b = operands.stated_shape(op, 1), operands.stated_shape(op, 2)
  return vector_of(op, a and b and broadcast_axes(a, b)), vector_of(op, a and b and broadcast_axes(b, a))
end, { outputs = { "r0", "r1" } })

rules:shape("InvertPermutation", function(op)
  local axes, inverse = operands.integers(op, 1), {}
  if not axes then return like(op, operands.ranked(op, 1, 1)) end
  for i, axis in ipairs(axes) do
    if axis < 0 or axis >= #axes or inverse[axis + 1] then fail("[%s] is no permutation", table.concat(axes, ",")) end
    inverse[axis + 1] = i - 1
  end
  return vector_of(op, inverse)
end)

rules:shape("ConcatOffset", function(op)
  local axis, offset, results = operands.integer(op, 1), 0, {}
  for i, tensor in ipairs(operands.inputs(op, 2)) do
    local part, length = operands.stated_shape(op, i + 1), -1
    results[i] = { dtype = tensor.dtype, shape = tensor.shape }
    if axis and part then
      local position = shapes.axis(axis, #part)
      results[i].value = values.from_shape(shapes.with(shapes.filled(#part, 0), position, offset))
      length = part[position]
    end
    offset = dims.add(offset, length)
  end
  return table.unpack(results)
end)

return rules.set
