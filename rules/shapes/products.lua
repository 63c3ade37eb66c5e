-- The shapes of matrix products.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")

local products = {}

---@param shape integer[]
---@param transposed boolean?
---@return integer rows, integer columns
local function matrix(shape, transposed)
  local rows, columns = shape[#shape - 1], shape[#shape]
  if transposed then return columns, rows end
  return rows, columns
end

---NumPy's matmul: leading dims broadcast, and a vector counts as a matrix whose extra dim is then dropped.
---@param a shapes.Shape
---@param b shapes.Shape
---@param transpose_a boolean?
---@param transpose_b boolean?
---@param ctx opcost.Context? learns that the inner dims are equal
---@return shapes.Shape
function products.matmul(a, b, transpose_a, transpose_b, ctx)
  if not (a and b) then return nil end
  if #a == 0 or #b == 0 then fail("cannot multiply %s by %s: a scalar is not a matrix", a, b) end
  -- A vector has only its inner dim, so its rows or columns are nil.
  local rows, a_inner = matrix(a, transpose_a and #a > 1)
  local b_inner, columns = matrix(b, transpose_b or #b == 1)
  if dims.conflict(a_inner, b_inner) then
    fail("cannot multiply %s by %s: the inner dims are %d and %d", a, b, a_inner, b_inner)
  end
  dims.merge(a_inner, b_inner, ctx)
  local a_batch = shapes.sub(a, 1, #a - 2)
  local b_batch = shapes.sub(b, 1, #b - 2)
  local result = shapes.broadcast(a_batch, b_batch) ---@cast result -nil
  result[#result + 1] = rows
  result[#result + 1] = columns
  return result
end

return products
