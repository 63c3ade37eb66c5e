-- How TensorFlow's estimator measures tensors. A "shape" here is raw: a list in which an unknown dim is negative, or
-- nil for an unknown rank.
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum
local max = math.max

local sizes = {}

--- The smallest shape of this rank, in place: cut or padded on the right, with 1 for each unknown dim.
--- A scalar fits any rank with no guess.
---@param shape integer[]?
---@param rank integer
---@return integer[] dims
---@return boolean guessed
function sizes.fit(shape, rank)
  local dims = shape or {}
  local length = #dims
  local guessed = not shape
  if length ~= rank then
    guessed = guessed or length > 0
    for i = length, rank + 1, -1 do dims[i] = nil end
    for i = length + 1, rank do dims[i] = 1 end
  end
  for i = 1, rank do
    if dims[i] < 0 then dims[i], guessed = 1, true end
  end
  return dims, guessed
end

--- The shape that a tensor's constant value spells, if it has one of integers.
---@param tensor opcost.Tensor?
---@return integer[]?
function sizes.shape_in(tensor)
  local value = tensor and tensor.value
  if value and math.type(value[1]) ~= "float" then return value end
  return nil
end

---@param tensors opcost.Tensor[]
---@return integer
function sizes.bytes(tensors)
  local total = tensors[1] and tensors[1].bytes or 0
  for i = 2, #tensors do total = sum(total, tensors[i].bytes) end
  return total
end

--- Aligns two shapes at their right ends, in the longer one. An unknown dim counts as 0.
---@param a integer[]
---@param b integer[]
---@return integer[]
function sizes.broadcast(a, b)
  if #a < #b then a, b = b, a end
  local shift = #a - #b
  for i = 1, #a do
    local dim, other = a[i], b[i - shift] or 0
    if other > dim then dim = other end
    a[i] = dim > 0 and dim or 0
  end
  return a
end

--- The most elements of any input, of the first output, and of all the inputs broadcast, even a reduction's axes.
---@param op opcost.Op
---@return integer
function sizes.elementwise_count(op)
  local inputs, output = op.inputs, op.outputs[1]
  local count = output and output.elements or 0
  local has_several = #inputs > 1
  local first, joint -- a lone tensor of some rank broadcasts to no more than its own elements
  for i = 1, #inputs do
    local input = inputs[i]
    local elements = input.elements
    if elements > count then count = elements end
    if has_several and (input.rank or 0) > 0 then
      if first then joint = sizes.broadcast(joint or first.shape, input.shape) else first = input end
    end
  end
  if not joint then return count end
  return max(count, product(joint))
end

return sizes
