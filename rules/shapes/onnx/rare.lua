-- Training, determinants, and experimental ops that left the standard but live on in old files.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape

local TRAINING = { dialect = "onnx", domain = "ai.onnx.preview.training" }

---The inputs are the rate and the step, then the weights, their gradients and each kind of state.
---@param kinds integer of state
---@return fun(op: opcost.Op): ...
local function optimiser(kinds)
  return function(op)
    local all = operands.inputs(op)
    local count = dims.divide(math.max(#all - 2, 1), 2 + kinds, "the inputs after the first two")
    return table.unpack(shapes.join(shapes.sub(all, 3, 2 + count), shapes.sub(all, 3 + 2 * count)) or {})
  end
end

rules:shape({ "Adagrad", "Momentum" }, optimiser(1), TRAINING)
rules:shape("Adam", optimiser(2), TRAINING)
rules:shape("Gradient", function(op) return table.unpack(operands.inputs(op)) end, TRAINING)

rules:shape("Det", function(op)
  local shape = shapes.at_least(shape_of(op, 1), 2, "input 1")
  if shape and dims.conflict(shape[#shape - 1], shape[#shape]) then fail("%s is not square", shape) end
  return like(op, shape and shapes.sub(shape, 1, #shape - 2))
end)

rules:shape({
  "Affine", "ImageScaler", "MemcpyFromHost", "MemcpyToHost", "ParametricSoftplus", "Scale", "ScaledTanh",
}, operands.same_as(1))

rules:shape("Crop", function(op)
  local x, size = shape_of(op, 1, 4), operands.integers(op, "scale", {})
  local border = shapes.ranked(values.to_shape(operands.integers(op, "border")), 4, "'border'")
  local function inside(dim, before, after) return dims.grow(dims.grow(dim, -before), -after) end
  local height, width = size[1] or inside(x[3], border[2], border[4]), size[2] or inside(x[4], border[1], border[3])
  return like(op, { x[1], x[2], height, width })
end)

rules:shape("ConstantFill", function(op)
  local shape = not op:input(1) and values.to_shape(operands.integers(op, "shape"))
    or operands.flag(op, "input_as_shape") and operands.sizes(op, 1)
    or not operands.flag(op, "input_as_shape") and input(op, 1).shape
  local extra = values.to_shape(operands.integers(op, "extra_shape", {}))
  return { dtype = operands.dtype(op, "dtype", "float32"), shape = shapes.join(shape or nil, extra) }
end)

return rules
