-- The dtypes and shapes of gradients.
local tensors = require("rewrites.common.tensors")

local types = {}

local UNKNOWN_DIM = -1
local COMPLEX_BITS = { complex64 = 64 }
local CONTAINERS, FLOAT_BITS = tensors.CONTAINERS, tensors.FLOAT_BITS

local known = setmetatable({}, { __mode = "k" }) -- by tensor, since each field of a tensor is a call into C

---A list or a sequence of tensors.
---@param tensor opcost.GraphTensor
---@return boolean
function types.is_container(tensor) return CONTAINERS[tensor.dtype] == true end

---The dtype and shape of a tensor, or of the variable that a handle holds. A scalar stands for the gradient of a
---container, since the gradients of its items are counted where they go in and come out. Do not change the result.
---@param tensor opcost.GraphTensor
---@return opcost.TensorSpec
function types.of(tensor)
  if known[tensor] then return known[tensor] end
  local dtype, shape = tensor.dtype, tensor.shape
  local held = dtype == "resource" and tensor.holds
  if held then dtype, shape = held[1].dtype, held[1].shape end
  if CONTAINERS[dtype] then dtype, shape = "float32", {} end
  for i, dim in ipairs(shape or {}) do shape[i] = math.max(dim, UNKNOWN_DIM) end
  known[tensor] = { dtype = dtype, shape = shape }
  return known[tensor]
end

---@param tensor opcost.GraphTensor
---@return integer[] # empty if its rank is unknown
function types.dims(tensor) return types.of(tensor).shape or {} end

---@param tensor opcost.GraphTensor
---@return string # the same for tensors of one dtype and shape
function types.text(tensor) return types.of(tensor).dtype .. ":" .. table.concat(types.dims(tensor), ",") end

---An unknown dim counts as 1.
---@param dims integer[]
---@return integer
function types.count(dims)
  local count = 1
  for _, dim in ipairs(dims) do count = count * math.abs(dim) end
  return count
end

---@param tensor opcost.GraphTensor
---@return integer
function types.elements(tensor) return types.count(types.dims(tensor)) end

---The dtype of a tensor, with another shape.
---@param tensor opcost.GraphTensor
---@param shape? integer[]
---@return opcost.TensorSpec
function types.shaped(tensor, shape) return { dtype = types.of(tensor).dtype, shape = shape } end

---The shape of a tensor, with another dtype.
---@param tensor opcost.GraphTensor
---@param dtype string
---@return opcost.TensorSpec
function types.cast(tensor, dtype) return { dtype = dtype, shape = types.of(tensor).shape } end

---@param dtype string
---@return integer? bits nil unless a gradient can have this dtype
function types.gradient_bits(dtype) return FLOAT_BITS[dtype] or COMPLEX_BITS[dtype] end

---@param tensor opcost.GraphTensor
---@return boolean
function types.is_float(tensor)
  local dtype = types.of(tensor).dtype --[[@as string]]
  return types.gradient_bits(dtype) ~= nil or dtype:find("^float") ~= nil
end

return types
