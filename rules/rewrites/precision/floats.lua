-- The float dtypes that a model computes in, and that a device has units for.
local FLOAT_BITS = require("rewrites.common.tensors").FLOAT_BITS

local floats = {}

---Whether a device has matrix units, but none for this dtype. One that states no matrix peaks is taken to run any.
---@param device opcost.Device
---@param dtype string
---@return boolean
function floats.lacks_units(device, dtype)
  local peaks = device.peaks and device.peaks.matrix
  if not peaks then return false end
  return not (peaks[dtype] or peaks[dtype:match("^float8")])
end

---@param tensor opcost.GraphTensor
---@return string? dtype
---@return number elements of the variable, if it is the handle of one
local function contents_of(tensor)
  local variable = tensor.holds and tensor.holds[1]
  if not variable then return tensor.dtype, tensor.elements end
  local elements = 1.0
  for _, dim in ipairs(variable.shape or {}) do elements = elements * math.abs(dim) end
  return variable.dtype, elements
end

---The dtype of most of the model's weights, or of its inputs if it has none.
---@param graph opcost.EditableGraph
---@return string
function floats.working_dtype(graph)
  local elements, commonest = { float32 = 0 }, "float32"
  local tensors = graph:parameters()
  if #tensors == 0 then tensors = graph:inputs() end
  for _, tensor in ipairs(tensors) do
    local dtype, count = contents_of(tensor)
    if dtype and FLOAT_BITS[dtype] then
      elements[dtype] = (elements[dtype] or 0.0) + count
      if elements[dtype] > elements[commonest] then commonest = dtype end
    end
  end
  return commonest
end

return floats
