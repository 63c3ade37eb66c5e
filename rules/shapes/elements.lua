-- Arithmetic on the elements of values. An unknown element with a variable is a dim, so it is not negative.
local values = require("shapes.values")

local UNKNOWN, same = values.UNKNOWN, values.same

---@alias shapes.Operation fun(x: shapes.Element, y: shapes.Element?, z: shapes.Element?): shapes.Element

local elements = {}

local EXACT_INTEGERS = 2 ^ 53 -- a float64 holds every whole number below this
local WRAP_DISTANCE = 2 ^ 62 -- an integer result that is this far from the real one has wrapped

---Lifts a function of one number, which returns nil where it has no result.
---@param fn fun(x: number): number?
---@return shapes.Operation
local function unary(fn)
  return function(x)
    if type(x) ~= "number" then return UNKNOWN end
    return fn(x) or UNKNOWN
  end
end

---Lifts a function of two numbers. `partly` may still have a result where one of them is unknown.
---@param fn fun(x: number, y: number): number?
---@param partly (fun(x: shapes.Element, y: shapes.Element): shapes.Element?)?
---@return shapes.Operation
local function binary(fn, partly)
  return function(x, y)
    if type(x) == "number" and type(y) == "number" then return fn(x, y) or UNKNOWN end
    if not partly then return UNKNOWN end
    return partly(x, y) or UNKNOWN
  end
end

---The result, unless it is an integer that has wrapped.
---@param result number
---@param real number the same result, worked out in floats
---@return number?
local function unwrapped(result, real)
  if math.abs(result - real) < WRAP_DISTANCE then return result end
end

---@param condition boolean
---@return integer
local function truth(condition) return condition and 1 or 0 end

---@param x shapes.Element
---@return boolean
local function is_dim(x) return type(x) == "table" and x.dim < -1 end

---Whether x is certain to be less than y, where one of them is unknown.
---@param x shapes.Element
---@param y shapes.Element
---@return boolean
local function surely_less(x, y) return type(x) == "number" and x <= -1 and is_dim(y) end

---Whether x is certain to be at most y, where one of them is unknown.
---@param x shapes.Element
---@param y shapes.Element
---@return boolean
local function surely_at_most(x, y)
  if same(x, y) then return true end
  return type(x) == "number" and x <= 0 and is_dim(y)
end

---The result of a division by 1, or of a power of 1.
---@param x shapes.Element
---@param y shapes.Element
---@return shapes.Element?
local function unchanged_by_one(x, y)
  if y == 1 then return x end
end

elements.add = binary(function(x, y) return unwrapped(x + y, x + 0.0 + y) end, function(x, y)
  if x == 0 then return y end
  if y == 0 then return x end
end)

elements.subtract = binary(function(x, y) return unwrapped(x - y, x + 0.0 - y) end, function(x, y)
  if y == 0 then return x end
  if same(x, y) then return 0 end
end)

elements.multiply = binary(function(x, y) return unwrapped(x * y, (x + 0.0) * y) end, function(x, y)
  if x == 1 then return y end
  if y == 1 then return x end
end)

-- Integers are rounded towards zero, as in C.
elements.divide = binary(function(x, y)
  if y == 0 then return nil end
  if math.type(x) == "integer" and math.type(y) == "integer" then return (x - math.fmod(x, y)) // y end
  return x / y
end, unchanged_by_one)

elements.floor_divide = binary(function(x, y)
  if y ~= 0 then return x // y end
end, unchanged_by_one)

-- The result has the sign of the divisor.
elements.modulo = binary(function(x, y)
  if y ~= 0 then return x % y end
end)

-- The result has the sign of the dividend.
elements.remainder = binary(function(x, y)
  if y ~= 0 then return math.fmod(x, y) end
end)

elements.power = binary(function(x, y)
  local result = x ^ y
  if math.abs(result) < EXACT_INTEGERS then return result end
end, unchanged_by_one)

elements.min = binary(math.min, function(x, y)
  if surely_at_most(x, y) then return x end
  if surely_at_most(y, x) then return y end
end)

elements.max = binary(math.max, function(x, y)
  if surely_at_most(x, y) then return y end
  if surely_at_most(y, x) then return x end
end)

elements.equal = binary(function(x, y) return truth(x == y) end, function(x, y)
  if same(x, y) then return 1 end
  if surely_less(x, y) or surely_less(y, x) then return 0 end
end)

elements.less = binary(function(x, y) return truth(x < y) end, function(x, y)
  if surely_less(x, y) then return 1 end
  if surely_at_most(y, x) then return 0 end
end)

elements.less_equal = binary(function(x, y) return truth(x <= y) end, function(x, y)
  if surely_at_most(x, y) then return 1 end
  if surely_less(y, x) then return 0 end
end)

function elements.greater(x, y) return elements.less(y, x) end
function elements.greater_equal(x, y) return elements.less_equal(y, x) end
function elements.not_equal(x, y) return elements.logical_not(elements.equal(x, y)) end

elements.logical_not = unary(function(x) return truth(x == 0) end)
elements.logical_xor = elements.not_equal

elements.logical_and = binary(math.min, function(x, y)
  if x == 0 or y == 0 then return 0 end
end)

elements.logical_or = binary(math.max, function(x, y)
  if x == 1 or y == 1 then return 1 end
end)

---@param x number
---@return number
local function floor(x) return x // 1 end

---@param x number
---@return number
local function ceil(x) return -floor(-x) end

elements.negate = unary(function(x) return -x end)
elements.floor = unary(floor)
elements.ceil = unary(ceil)

elements.sqrt = unary(function(x)
  if x >= 0 then return math.sqrt(x) end
end)

elements.reciprocal = unary(function(x)
  if x ~= 0 then return 1 / x end
end)

elements.sign = unary(function(x)
  if x > 0 then return 1 end
  if x < 0 then return -1 end
  return x
end)

-- Halves go to the even neighbour.
elements.round = unary(function(x)
  if x % 1 == 0.5 then return (x + 0.5) // 2 * 2 end
  return floor(x + 0.5)
end)

function elements.relu(x) return elements.max(x, 0) end

function elements.abs(x)
  if type(x) == "number" then return math.abs(x) end
  if is_dim(x) then return x end
  return UNKNOWN
end

function elements.where(condition, x, y)
  if type(condition) == "table" then return same(x, y) and x or UNKNOWN end
  if condition ~= 0 then return x end
  return y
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
---@param range integer[] the least and the greatest value
---@return integer?
local function truncated(x, range)
  local whole = math.tointeger(x >= 0 and floor(x) or ceil(x))
  if whole and whole >= range[1] and whole <= range[2] then return whole end
end

---A size that is scaled in float32 and then rounded down must land where the runtime's does.
---@param x number
---@return number?
local function in_float32(x)
  if math.abs(x) <= FLOAT32_MAX then return (string.unpack("f", string.pack("f", x))) end
end

---@param x number
---@param dtype string
---@return number?
local function convert(x, dtype)
  if RANGES[dtype] then return truncated(x, RANGES[dtype]) end
  if dtype == "bool" then return truth(x ~= 0) end
  if dtype == "float32" then return in_float32(x) end
  if dtype == "float64" then return x + 0.0 end
  local largest = EXACT_UP_TO[dtype]
  if largest and x % 1 == 0 and math.abs(x) <= largest then return x + 0.0 end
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
