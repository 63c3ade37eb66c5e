-- Arithmetic on the elements of values. An unknown element with a variable is a dim, so it is not negative.
local values = require("shapes.values")

local UNKNOWN, same = values.UNKNOWN, values.same

---@alias shapes.Operation fun(x: shapes.Element, y: shapes.Element?, z: shapes.Element?): shapes.Element

local elements = {}

---Lifts a function of one number, which returns nil where it has no answer.
---@param fn fun(x: number): number?
---@return shapes.Operation
local function unary(fn)
  return function(x) return type(x) == "number" and fn(x) or UNKNOWN end
end

---Lifts a function of two numbers. `partly` may still have an answer where one is unknown.
---@param fn fun(x: number, y: number): number?
---@param partly (fun(x: shapes.Element, y: shapes.Element): shapes.Element|false|nil)?
---@return shapes.Operation
local function binary(fn, partly)
  return function(x, y)
    if type(x) == "number" and type(y) == "number" then return fn(x, y) or UNKNOWN end
    return partly and partly(x, y) or UNKNOWN
  end
end

---An integer result, unless it has wrapped: the same sum in reals tells.
---@param result number
---@param real number
---@return number?
local function unwrapped(result, real) return math.abs(result - real) < 2 ^ 62 and result or nil end

---@param x shapes.Element
---@return boolean
local function is_dim(x) return type(x) == "table" and x.dim < -1 end

---Whether x is certain to be at most y + margin, where one is unknown.
---@param x shapes.Element
---@param y shapes.Element
---@param margin integer 0 or -1
---@return boolean
local function below(x, y, margin)
  return (margin == 0 and same(x, y)) or (type(x) == "number" and x <= margin and is_dim(y))
end

---@param x number
---@param y number
---@return boolean
local function integers(x, y) return math.type(x) == "integer" and math.type(y) == "integer" end

---@param x shapes.Element
---@param y shapes.Element
---@return shapes.Element|false
local function over_one(x, y) return y == 1 and x end

elements.add = binary(
  function(x, y) return unwrapped(x + y, x + 0.0 + y) end,
  function(x, y) return x == 0 and y or y == 0 and x end
)
elements.subtract = binary(
  function(x, y) return unwrapped(x - y, x + 0.0 - y) end,
  function(x, y) return y == 0 and x or same(x, y) and 0 end
)
elements.multiply = binary(
  function(x, y) return unwrapped(x * y, (x + 0.0) * y) end,
  function(x, y) return x == 1 and y or y == 1 and x end
)

-- Integers are rounded towards zero, as in C.
elements.divide = binary(function(x, y)
  if y == 0 then return nil end
  return integers(x, y) and (x - math.fmod(x, y)) // y or x / y
end, over_one)
elements.floor_divide = binary(function(x, y) return y ~= 0 and x // y or nil end, over_one)

-- `modulo` has the sign of the divisor, and `remainder` that of the dividend.
elements.modulo = binary(function(x, y) return y ~= 0 and x % y or nil end)
elements.remainder = binary(function(x, y) return y ~= 0 and math.fmod(x, y) or nil end)
elements.power = binary(function(x, y) return math.abs(x ^ y) < 2 ^ 53 and x ^ y or nil end, over_one)
elements.min = binary(math.min, function(x, y) return below(x, y, 0) and x or below(y, x, 0) and y end)
elements.max = binary(math.max, function(x, y) return below(x, y, 0) and y or below(y, x, 0) and x end)

elements.equal = binary(
  function(x, y) return x == y and 1 or 0 end,
  function(x, y) return same(x, y) and 1 or (below(x, y, -1) or below(y, x, -1)) and 0 end
)
elements.less = binary(
  function(x, y) return x < y and 1 or 0 end,
  function(x, y) return below(x, y, -1) and 1 or below(y, x, 0) and 0 end
)
elements.less_equal = binary(
  function(x, y) return x <= y and 1 or 0 end,
  function(x, y) return below(x, y, 0) and 1 or below(y, x, -1) and 0 end
)
function elements.greater(x, y) return elements.less(y, x) end
function elements.greater_equal(x, y) return elements.less_equal(y, x) end
function elements.not_equal(x, y) return elements.logical_not(elements.equal(x, y)) end

elements.logical_not = unary(function(x) return x == 0 and 1 or 0 end)
elements.logical_and = binary(math.min, function(x, y) return (x == 0 or y == 0) and 0 end)
elements.logical_or = binary(math.max, function(x, y) return (x == 1 or y == 1) and 1 end)
elements.logical_xor = elements.not_equal

elements.negate = unary(function(x) return -x end)
elements.floor = unary(function(x) return x // 1 end)
elements.ceil = unary(function(x) return -(-x // 1) end)
elements.sqrt = unary(function(x) return x >= 0 and math.sqrt(x) or nil end)
elements.reciprocal = unary(function(x) return x ~= 0 and 1 / x or nil end)
elements.sign = unary(function(x) return x > 0 and 1 or x < 0 and -1 or x end)
-- Halves go to the even neighbour.
elements.round = unary(function(x) return x % 1 == 0.5 and (x + 0.5) // 2 * 2 or (x + 0.5) // 1 end)
function elements.relu(x) return elements.max(x, 0) end
function elements.abs(x) return type(x) == "number" and math.abs(x) or is_dim(x) and x or UNKNOWN end

function elements.where(condition, x, y)
  if type(condition) == "table" then return same(x, y) and x or UNKNOWN end
  return condition ~= 0 and x or y
end

-- The least and the greatest value of each integer dtype that Lua's integers can follow.
local RANGES = {
  int64 = { math.mininteger, math.maxinteger },
  int32 = { -0x80000000, 0x7fffffff },
  int16 = { -0x8000, 0x7fff },
  int8 = { -0x80, 0x7f },
  uint64 = { 0, math.maxinteger },
  uint32 = { 0, 0xffffffff },
  uint16 = { 0, 0xffff },
  uint8 = { 0, 0xff },
}

-- The whole numbers that a 16-bit float holds exactly. Its other values are not followed.
local EXACT_UP_TO = { float16 = 2048, bfloat16 = 256 }
local FLOAT32_MAX = 3.4028234663852886e38

---@param x number
---@param dtype string
---@return number?
local function convert(x, dtype)
  local range = RANGES[dtype]
  if range then
    local whole = math.tointeger(x >= 0 and x // 1 or -(-x // 1))
    return whole and whole >= range[1] and whole <= range[2] and whole or nil
  elseif dtype == "bool" then
    return x ~= 0 and 1 or 0
  elseif dtype == "float32" then
    -- A size scaled in float32 and then rounded down must land where the runtime's does.
    return math.abs(x) <= FLOAT32_MAX and string.unpack("f", string.pack("f", x)) or nil
  elseif dtype == "float64" or (x % 1 == 0 and math.abs(x) <= (EXACT_UP_TO[dtype] or -1)) then
    return x + 0.0
  end
end

local HOLDS_A_DIM = { int64 = true, int32 = true, uint64 = true, uint32 = true, float32 = true, float64 = true }

---The element as that dtype holds it; unknown if it does not fit.
---@param x shapes.Element
---@param dtype string
---@return shapes.Element
function elements.cast(x, dtype)
  if type(x) == "table" then return HOLDS_A_DIM[dtype] and x or UNKNOWN end
  return convert(x, dtype) or UNKNOWN
end

return elements
