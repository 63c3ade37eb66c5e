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
  local rank = #a
  local shift = rank - #b
  if shift < 0 then a, b, rank, shift = b, a, #b, -shift end
  for i = 1, rank do
    local dim, other = a[i], b[i - shift] or 0
    if other > dim then dim = other end
    a[i] = dim > 0 and dim or 0
  end
  return a
end

--- The elements of the tensors broadcast together; 0 unless at least two of them have dims.
---@param tensors opcost.Tensor[]
---@return integer
local function broadcast_elements(tensors)
  local joint, ranked = nil, 0
  for i = 1, #tensors do
    local shape = tensors[i].shape
    if shape and #shape > 0 then
      ranked = ranked + 1
      joint = joint and sizes.broadcast(joint, shape) or shape
    end
  end
  if not joint or ranked < 2 then return 0 end
  return product(joint)
end

--- The most elements of any input, of the first output, and of all the inputs broadcast, even a reduction's axes.
---@param op opcost.Op
---@return integer
function sizes.elementwise_count(op)
  local inputs, output = op.inputs, op.outputs[1]
  local count = output and output.elements or 0
  local larger, has_empty = 0, false -- how many inputs have several elements, and whether one has none
  for i = 1, #inputs do
    local elements = inputs[i].elements
    if elements > count then count = elements end
    if elements > 1 then larger = larger + 1 end
    if elements == 0 then has_empty = true end
  end
  if larger < 2 and not has_empty then return count end -- the broadcast is then no larger than an input
  return max(count, broadcast_elements(inputs))
end

return sizes
