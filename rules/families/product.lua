-- Matrix products.
local operands = require("families.operands")
local times = require("opcost.rules").product
local roles = require("families.roles")

local product = {}

---`batch` products of an m by k matrix and a k by n one.
---@param op opcost.Op
---@param g table `m`, `n`, `k`; optionally `batch`, `transpose_a`, `transpose_b`, `fixed_layout`, `epilogue`,
---`dtype`, and the tensors `source`, `weights` and `bias` (or true)
---@return opcost.Work
function product.sized(op, g)
  roles.assign(op, "product", g)
  g.fixed_layout = g.fixed_layout or false
  g.batch, g.epilogue = g.batch or 1, g.epilogue or 0
  g.transpose_a, g.transpose_b, g.bias = g.transpose_a or false, g.transpose_b or false, g.bias or false
  local results = times(g.batch, g.m, g.n)
  return {
    family = "product",
    geometry = g,
    dtype = g.dtype or operands.input(op, 1).dtype,
    macs = times(results, g.k),
    ops = times(results, (g.bias and 1 or 0) + g.epilogue),
  }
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
    dims[back + 1] = dim == 1 and b[#b - back] or dim
  end
  return times(dims)
end

---The product of two tensors as NumPy defines it: leading dims broadcast, and a vector is a row or a column.
---@param op opcost.Op
---@param a opcost.Tensor|integer[] a tensor, or its dims
---@param b opcost.Tensor|integer[]
---@param g table? the optional fields of `product.sized`
---@return opcost.Work
function product.of(op, a, b, g)
  g = g or {}
  if type(a) == "userdata" then g.source = a end
  if type(b) == "userdata" then g.weights = b end
  local left = type(a) == "table" and a or operands.dims(a, 1)
  local right = type(b) == "table" and b or operands.dims(b, 1)
  local m, left_k = take_matrix(left, not g.transpose_a)
  local n, right_k = take_matrix(right, g.transpose_b)
  -- The two differ only where one is unknown, and then the larger is the known one.
  g.batch, g.m, g.n, g.k = broadcast_size(left, right), m, n, math.max(left_k, right_k)
  -- Against one shared matrix, a batch is only more rows.
  if times(right) == 1 and not g.transpose_a then g.batch, g.m = 1, times(g.batch, m) end
  return product.sized(op, g)
end

return product
