-- Ops that give the same elements another shape or order, and those that make shapes and constants.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("shapes.onnx.operands")
local reshapes = require("shapes.reshapes")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

---Only shape arithmetic has values to fold, so a model with none never loads the module.
---@return table
local function fold() return (require("shapes.fold")) end

---@param x opcost.Tensor
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function view(x, shape)
  return { dtype = x.dtype, shape = shape, value = values.count(shape) and values.of(x) }
end

rules:shape("Reshape", function(op)
  local x = input(op, 1)
  local shape, target, given = x.shape, operands.moved(op, "shape", 2)
  if not given then fail("input 2 is missing") end
  for i, element in ipairs(not operands.flag(op, "allowzero") and target or {}) do
    if element == 0 then
      if shape and i > #shape then fail("cannot reshape %s: it has no dim %d to copy", shape, i - 1) end
      target[i] = values.from_dim(shape and shape[i] or -1)
    end
  end
  return view(x, reshapes.to(shape, target))
end)

rules:shape("Flatten", function(op)
  local x, axis = input(op, 1), operands.integer(op, "axis", 1)
  local shape = x.shape
  if not shape then return view(x, { axis == 0 and 1 or -1, -1 }) end
  local leading = axis == #shape and axis or shapes.axis(axis, #shape) - 1
  return view(x, { dims.product(shape, 1, leading), dims.product(shape, leading + 1) })
end)

rules:shape("Squeeze", function(op)
  local x, list, given = input(op, 1), operands.moved(op, "axes", 2)
  local axes = operands.known(list)
  if given and not axes then return view(x, shapes.filled(list and x.rank and x.rank - #list)) end
  return view(x, layout.squeeze(x.shape, axes and axes[1] and axes))
end)

rules:shape("Unsqueeze", function(op)
  local x, list, given = input(op, 1), operands.moved(op, "axes", 2)
  local axes = operands.known(list)
  if not given then fail("the axes are missing") end
  return view(x, axes and layout.unsqueeze(x.shape, axes) or shapes.filled(list and x.rank and x.rank + #list))
end)

rules:shape("Transpose", function(op)
  local x, permutation = input(op, 1), operands.integers(op, "perm", false) or nil
  local shape = layout.transpose(x.shape, permutation)
  return { dtype = x.dtype, shape = shape, value = x.partial and fold().transpose(x, permutation) }
end)

rules:shape("Concat", function(op, ctx)
  local all, axis = operands.inputs(op), operands.integer(op, "axis", op.opset < 4 and 1 or nil)
  local shape = layout.concat(all, axis, ctx)
  return { dtype = all[1].dtype, shape = shape, value = values.count(shape) and fold().concat(all, axis, shape) }
end)

rules:shape("Expand", function(op)
  local x = input(op, 1)
  local shape = shapes.broadcast(x.shape, operands.sizes(op, 2))
  return { dtype = x.dtype, shape = shape, value = x.partial and fold().broadcast(x, shape) }
end)

rules:shape("Shape", function(op)
  local shape = input(op, 1).shape
  if not shape then return { dtype = "int64", shape = { -1 } } end
  local function clamped(axis) return math.max(0, math.min(#shape, axis < 0 and axis + #shape or axis)) end
  local first, last = clamped(operands.integer(op, "start", 0)) + 1, clamped(operands.integer(op, "end", #shape))
  local value = values.from_shape(shapes.sub(shape, first, last))
  return { dtype = "int64", shape = { #value }, value = value }
end)

rules:shape("Size", function(op)
  return { dtype = "int64", shape = {}, value = { values.from_dim(dims.product(input(op, 1).shape)) } }
end)

-- The attributes in which a Constant may have a plain value: one element, or with an "s" a list.
local PLAIN_CONSTANTS = { { "value_int", "int64" }, { "value_float", "float32" }, { "value_string", "string" } }

rules:shape("Constant", function(op)
  local tensor = operands.tensor(op, "value", false) or operands.tensor(op, "sparse_value", false)
  if tensor then return tensor:copy() end
  for _, row in ipairs(PLAIN_CONSTANTS) do
    local one, list, dtype = op.attrs[row[1]], operands.list(op, row[1] .. "s", false), row[2]
    if one or list then
      return { dtype = dtype, shape = list and { #list } or {}, value = dtype ~= "string" and (list or { one }) or nil }
    end
  end
  fail("the constant has no value")
end)

rules:shape("ConstantOfShape", function(op)
  local filling, shape = operands.tensor(op, "value", false), operands.sizes(op, 1)
  return {
    dtype = filling and filling.dtype or "float32",
    shape = shape,
    value = values.count(shape) and fold().fill(filling and values.scalar(filling) or 0.0, shape),
  }
end)

return rules
