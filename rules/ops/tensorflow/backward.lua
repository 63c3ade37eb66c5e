-- What every backward pass has: losses, the gradients of elementwise ops, and the arithmetic on shapes and indices
-- that gradients are built with.
local copy = require("families.copy")
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local formats = require("ops.tensorflow.common.formats")
local free = require("families.free")
local normalization = require("families.normalization")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local padding = require("ops.tensorflow.common.padding")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local LOSS_OUTPUTS = { "loss", "backprop" }

-- These give the gradient along with the loss: the softmax, less the labels.
rules:op("SoftmaxCrossEntropyWithLogits", {
  outputs = LOSS_OUTPUTS,
  shape = function(op)
    local broadcast = shapes.broadcast_all(operands.inputs(op, 1, 2))
    local shape = shapes.ranked(broadcast or operands.shape(op, 1), 2, "the logits")
    return like(op, { shape[1] }), like(op, shape)
  end,
  cost = function(op) return normalization.over(op, "softmax", -1, -1, p.scaled_add + p.add) end,
})

rules:op("SparseSoftmaxCrossEntropyWithLogits", {
  outputs = LOSS_OUTPUTS,
  shape = function(op)
    local logits = operands.ranked(op, 1, 2)
    local rows = operands.fitting(op, 2, { logits[1] })[1]
    return like(op, { rows }), like(op, { rows, logits[2] })
  end,
  cost = function(op) return normalization.over(op, "softmax", -1, -1, p.add) end,
})

local ZERO_TEST = costs.ZERO_TEST
local same = operands.same_as_all

rules:op("ReluGrad", { shape = same, weight = ZERO_TEST })
rules:op("Relu6Grad", { shape = same, weight = p.compare + ZERO_TEST })
rules:op("LeakyReluGrad", { shape = same, weight = p.multiply + ZERO_TEST })
rules:op("EluGrad", { shape = same, weight = p.scaled_add + ZERO_TEST })
rules:op("SeluGrad", { shape = same, weight = p.scaled_add + p.multiply + ZERO_TEST })
rules:op({ "SigmoidGrad", "TanhGrad" }, { shape = same, weight = p.scaled_add + p.multiply })
rules:op("SoftplusGrad", { shape = same, weight = p.sigmoid })
rules:op("SoftsignGrad", { shape = same, weight = p.logic + p.scaled_add + p.divide })
rules:op("SqrtGrad", { shape = same, weight = p.multiply + p.divide })
rules:op("RsqrtGrad", { shape = same, weight = 4 * p.multiply })
rules:op({ "ReciprocalGrad", "InvGrad" }, { shape = same, weight = 2 * p.multiply + p.logic })

-- A sum over every axis but the channels'.
rules:op("BiasAddGrad", {
  defaults = formats.IMAGES,
  shape = function(op)
    local shape = operands.at_least(op, 1, 1)
    if not shape then return like(op, { -1 }) end
    return like(op, { shape[formats.channel(op, #shape)] })
  end,
  cost = function(op)
    local rank = input(op, 1).rank
    if not rank then return reduction.to_output(op, "sum") end
    local channel = formats.channel(op, rank)
    local axes = {}
    for position = 1, rank do
      if position ~= channel then table.insert(axes, position - 1) end
    end
    return reduction.over(op, "sum", axes)
  end,
})

rules:op("StridedSliceGrad", {
  shape = operands.stated_by(1, 5),
  cost = function(op) return copy.whole(op, "pad", { source = op:input(5), mode = "constant" }) end,
})

rules:op("MirrorPadGrad", {
  shape = function(op)
    local padded = operands.shape(op, 1)
    local amounts = padding.amounts(op, 2, padded and #padded)
    if not (padded and amounts) then return like(op, shapes.filled(amounts and #amounts)) end
    local shape = {}
    for i, amount in ipairs(amounts) do
      shape[i] = padding.crop(padded[i], amount)
    end
    return like(op, shape)
  end,
  cost = costs.per_element(p.add, 1),
})

---@param op opcost.Op
---@param value shapes.Value
---@return opcost.TensorSpec
local function vector_of(op, value) return like(op, { value and #value or -1 }, value) end

rules:op("BroadcastArgs", {
  shape = function(op)
    local shape = shapes.broadcast(operands.stated_shape(op, 1), operands.stated_shape(op, 2))
    return vector_of(op, values.from_shape(shape))
  end,
  cost = free.shape,
})

---The axes along which `own` is broadcast against `other`; nil where an unknown dim may or may not be.
---@param own integer[]
---@param other integer[]
---@return integer[]?
local function broadcast_axes(own, other)
  local rank = math.max(#own, #other)
  local identical = #own == #other
  local axes = {}
  for i = 1, rank do
    local dim = own[i - rank + #own] or 1
    local against = other[i - rank + #other] or 1
    local equal = dim == against and dim ~= -1
    -- Summing along an unknown dim that turns out to be 1 against 1 would change nothing.
    if dim < 0 and against ~= 1 and not equal then return nil end
    if dim == 1 then axes[#axes + 1] = i - 1 end
    identical = identical and dim == against
  end
  if identical then return {} end
  return axes
end

rules:op("BroadcastGradientArgs", {
  outputs = { "r0", "r1" },
  shape = function(op)
    local a, b = operands.stated_shape(op, 1), operands.stated_shape(op, 2)
    if not (a and b) then return vector_of(op, nil), vector_of(op, nil) end
    return vector_of(op, broadcast_axes(a, b)), vector_of(op, broadcast_axes(b, a))
  end,
  cost = free.shape,
})

rules:op("InvertPermutation", {
  shape = function(op)
    local axes = operands.integers(op, 1)
    if not axes then return like(op, operands.ranked(op, 1, 1)) end
    local inverse = {}
    for i, axis in ipairs(axes) do
      local in_range = axis >= 0 and axis < #axes
      if not in_range or inverse[axis + 1] then fail("[%s] is no permutation", table.concat(axes, ",")) end
      inverse[axis + 1] = i - 1
    end
    return vector_of(op, inverse)
  end,
  cost = costs.copy("rearrange"),
})

---Where each part of a concatenation starts, given the parts' shapes.
---@param op opcost.Op
---@return opcost.TensorSpec ...
local function concat_offsets(op)
  local axis = operands.integer(op, 1)
  local results, offset = {}, 0
  for i, vector in ipairs(operands.inputs(op, 2)) do
    local part = operands.stated_shape(op, i + 1)
    local length = -1
    results[i] = { dtype = vector.dtype, shape = vector.shape }
    if axis and part then
      local position = shapes.axis(axis, #part)
      local start = shapes.with(shapes.filled(#part, 0), position, offset)
      results[i].value = values.from_shape(start)
      length = part[position]
    end
    offset = dims.add(offset, length)
  end
  return table.unpack(results)
end

rules:op("ConcatOffset", { shape = concat_offsets, cost = free.shape })
rules:op({ "DataFormatVecPermute", "DataFormatDimMap" }, { shape = operands.same_as(1), cost = free.shape })

return rules
