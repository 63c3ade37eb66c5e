-- Padding and cropping by a tensor with a row of two amounts for each dim.
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local padding = {}

---How much each dim changes, with both ends added up. An amount that is not known is negative.
---@param op opcost.Op
---@param i integer the input with the amounts
---@param count integer? of dims, if known
---@return integer[]?
function padding.amounts(op, i, count)
  local rows = operands.fitting(op, i, { count or -1, 2 })[1]
  local amounts = shapes.filled(rows)
  local ends = operands.elements(op, i)
  if not (amounts and ends) then return amounts end
  for row = 1, #amounts do
    local before = values.to_dim(ends[2 * row - 1])
    local after = values.to_dim(ends[2 * row])
    amounts[row] = dims.add(before, after)
  end
  return amounts
end

---@param op opcost.Op
---@param i integer the input with the amounts
---@param shape shapes.Shape
---@return shapes.Shape
function padding.add(op, i, shape)
  local result = padding.amounts(op, i, shape and #shape)
  if not (result and shape) then return shapes.filled(result and #result) end
  for position, amount in ipairs(result) do
    result[position] = dims.add(shape[position], amount)
  end
  return result
end

---@param dim integer
---@param amount integer
---@return integer
function padding.crop(dim, amount)
  if amount < 0 then return -1 end
  return dims.grow(dim, -amount)
end

return padding
