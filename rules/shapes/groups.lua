-- The results of collectives: one for each input, as one device of the group has it.
local dims = require("shapes.dims")
local shapes = require("shapes.shapes")

local groups = {}

---@param inputs opcost.Tensor[]
---@param axis? integer
---@param resize? fun(dim: integer): integer
---@return opcost.TensorSpec ...
local function results(inputs, axis, resize)
  local list = {}
  for i, input in ipairs(inputs) do
    local shape = input.shape
    if shape and axis and resize then
      local position = shapes.axis(axis, #shape)
      shape = shapes.with(shape, position, resize(shape[position]))
    end
    list[i] = { dtype = input.dtype, shape = shape }
  end
  return table.unpack(list)
end

---@param op opcost.Op
---@return opcost.TensorSpec ...
function groups.unchanged(op) return results(op.inputs) end

---The parts of all the devices, joined along an axis.
---@param inputs opcost.Tensor[]
---@param devices? integer
---@param axis integer
---@return opcost.TensorSpec ...
function groups.joined(inputs, devices, axis)
  return results(inputs, axis, function(dim) return dims.multiply(dim, devices or -1) end)
end

---One device's part along an axis. Where the parts cannot be equal, it is the largest.
---@param inputs opcost.Tensor[]
---@param devices? integer
---@param axis integer
---@return opcost.TensorSpec ...
function groups.shared(inputs, devices, axis)
  return results(inputs, axis, function(dim) return dims.ceil_divide(dim, devices or -1) end)
end

return groups
