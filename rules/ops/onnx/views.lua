-- Ops that give the same elements another shape or order.
local attribute = require("ops.onnx.common.attribute")
local axis_lists = require("ops.onnx.common.axis_lists")
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local free = require("families.free")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---The first input's elements in another shape.
---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function reshaped(op, shape)
  local x = input(op, 1)
  return { dtype = x.dtype, shape = shape, value = values.count(shape) and values.of(x) }
end

rules:op("Identity", { shape = function(op) return input(op, 1):copy() end, cost = free.first_view })

---Puts the input's dim in the place of each 0 of a Reshape's target.
---@param target shapes.Element[]
---@param shape shapes.Shape
local function replace_zeros(target, shape)
  for i, element in ipairs(target) do
    if element == 0 then
      if shape and i > #shape then fail("cannot reshape %s: it has no dim %d to copy", shape, i - 1) end
      target[i] = shape and values.from_dim(shape[i]) or values.UNKNOWN
    end
  end
end

rules:op("Reshape", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local target, given = operands.list(op, "shape", 2)
    if not given then fail("input 2 is missing") end
    if target and not attribute.flag(op, "allowzero") then replace_zeros(target, shape) end
    return reshaped(op, reshapes.to(shape, target))
  end,
  cost = free.first_view,
})

rules:op("Flatten", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local axis = attribute.integer(op, "axis", 1)
    if not shape then return reshaped(op, { axis == 0 and 1 or -1, -1 }) end
    local leading = axis
    if axis ~= #shape then leading = shapes.axis(axis, #shape) - 1 end
    return reshaped(op, { dims.product(shape, 1, leading), dims.product(shape, leading + 1) })
  end,
  cost = free.first_view,
})

rules:op("Squeeze", {
  shape = function(op)
    local x = input(op, 1)
    local axes = axis_lists.read(op, 2)
    if not axes.given or axes.count == 0 then return reshaped(op, layout.squeeze(x.shape)) end
    if axes.known then return reshaped(op, layout.squeeze(x.shape, axes.known)) end
    if x.rank and axes.count then return reshaped(op, shapes.filled(x.rank - axes.count)) end
    return reshaped(op, nil)
  end,
  cost = free.first_view,
})

rules:op("Unsqueeze", {
  shape = function(op)
    local x = input(op, 1)
    local axes = axis_lists.read(op, 2)
    if not axes.given then fail("the axes are missing") end
    if axes.known then return reshaped(op, layout.unsqueeze(x.shape, axes.known)) end
    if x.rank and axes.count then return reshaped(op, shapes.filled(x.rank + axes.count)) end
    return reshaped(op, nil)
  end,
  cost = free.first_view,
})

---@param op opcost.Op
---@return integer[]? # nil reverses the axes
local function permutation_of(op) return attribute.integers(op, "perm", attribute.OPTIONAL) end

rules:op("Transpose", {
  shape = function(op)
    local x = input(op, 1)
    local permutation = permutation_of(op)
    local result = like(op, layout.transpose(x.shape, permutation))
    if x.partial then result.value = require("shapes.fold").transpose(x, permutation) end
    return result
  end,
  cost = function(op) return copy.transpose(op, permutation_of(op)) end,
})

rules:op("Expand", {
  shape = function(op)
    local x = input(op, 1)
    local result = like(op, shapes.broadcast(x.shape, operands.sizes(op, 2)))
    if x.partial then result.value = require("shapes.fold").broadcast(x, result.shape) end
    return result
  end,
  cost = function(op) return copy.whole(op, "expand") end,
})

return rules
