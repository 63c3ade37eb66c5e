-- Batch normalisation, local response normalisation and softmax.
local costs = require("ops.tensorflow.common.costs")
local formats = require("ops.tensorflow.common.formats")
local normalization = require("families.normalization")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local SCRATCH_OUTPUT = 6 -- of a batch normalisation

---The result, and a vector of statistics for each channel.
---@param op opcost.Op
---@return opcost.TensorSpec result
---@return opcost.TensorSpec statistics
local function batch_norm(op)
  local shape = operands.at_least(op, 1, 2) or operands.ranked(op, 1, #op.attrs.data_format)
  local channel = formats.channel(op, #shape)
  -- The scale and the offset come first. In training, the stored mean and variance after them may be empty.
  local last_vector = op.attrs.is_training and 3 or 5
  for i = 2, last_vector do
    shape[channel] = operands.fitting(op, i, { shape[channel] })[1]
  end
  return like(op, shape), { dtype = input(op, 2).dtype, shape = { shape[channel] } }
end

---@param op opcost.Op
---@return opcost.Work
local function batch_norm_cost(op)
  local attrs = op.attrs
  local extra = (attrs.num_side_inputs or 0) * p.add
  if attrs.activation_mode == "Relu" then extra = extra + p.compare end
  local kind = attrs.is_training == false and "batch" or "batch_training"
  local axis = formats.channel_axis(op)
  local work = normalization.over(op, kind, axis, axis, extra)
  return costs.without_scratch(op, work, SCRATCH_OUTPUT)
end

rules:op({ "FusedBatchNorm", "FusedBatchNormV2" }, {
  defaults = formats.BATCH_NORM,
  outputs = { "y", "batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2" },
  shape = function(op)
    local result, statistics = batch_norm(op)
    return result, statistics, statistics, statistics, statistics
  end,
  cost = batch_norm_cost,
})

rules:op({ "FusedBatchNormV3", "_FusedBatchNormEx" }, {
  defaults = formats.BATCH_NORM,
  outputs = { "y", "batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2", "reserve_space_3" },
  shape = function(op)
    local result, statistics = batch_norm(op)
    local scratch = { dtype = statistics.dtype }
    return result, statistics, statistics, statistics, statistics, scratch
  end,
  cost = batch_norm_cost,
})

---@param kind string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function over_last_axis(kind)
  return function(op) return normalization.over(op, kind, -1) end
end

rules:op("BatchNormWithGlobalNormalization", { shape = operands.same_as(1), cost = over_last_axis("batch") })
rules:op("Softmax", { shape = operands.same_as(1), cost = over_last_axis("softmax") })
rules:op("LogSoftmax", { shape = operands.same_as(1), cost = over_last_axis("log_softmax") })

local LOCAL_RESPONSE = { depth_radius = 5 }

---@param op opcost.Op
---@return opcost.Work
local function local_response_cost(op)
  local channels = 2 * math.max(op.attrs.depth_radius, 0) + 1
  return normalization.over(op, "local_response", -1, -1, channels)
end

rules:op("LRN", { defaults = LOCAL_RESPONSE, shape = operands.same_as_ranked(1, 4), cost = local_response_cost })

rules:op("LRNGrad", {
  defaults = LOCAL_RESPONSE,
  shape = operands.same_as_ranked(1, 4),
  cost = function(op)
    local work = local_response_cost(op)
    work.ops = 2 * work.ops
    return work
  end,
})

return rules
