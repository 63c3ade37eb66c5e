-- The rarer ops that slide a window: fractional pools, dilation, and convolutions that pad or resize their image.
local api = require("opcost.rules")
local convolutions = require("ops.tensorflow.common.convolutions")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local padding = require("ops.tensorflow.common.padding")
local shapes = require("shapes.shapes")
local windows = require("ops.tensorflow.common.windows")

local input, like, output = operands.input, operands.like, operands.output

local rules = api.new { dialect = "tensorflow" }

---@param op opcost.Op
---@return opcost.TensorSpec result
---@return opcost.TensorSpec rows
---@return opcost.TensorSpec columns
local function fractional_pool_shapes(op)
  local shape = operands.ranked(op, 1, 4)
  local ratios = operands.attr(op, "pooling_ratio")
  if #ratios ~= 4 then fail("pooling_ratio: 4 entries expected, got %d", #ratios) end
  for i, dim in ipairs(shape) do
    if ratios[i] ~= 1 then shape[i] = dim < 0 and -1 or dims.from_real(dim / ratios[i]) end
  end
  -- The two sequences are as TensorFlow infers them; its kernels make each one longer.
  return like(op, shape), { dtype = "int64", shape = { shape[2] } }, { dtype = "int64", shape = { shape[3] } }
end

rules:op({ "FractionalMaxPool", "FractionalAvgPool" }, {
  outputs = { "output", "row_pooling_sequence", "col_pooling_sequence" },
  shape = fractional_pool_shapes,
  cost = costs.per_element(p.add, 1),
})

rules:op("FractionalMaxPoolGrad", { shape = operands.same_as_ranked(1, 4), cost = costs.per_element(p.add) })
rules:op("FractionalAvgPoolGrad", { shape = operands.stated_by(1, 2, 4), cost = costs.per_element(p.add) })

---A dilation is a pool that adds the filter to each window before it takes the maximum.
---@param op opcost.Op
---@param result opcost.Tensor the forward op's
---@return opcost.Work
local function dilation_work(op, result)
  local height, width = table.unpack(counted.dims(input(op, 2), 3))
  return { ops = api.product(result.elements, height, width, p.add + p.compare) }
end

---@param op opcost.Op
---@return opcost.Work
local function dilation_gradient_cost(op) return dilation_work(op, input(op, 3)) end

rules:op("Dilation2D", {
  shape = function(op, ctx)
    local height, width, channels = table.unpack(operands.ranked(op, 2, 3))
    local shape = windows.slide(op, operands.ranked(op, 1, 4), { height, width })
    return like(op, shapes.merge(shape, { -1, -1, -1, channels }, ctx))
  end,
  cost = function(op) return dilation_work(op, output(op)) end,
})

rules:op("Dilation2DBackpropInput", { shape = operands.same_as_ranked(1, 4), cost = dilation_gradient_cost })
rules:op("Dilation2DBackpropFilter", { shape = operands.same_as_ranked(2, 3), cost = dilation_gradient_cost })

rules:op("FusedPadConv2D", {
  shape = function(op)
    local padded = padding.add(op, 2, operands.ranked(op, 1, 4))
    return like(op, convolutions.shape(op, 2, padded, operands.ranked(op, 3, 4)))
  end,
  cost = function(op) return convolutions.work(op, { count = 2, filter = 3 }) end,
})

local BILINEAR_TAPS = 4

---The resized image is never written, so the resize adds only arithmetic.
---@param op opcost.Op
---@return opcost.Work
local function resize_and_convolve(op)
  local work = convolutions.work(op, { count = 2, filter = 4 })
  local batch, _, _, channels = table.unpack(counted.dims(input(op, 1), 4))
  local height, width = table.unpack(operands.stated_shape(op, 2, 2) or { -1, -1 })
  local resized = api.product(batch, math.max(height, 1), math.max(width, 1), channels)
  work.ops = api.sum(work.ops, api.product(resized, BILINEAR_TAPS, p.multiply + p.add))
  if height < 0 or width < 0 then work.inaccurate = "the size of the resized image is not known" end
  return work
end

rules:op("FusedResizeAndPadConv2D", {
  shape = function(op)
    local image = operands.ranked(op, 1, 4)
    local resized = shapes.join({ image[1] }, operands.stated_shape(op, 2, 2), { image[4] })
    local padded = padding.add(op, 3, resized)
    return like(op, convolutions.shape(op, 2, padded, operands.ranked(op, 4, 4)))
  end,
  cost = resize_and_convolve,
})

return rules
