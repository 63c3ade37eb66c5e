-- The forward pass of the usual layers: products, convolutions, pools, batch normalisation and reductions.
local contractions = require("shapes.tensorflow.contractions")
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fold = require("shapes.fold")
local formats = require("shapes.tensorflow.formats")
local layout = require("shapes.layout")
local operands = require("shapes.tensorflow.operands")
local products = require("shapes.products")
local shapes = require("shapes.shapes")
local windows = require("shapes.tensorflow.windows")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

local UNTRANSPOSED = { defaults = { transpose_a = false, transpose_b = false } }
local IMAGES, VOLUMES = { defaults = { data_format = "NHWC" } }, { defaults = { data_format = "NDHWC" } }

rules:shape({ "MatMul", "_FusedMatMul" }, function(op, ctx)
  return like(op, contractions.matrices(op, ctx))
end, UNTRANSPOSED)

rules:shape("SparseMatMul", function(op, ctx)
  return { dtype = "float32", shape = contractions.matrices(op, ctx) }
end, UNTRANSPOSED)

rules:shape({ "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3" }, function(op, ctx)
  local a, b = operands.at_least(op, 1, 2), operands.at_least(op, 2, 2)
  -- The first version does not broadcast.
  if op.type == "BatchMatMul" and a and b then shapes.merge(shapes.sub(a, 1, #a - 2), shapes.sub(b, 1, #b - 2), ctx) end
  local shape = products.matmul(a, b, op.attrs.adj_x, op.attrs.adj_y, ctx)
  return { dtype = op.attrs.Tout or input(op, 1).dtype, shape = shape }
end, { defaults = { adj_x = false, adj_y = false } })

rules:shape({ "Conv2D", "_FusedConv2D", "FusedConv2DBiasActivation" }, function(op)
  return like(op, contractions.convolution(op, 2))
end, IMAGES)

rules:shape({ "Conv3D", "_FusedConv3D" }, function(op) return like(op, contractions.convolution(op, 3)) end, VOLUMES)

rules:shape("Conv", function(op)
  local filter = operands.at_least(op, 2, 3)
  return like(op, filter and contractions.convolution(op, #filter - 2))
end, { defaults = { data_format = "CHANNELS_LAST", batch_dims = 1 } })

rules:shape({ "DepthwiseConv2dNative", "_FusedDepthwiseConv2dNative" }, function(op, ctx)
  return like(op, contractions.depthwise(op, ctx))
end, IMAGES)

rules:shape({ "MaxPool", "AvgPool" }, function(op) return like(op, windows.pool(op, 2)) end, IMAGES)
rules:shape({ "MaxPool3D", "AvgPool3D" }, function(op) return like(op, windows.pool(op, 3)) end, VOLUMES)

---The result, and a vector of statistics for each channel. In training, the stored ones may be empty.
---@param op opcost.Op
---@return opcost.TensorSpec y, opcost.TensorSpec statistics
local function batch_norm(op)
  local shape = operands.at_least(op, 1, 2) or operands.ranked(op, 1, #op.attrs.data_format)
  local channel = formats.channel(op, #shape)
  for i = 2, op.attrs.is_training and 3 or 5 do
    shape[channel] = operands.fitting(op, i, { shape[channel] })[1]
  end
  return like(op, shape), { dtype = input(op, 2).dtype, shape = { shape[channel] } }
end

local TRAINING = { data_format = "NHWC", is_training = true }

rules:shape({ "FusedBatchNorm", "FusedBatchNormV2" }, function(op)
  local y, statistics = batch_norm(op)
  return y, statistics, statistics, statistics, statistics
end, { defaults = TRAINING, outputs = { "y", "batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2" } })

-- The size of the last output is the kernel's choice.
rules:shape({ "FusedBatchNormV3", "_FusedBatchNormEx" }, function(op)
  local y, statistics = batch_norm(op)
  return y, statistics, statistics, statistics, statistics, { dtype = statistics.dtype }
end, {
  defaults = TRAINING,
  outputs = { "y", "batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2", "reserve_space_3" },
})

---A rule that reduces the first input along the axes in the second.
---@param operation shapes.Operation? folds a small value
---@param empty number? what no elements reduce to
---@return fun(op: opcost.Op): opcost.TensorSpec
local function reduction(operation, empty)
  return function(op)
    local x, axes, keep = input(op, 1), operands.integers(op, 2), op.attrs.keep_dims
    if not axes then
      local count = dims.product(operands.shape(op, 2))
      return like(op, layout.reduce_somewhere(x.shape, count >= 0 and count or nil, keep))
    end
    return like(op, layout.reduce(x.shape, axes, keep), operation and fold.reduce(operation, x, axes, empty))
  end
end

local DROPS_DIMS = { defaults = { keep_dims = false } }

rules:shape({ "Mean", "EuclideanNorm", "ReduceJoin" }, reduction(), DROPS_DIMS)
rules:shape("Sum", reduction(elements.add, 0), DROPS_DIMS)
rules:shape("Prod", reduction(elements.multiply, 1), DROPS_DIMS)
rules:shape("Max", reduction(elements.max), DROPS_DIMS)
rules:shape("Min", reduction(elements.min), DROPS_DIMS)
rules:shape("All", reduction(elements.logical_and, 1), DROPS_DIMS)
rules:shape("Any", reduction(elements.logical_or, 0), DROPS_DIMS)

rules:shape({ "ArgMax", "ArgMin" }, function(op)
  local shape, axis = operands.shape(op, 1), operands.integer(op, 2)
  local reduced = axis and layout.reduce(shape, { axis }, false) or layout.reduce_somewhere(shape, 1, false)
  return { dtype = op.attrs.output_type, shape = reduced }
end, { defaults = { output_type = "int64" } })

return rules.set
