-- Ops that compute each element of the result from the matching elements of their inputs.
local free = require("families.free")
local operands = require("families.operands")
local product = require("opcost.rules").product
local roles = require("families.roles")

---@param size integer of an input
---@param elements integer of the result
---@return "full"|"broadcast"|"scalars"
local function extent_of(size, elements)
  if size >= elements then return "full" end
  if size > 1 then return "broadcast" end
  return "scalars"
end

---@param op opcost.Op
---@param weight number operations per element
---@param over opcost.Tensor? the tensor whose elements count; the first output by default
---@param computes string? the function's name in families/functions.lua
---@return opcost.Work
local function elementwise(op, weight, over, computes)
  over = over or operands.output(op)
  local elements, dtype = over.elements, nil
  local geometry = {
    computes = computes,
    operands = roles.elementwise(op, computes),
    elements = elements,
    weight = weight,
    full = 0,
    broadcast = 0,
    scalars = 0,
  }
  for _, input in ipairs(geometry.operands) do
    local extent = extent_of(input.elements, elements)
    geometry[extent] = geometry[extent] + 1
    -- A mask or a handle that comes first does not say which units compute.
    if not dtype and input.bits > 0 and input.dtype ~= "bool" then dtype = input.dtype end
  end
  return { family = "elementwise", geometry = geometry, dtype = dtype or over.dtype, ops = product(elements, weight) }
end

return free.on_shapes(elementwise)
