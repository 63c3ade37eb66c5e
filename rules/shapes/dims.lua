-- Arithmetic on dims. A negative dim is unknown: -1 stands for itself alone, and those below it are variables.
local fail = require("shapes.fail")

local dims = {}

local LARGEST = math.maxinteger

---@param a integer
---@param b integer
---@return integer
function dims.add(a, b)
  if a == 0 then return b end
  if b == 0 then return a end
  if a < 0 or b < 0 then return -1 end
  if a > LARGEST - b then fail("the size %d + %d overflows 64 bits", a, b) end
  return a + b
end

---@param a integer
---@param b integer
---@return integer
function dims.multiply(a, b)
  if a == 1 then return b end
  if b == 1 then return a end
  if a == 0 or b == 0 then return 0 end
  if a < 0 or b < 0 then return -1 end
  if a > LARGEST // b then fail("the size %d x %d overflows 64 bits", a, b) end
  return a * b
end

---The dim, longer by an amount that is known and may be negative.
---@param dim integer
---@param amount integer
---@return integer
function dims.grow(dim, amount)
  if amount >= 0 then return dims.add(dim, amount) end
  if dim < 0 then return -1 end
  if dim + amount < 0 then fail("a dim of %d cannot change by %d", dim, amount) end
  return dim + amount
end

---The quotient, rounded down.
---@param a integer
---@param b integer
---@return integer
function dims.floor_divide(a, b)
  if b == 1 then return a end
  if b == 0 then fail("a dim is divided by zero") end
  if a < 0 or b < 0 then return -1 end
  return a // b
end

---The quotient, rounded up.
---@param a integer
---@param b integer
---@return integer
function dims.ceil_divide(a, b)
  local quotient = dims.floor_divide(a, b)
  if quotient < 0 or a % b == 0 then return quotient end
  return quotient + 1
end

---The quotient of a division that must leave nothing over.
---@param a integer
---@param b integer
---@param what string names `a` in the message
---@return integer
function dims.divide(a, b, what)
  if a >= 0 and b > 0 and a % b ~= 0 then fail("%s: %d is not a multiple of %d", what, a, b) end
  return dims.floor_divide(a, b)
end

---@param a integer
---@param b integer
---@return integer
function dims.min(a, b)
  if a == b then return a end
  if a == 0 or b == 0 then return 0 end
  if a < 0 or b < 0 then return -1 end
  return math.min(a, b)
end

---@param a integer
---@param b integer
---@return integer
function dims.max(a, b)
  if a == b or b == 0 then return a end
  if a == 0 then return b end
  if a < 0 or b < 0 then return -1 end
  return math.max(a, b)
end

---The product of list[first] to list[last]; by default, of all. It is unknown if there is no list.
---@param list integer[]?
---@param first integer?
---@param last integer?
---@return integer
function dims.product(list, first, last)
  if not list then return -1 end
  local product = 1
  for i = first or 1, last or #list do
    product = dims.multiply(product, list[i])
  end
  return product
end

---Whether both are known and differ.
---@param a integer
---@param b integer
---@return boolean
function dims.conflict(a, b) return a ~= b and a >= 0 and b >= 0 end

---The better known of two dims that must be equal and do not conflict. With `ctx`, the graph learns it too.
---@param a integer
---@param b integer
---@param ctx opcost.Context?
---@return integer
function dims.merge(a, b, ctx)
  if a == b or b == -1 then return a end
  if a == -1 then return b end
  if ctx then return ctx:equate(a, b) end
  return math.max(a, b)
end

---A dim from a real size, rounded down. Integers pass unchanged.
---@param size number
---@return integer
function dims.from_real(size)
  local dim = size >= 0 and math.tointeger(math.floor(size))
  if not dim then fail("%s is not a possible size", size) end
  return dim --[[@as integer]]
end

return dims
