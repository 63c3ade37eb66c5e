-- Normalisations and softmax, and their gradients.
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define
local normalization = require("families.normalization")
local operands = require("families.operands")

local rules = require("opcost.rules").new { dialect = "aten" }
local input = arguments.input

local CHANNEL_AXIS = 1
local FIRST_SPATIAL_AXIS = 2

---Gives the scale and the shift their roles.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function with_affine(op, work)
  work.geometry.operands.weights = arguments.optional(op, "weight")
  work.geometry.operands.bias = arguments.optional(op, "bias")
  return work
end

---@param trains boolean? the argument `training` by default
---@return fun(op: opcost.Op): opcost.Work
local function batch_norm(trains)
  return function(op)
    local kind = (trains or op.attrs.training) and "batch_training" or "batch"
    local axis = input(op, 1).rank == 1 and 0 or CHANNEL_AXIS
    return with_affine(op, normalization.over(op, kind, axis))
  end
end

rules:cost(define([[
  batch_norm native_batch_norm cudnn_batch_norm miopen_batch_norm _batch_norm_impl_index _batch_norm_no_update
  _native_batch_norm_legit _native_batch_norm_legit_functional _native_batch_norm_legit_no_training
]], batch_norm()))
rules:cost(define("_batch_norm_with_update _batch_norm_with_update_functional", batch_norm(true)))

rules:cost(define("instance_norm", function(op)
  if op.attrs.use_input_stats == false then return with_affine(op, normalization.over(op, "batch", CHANNEL_AXIS)) end
  return with_affine(op, normalization.over(op, "instance", FIRST_SPATIAL_AXIS, -1))
end))

---A normalisation over as many trailing dims as `normalized_shape` has.
---@param kind string
---@return fun(op: opcost.Op): opcost.Work
local function trailing(kind)
  return function(op)
    local shape = op.attrs.normalized_shape
    local count = type(shape) == "table" and math.max(#shape, 1) or 1
    return with_affine(op, normalization.over(op, kind, -count, -1))
  end
end

rules:cost(define("layer_norm native_layer_norm", trailing("layer")))
rules:cost(define("rms_norm _fused_rms_norm", trailing("rms")))

rules:cost(define("group_norm native_group_norm", function(op)
  local groups = arguments.integer(op, "num_groups", arguments.integer(op, "group", 1))
  return with_affine(op, normalization.in_groups(op, groups))
end))

-- Each slice along `dim` is scaled by its norm. For `_weight_norm`, -1 means the whole tensor.
rules:cost(define("_weight_norm _weight_norm_interface renorm(_)", function(op)
  local x, axis = input(op, 1), arguments.integer(op, "dim", 0)
  local _, slices = operands.extents(x, axis)
  if axis == -1 and not op.attrs.maxnorm then slices = 1 end
  local length = operands.share(x.elements, slices)
  return normalization.sized(op, { kind = "lp", outer = slices, reduced = length, inner = 1 })
end))

rules:cost(define("native_layer_norm_backward _fused_rms_norm_backward", function(op)
  return normalization.gradient(op, trailing("layer")(op))
end))

rules:cost(define("native_batch_norm_backward batch_norm_backward cudnn_batch_norm_backward", function(op)
  return normalization.gradient(op, normalization.over(op, "batch_training", CHANNEL_AXIS))
end))

rules:cost(define("native_group_norm_backward", function(op)
  return normalization.gradient(op, normalization.in_groups(op, arguments.integer(op, "group", 1)))
end))

---@param kind string
---@return fun(op: opcost.Op): opcost.Work
local function softmax(kind)
  return function(op) return normalization.over(op, kind, arguments.integer(op, "dim", -1)) end
end

rules:cost(define("softmax _softmax _safe_softmax special_softmax _masked_softmax", softmax("softmax")))
rules:cost(define("log_softmax _log_softmax special_log_softmax", softmax("log_softmax")))
rules:cost(define("_softmax_backward_data", softmax("softmax_gradient")))
rules:cost(define("_log_softmax_backward_data", softmax("log_softmax_gradient")))

return rules
