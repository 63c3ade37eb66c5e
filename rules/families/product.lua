-- Matrix products.
local operands = require("families.operands")
local quantized = require("families.quantized")
local roles = require("families.roles")
local times = require("opcost.rules").product

local product = {}

---`batch` products of an m by k matrix and a k by n one.
---@param op opcost.Op
---@param geometry table `m`, `n`, `k`; optionally `batch`, `transpose_a`, `transpose_b`, `fixed_layout`, `epilogue`,
---`dtype`, `equation`, and the tensors `source`, `weights` and `bias` (or true)
---@return opcost.Work
function product.sized(op, geometry)
  roles.assign(op, "product", geometry)
  geometry.fixed_layout = geometry.fixed_layout or false
  geometry.batch = geometry.batch or 1
  geometry.epilogue = geometry.epilogue or 0
  geometry.transpose_a = geometry.transpose_a or false
  geometry.transpose_b = geometry.transpose_b or false
  geometry.bias = geometry.bias or false
  local results = times(geometry.batch, geometry.m, geometry.n)
  local bias_adds = geometry.bias and 1 or 0
  local work = {
    family = "product",
    geometry = geometry,
    dtype = geometry.dtype or operands.input(op, 1).dtype,
    macs = operands.macs(results, geometry.k),
    ops = times(results, bias_adds + geometry.epilogue),
  }
  return quantized.complete(op, work, results)
end

local LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

---Says which dims meet, for a product that is not of the last two dims of its operands.
---@param source any[] a label for each dim
---@param weights any[]
---@param result any[]
---@return string # as in "abc,cd->abd"
function product.equation(source, weights, result)
  local letters, count = {}, 0
  local function spell(labels)
    local word = {}
    for i, label in ipairs(labels) do
      if not letters[label] then
        count = count + 1
        letters[label] = LETTERS:sub(count, count)
      end
      word[i] = letters[label]
    end
    return table.concat(word)
  end
  return ("%s,%s->%s"):format(spell(source), spell(weights), spell(result))
end

---Takes the matrix off the end of a list of dims, which leaves the batch dims.
---@param dims integer[]
---@param inner_last boolean the contracted dim is the last
---@return integer outer, integer inner
local function take_matrix(dims, inner_last)
  local last = table.remove(dims)
  if #dims == 0 then return 1, last end
  local before = table.remove(dims)
  if inner_last then return before, last end
  return last, before
end

---@param a integer[]
---@param b integer[]
---@return integer
local function broadcast_size(a, b)
  local dims = {}
  for back = 0, math.max(#a, #b) - 1 do
    local dim = a[#a - back] or 1
    if dim == 1 then dim = b[#b - back] or 1 end
    dims[back + 1] = dim
  end
  return times(dims)
end

---@param operand opcost.Tensor|integer[]
---@return integer[] dims, opcost.Tensor? tensor
local function dims_and_tensor(operand)
  if type(operand) == "table" then return operand, nil end
  local tensor = operand --[[@as opcost.Tensor]]
  return operands.dims(tensor, 1), tensor
end

---The product of two tensors as NumPy defines it: leading dims broadcast, and a vector is a row or a column.
---@param op opcost.Op
---@param a opcost.Tensor|integer[] a tensor, or its dims
---@param b opcost.Tensor|integer[]
---@param geometry table? the optional fields of `product.sized`
---@return opcost.Work
function product.of(op, a, b, geometry)
  geometry = geometry or {}
  local left, source = dims_and_tensor(a)
  local right, weights = dims_and_tensor(b)
  geometry.source = source or geometry.source
  geometry.weights = weights or geometry.weights

  local m, left_k = take_matrix(left, not geometry.transpose_a)
  local n, right_k = take_matrix(right, geometry.transpose_b)
  geometry.batch = broadcast_size(left, right)
  geometry.m = m
  geometry.n = n
  geometry.k = math.max(left_k, right_k) -- they differ only where one is unknown, and the larger is the known one
  -- Against one shared matrix, a batch is only more rows.
  if times(right) == 1 and not geometry.transpose_a then
    geometry.m = times(geometry.batch, m)
    geometry.batch = 1
  end
  return product.sized(op, geometry)
end

return product
