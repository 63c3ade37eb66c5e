-- The nodes that give a gradient the shape and the dtype of its tensor.
local same_dims = require("rewrites.common.tensors").same_dims
local types = require("rewrites.training.types")

local fitting = {}

---@param step training.Step
---@param tensor opcost.GraphTensor
---@param dims? integer[]
---@return opcost.GraphTensor
function fitting.reshape(step, tensor, dims)
  if not dims or same_dims(types.dims(tensor), dims) then return tensor end
  return step:aten("view", { tensor }, types.shaped(tensor, dims))
end

---The axes along which `small` was broadcast to `large`.
---@param large integer[]
---@param small integer[]
---@return integer[]? # nil if it does not broadcast to that
local function broadcast_axes(large, small)
  local axes, added = {}, #large - #small
  for i, dim in ipairs(large) do
    local own = small[i - added] or 1
    if own ~= dim and own ~= 1 then return nil end
    if own ~= dim then table.insert(axes, i - 1) end
  end
  return axes
end

---Adds up the copies that a broadcast or a tiling made.
---@param step training.Step
---@param gradient opcost.GraphTensor
---@param dims integer[]
---@return opcost.GraphTensor
local function sum_to(step, gradient, dims)
  local axes = broadcast_axes(types.dims(gradient), dims)
  if not axes then -- each copy becomes a row
    local count = math.max(types.count(dims), 1)
    gradient = fitting.reshape(step, gradient, { types.elements(gradient) // count, count })
    axes = { 0 }
  end
  return step:aten("sum", { gradient }, types.shaped(gradient, dims), { dim = axes })
end

---Sums, reshapes and casts as need be. The gradient of an 8-bit tensor stays wide.
---@param step training.Step
---@param gradient opcost.GraphTensor
---@param wanted opcost.TensorSpec
---@return opcost.GraphTensor
function fitting.fit(step, gradient, wanted)
  if wanted.shape and types.elements(gradient) > types.count(wanted.shape) then
    gradient = sum_to(step, gradient, wanted.shape)
  end
  gradient = fitting.reshape(step, gradient, wanted.shape)
  if types.of(gradient).dtype == wanted.dtype or not types.gradient_bits(wanted.dtype) then return gradient end
  return step:aten("_to_copy", { gradient }, wanted)
end

return fitting
