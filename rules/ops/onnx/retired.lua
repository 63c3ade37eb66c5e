-- Experimental ops of early opsets, and others that only onnxruntime puts in the default domain.
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local dims = require("shapes.dims")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local like, shape_of = operands.like, operands.shape_of
local like_input = operands.like_input

rules:op({ "Affine", "ImageScaler" }, { shape = like_input, weight = p.multiply + p.add })
rules:op("Scale", { shape = like_input, weight = p.multiply })
rules:op("ScaledTanh", { shape = like_input, weight = p.tanh + 2 * p.multiply })
rules:op("ParametricSoftplus", { shape = like_input, weight = p.softplus + 2 * p.multiply })

rules:op({ "MemcpyFromHost", "MemcpyToHost" }, {
  shape = like_input,
  cost = function(op) return copy.whole(op, "copy") end,
})

---@param dim integer
---@param before integer
---@param after integer
---@return integer
local function inside(dim, before, after) return dims.grow(dims.grow(dim, -before), -after) end

rules:op("Crop", {
  shape = function(op)
    local x = shape_of(op, 1, 4)
    local size = attribute.integers(op, "scale", {})
    local border = shapes.ranked(values.to_shape(attribute.integers(op, "border")), 4, "'border'")
    local left, top, right, bottom = table.unpack(border)
    local height = size[1] or inside(x[3], top, bottom)
    local width = size[2] or inside(x[4], left, right)
    return like(op, { x[1], x[2], height, width })
  end,
  cost = function(op) return copy.slice(op) end,
})

---@param op opcost.Op
---@return shapes.Shape
local function filled_shape(op)
  if not op:input(1) then return values.to_shape(attribute.integers(op, "shape")) end
  if attribute.flag(op, "input_as_shape") then return operands.sizes(op, 1) end
  return shape_of(op, 1)
end

rules:op("ConstantFill", {
  shape = function(op)
    local extra = values.to_shape(attribute.integers(op, "extra_shape", {}))
    return { dtype = attribute.dtype(op, "dtype", "float32"), shape = shapes.join(filled_shape(op), extra) }
  end,
  cost = copy.fill,
})

return rules
