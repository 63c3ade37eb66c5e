-- Constants that are nodes. No list says which of them are the model's weights.
local free = require("families.free")
local operands = require("families.operands")

local constants = {}

-- Constants of these dtypes are shapes, indices, masks and names. Scalars of any dtype are settings.
local NOT_WEIGHTS = { int32 = true, int64 = true, bool = true, string = true, resource = true, variant = true }

---@param op opcost.Op
---@return opcost.TensorSpec
function constants.shape(op) return operands.attr(op, "value"):copy() end

---@param op opcost.Op
---@return opcost.Work
function constants.cost(op)
  local value = operands.output(op)
  if NOT_WEIGHTS[value.dtype] or value.rank == 0 then return free.constant(0) end
  return free.constant(value.elements)
end

return constants
