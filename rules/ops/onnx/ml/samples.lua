-- What the ops of ai.onnx.ml have in common: a row for each sample, and parameters in attributes.
local attribute = require("ops.onnx.common.attribute")
local operands = require("ops.onnx.common.operands")

local shape_of = operands.shape_of

local samples = {}

---@param shape shapes.Shape
---@return opcost.TensorSpec
function samples.floats(shape) return { dtype = "float32", shape = shape } end

---How many samples the first input has, as a dim. A vector is one sample.
---@param op opcost.Op
---@return integer
function samples.count(op)
  local shape = shape_of(op, 1)
  if not shape then return -1 end
  if #shape <= 1 then return 1 end
  return shape[1]
end

---The length of an attribute that is a list or a tensor; 0 if it is left out.
---@param op opcost.Op
---@param name string
---@return integer
function samples.length_of(op, name)
  local value = op.attrs[name]
  if type(value) == "userdata" then return value.elements end
  return #attribute.list(op, name, {})
end

---The first of these list attributes that has entries.
---@param op opcost.Op
---@param ... string
---@return integer length -1 if none has
---@return string? name
function samples.first_list(op, ...)
  for _, name in ipairs { ... } do
    local length = samples.length_of(op, name)
    if length > 0 then return length, name end
  end
  return -1
end

return samples
