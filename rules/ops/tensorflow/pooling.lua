-- Pools.
local formats = require("ops.tensorflow.common.formats")
local operands = require("ops.tensorflow.common.operands")
local pools = require("ops.tensorflow.common.pools")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param count integer of spatial dims
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function shape_of(count)
  return function(op) return like(op, pools.shape(op, count)) end
end

rules:op("MaxPool", { defaults = formats.IMAGES, shape = shape_of(2), cost = pools.cost("max", 2) })
rules:op("AvgPool", { defaults = formats.IMAGES, shape = shape_of(2), cost = pools.cost("average", 2) })
rules:op("MaxPool3D", { defaults = formats.VOLUMES, shape = shape_of(3), cost = pools.cost("max", 3) })
rules:op("AvgPool3D", { defaults = formats.VOLUMES, shape = shape_of(3), cost = pools.cost("average", 3) })

rules:op("MaxPoolV2", {
  defaults = formats.IMAGES,
  shape = function(op)
    local ksize, strides = pools.window(op)
    if not (ksize and strides) then return like(op, shapes.filled(input(op, 1).rank or 4)) end
    return like(op, pools.shape(op, 2))
  end,
  cost = pools.cost("max", 2),
})

rules:op("MaxPoolWithArgmax", {
  defaults = { Targmax = "int64" },
  outputs = { "output", "argmax" },
  shape = function(op)
    local shape = pools.shape(op, 2)
    return like(op, shape), { dtype = op.attrs.Targmax, shape = shape }
  end,
  cost = pools.cost("max", 2),
})

return rules
