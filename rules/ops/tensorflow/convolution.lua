-- Convolutions, with what Grappler fuses into them.
local convolutions = require("ops.tensorflow.common.convolutions")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local formats = require("ops.tensorflow.common.formats")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param count integer of spatial dims
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function shape_of(count)
  return function(op) return like(op, convolutions.shape(op, count)) end
end

---@param form tensorflow.ConvolutionForm
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function cost_of(form)
  return function(op, ctx) return convolutions.work(op, form, costs.fused(op, ctx)) end
end

rules:op({ "Conv2D", "_FusedConv2D" }, { defaults = formats.IMAGES, shape = shape_of(2), cost = cost_of { count = 2 } })
rules:op({ "Conv3D", "_FusedConv3D" }, {
  defaults = formats.VOLUMES,
  shape = shape_of(3),
  cost = cost_of { count = 3 },
})

rules:op({ "DepthwiseConv2dNative", "_FusedDepthwiseConv2dNative" }, {
  defaults = formats.IMAGES,
  shape = function(op, ctx) return like(op, convolutions.depthwise_shape(op, ctx)) end,
  cost = cost_of { count = 2, depthwise = true },
})

-- The filter's rank says how many spatial dims there are.
rules:op("Conv", {
  defaults = { data_format = "CHANNELS_LAST", batch_dims = 1 },
  shape = function(op)
    local filter = operands.at_least(op, 2, 3)
    return like(op, filter and convolutions.shape(op, #filter - 2))
  end,
  cost = function(op)
    local strides = op.attrs.strides or {}
    local filter = counted.dims(input(op, 2), math.max(#strides, 3))
    return convolutions.work(op, { count = #filter - 2 })
  end,
})

-- The result is scaled, a scaled side input is added if there is one, and then comes a ReLU.
rules:op("FusedConv2DBiasActivation", {
  defaults = formats.IMAGES,
  shape = shape_of(2),
  cost = function(op)
    local epilogue = p.multiply + p.compare
    local side = op:input(4)
    if side and side.rank ~= 0 and side.elements > 0 then epilogue = epilogue + p.scaled_add end
    return convolutions.work(op, { count = 2 }, { bias = op:input(3) or true, epilogue = epilogue })
  end,
})

return rules
