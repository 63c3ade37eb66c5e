-- What several rewrites ask of a tensor.
local tensors = {}

-- The float dtypes that a model computes in.
tensors.FLOAT_BITS = { float16 = 16, bfloat16 = 16, tf32 = 32, float32 = 32, float64 = 64 }

-- The dtypes of lists and sequences of tensors.
tensors.CONTAINERS = { variant = true, sequence = true, optional = true }

---Whether it is the handle of a variable or of a container.
---@param tensor opcost.GraphTensor
---@return boolean
function tensors.is_handle(tensor)
  local dtype = tensor.dtype
  return dtype == "resource" or tensors.CONTAINERS[dtype] == true
end

---What a tensor is outside the bodies that it is passed into.
---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor
function tensors.outermost(tensor)
  local outer = tensor.outer
  if outer then return tensors.outermost(outer) end
  return tensor
end

---@param a integer[]
---@param b integer[]
---@return boolean
function tensors.same_dims(a, b)
  if #a ~= #b then return false end
  for i, dim in ipairs(a) do
    if dim ~= b[i] then return false end
  end
  return true
end

return tensors
