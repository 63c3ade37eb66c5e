-- Ops that compute each element of the result from the matching elements of their inputs.
local free = require("families.free")
local operands = require("families.operands")
local product = require("opcost.rules").product
local roles = require("families.roles")

---A mask or a handle does not say which units compute.
---@param input opcost.Tensor
---@return string?
local function arithmetic_dtype(input)
  local dtype = input.dtype
  if dtype ~= "bool" and input.bits > 0 then return dtype end
  return nil
end

---@param op opcost.Op
---@param weight number operations per element
---@param over opcost.Tensor? the tensor whose elements count; the first output by default
---@param computes string? the function's name in families/functions.lua
---@return opcost.Work
local function elementwise(op, weight, over, computes)
  if free.is_shape_arithmetic(op) then return free.shape() end
  over = over or operands.output(op)
  local elements = over.elements
  local inputs = roles.elementwise(op, computes)
  local full, broadcast, scalars = 0, 0, 0
  local dtype
  for i = 1, #inputs do
    local input = inputs[i]
    local size = input.elements
    if size >= elements then
      full = full + 1
    elseif size > 1 then
      broadcast = broadcast + 1
    else
      scalars = scalars + 1
    end
    dtype = dtype or arithmetic_dtype(input)
  end
  local geometry = {
    computes = computes,
    operands = inputs,
    elements = elements,
    weight = weight,
    full = full,
    broadcast = broadcast,
    scalars = scalars,
  }
  return { family = "elementwise", geometry = geometry, dtype = dtype or over.dtype, ops = product(elements, weight) }
end

return elementwise
