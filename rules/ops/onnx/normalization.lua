-- Normalisations.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local measure = require("families.operands")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of
local like_input = operands.like_input

local CHANNEL_AXIS = 1
local FIRST_SPATIAL_AXIS = 2

---@param shape shapes.Shape of the input
---@param statistics shapes.Shape
local function check_channels(shape, statistics)
  if not (shape and statistics) or #shape < 2 or #statistics ~= 1 then return end
  if dims.conflict(shape[2], statistics[1]) then
    fail("the input %s has %d channels, but the statistics are %s", shape, shape[2], statistics)
  end
end

rules:op("BatchNormalization", {
  shape = function(op)
    local x, mean, variance = input(op, 1), input(op, 4), input(op, 5)
    check_channels(x.shape, mean.shape)
    return x, mean, variance, mean, variance
  end,
  cost = function(op)
    -- Before opset 14 it is the further outputs that say that statistics are gathered.
    local training = attribute.flag(op, "training_mode") or op:output(2) ~= nil
    local kind = training and "batch_training" or "batch"
    local axis = input(op, 1).rank == 1 and 0 or CHANNEL_AXIS
    local work = normalization.over(op, kind, axis)
    work.geometry.operands.weights = op:input(2)
    return work
  end,
})

---@param op opcost.Op
---@return integer
local function axis_of(op) return attribute.integer(op, "axis", -1) end

---A normalisation of everything from an axis on. It may also give its mean and its inverse deviation.
---@param kind "layer"|"rms"
---@param typed_by integer the input whose dtype the result has
---@return opcost.OpRules
local function over_trailing_axes(kind, typed_by)
  return {
    shape = function(op)
      local shape = shape_of(op, 1)
      shapes.broadcast(shape, shape_of(op, 2)) -- fails unless the scale fits
      local reduced = shapes.sub(shape)
      if reduced then
        for i = shapes.axis(axis_of(op), #reduced), #reduced do
          reduced[i] = 1
        end
      end
      local statistic = { dtype = attribute.dtype(op, "stash_type", "float32"), shape = reduced }
      return like(op, shape, typed_by), statistic, statistic
    end,
    cost = function(op) return normalization.over(op, kind, axis_of(op), -1) end,
  }
end

rules:op("LayerNormalization", over_trailing_axes("layer", 1))

-- onnxruntime writes its SimplifiedLayerNormalization into the default domain.
rules:op({ "RMSNormalization", "SimplifiedLayerNormalization" }, over_trailing_axes("rms", 2))

rules:op("InstanceNormalization", {
  shape = like_input,
  cost = function(op) return normalization.over(op, "instance", FIRST_SPATIAL_AXIS, -1) end,
})

rules:op("GroupNormalization", {
  shape = like_input,
  cost = function(op) return normalization.in_groups(op, attribute.count(op, "num_groups")) end,
})

rules:op("LpNormalization", {
  shape = like_input,
  cost = function(op) return normalization.over(op, "lp", axis_of(op)) end,
})

rules:op("MeanVarianceNormalization", {
  shape = like_input,
  cost = function(op)
    local axes = attribute.integers(op, "axes", { 0, 2, 3 })
    local outer, reduced, inner = measure.split(input(op, 1), axes)
    return normalization.sized(op, { kind = "standard", outer = outer, reduced = reduced, inner = inner })
  end,
})

rules:op("LRN", {
  shape = like_input,
  cost = function(op)
    local window_sum = attribute.count(op, "size") * p.add
    return normalization.over(op, "local_response", CHANNEL_AXIS, CHANNEL_AXIS, window_sum)
  end,
})

return rules
