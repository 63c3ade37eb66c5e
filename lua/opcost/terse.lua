-- Tensors in a few characters, as specs write them and reports print them: "f32[2,3]", "i64[2]={3,4}".
local terse = {}

local LONG = {
  f16 = "float16", bf16 = "bfloat16", f32 = "float32", f64 = "float64", c64 = "complex64", c128 = "complex128",
  i2 = "int2", i4 = "int4", i8 = "int8", i16 = "int16", i32 = "int32", i64 = "int64",
  u2 = "uint2", u4 = "uint4", u8 = "uint8", u16 = "uint16", u32 = "uint32", u64 = "uint64",
}
local SHORT = {}
for short, long in pairs(LONG) do SHORT[long] = short end

local BOOLEANS = { ["true"] = 1, ["false"] = 0 }

---@param word string
---@return integer|string|nil
local function parse_dim(word)
  if word == "?" then return -1 end
  return math.tointeger(tonumber(word)) or word:match("^[%a_][%w_.]*$")
end

---@param word string
---@return number?
local function parse_element(word)
  return tonumber(word) or BOOLEANS[word]
end

---@param list string words between commas
---@param parse fun(word: string): any
---@param whole string the tensor's text, for the message
---@return any[]
local function parse_list(list, parse, whole)
  local items = {}
  for word in list:gmatch("[^,%s]+") do
    items[#items + 1] = parse(word) or error(("tensor '%s': cannot read '%s'"):format(whole, word), 0)
  end
  return items
end

---Reads `[name:] dtype[dims] [<held; ...>] [={values}]`.
---@param text string
---@return opcost.TensorSpec
function terse.parse(text)
  local name, unnamed = text:match("^([^%[]+):%s*([%w_]+%[.*)$")
  local dtype, dims, rest = (unnamed or text):match("^%s*([%w_]+)%[([^%]]*)%]%s*(.-)%s*$")
  if not dtype then error(("tensor '%s': expected a form such as 'f32[2,3]'"):format(text), 0) end
  local tensor = { name = name, dtype = LONG[dtype] or dtype }
  if dims ~= "*" then tensor.shape = parse_list(dims, parse_dim, text) end

  local held, after = rest:match("^<(.*)>%s*(.*)$")
  if held then
    tensor.holds, rest = {}, after
    for item in held:gmatch("[^;]+") do table.insert(tensor.holds, terse.parse(item)) end
  end
  if rest ~= "" then
    local values = rest:match("^=%s*{(.*)}$") or error(("tensor '%s': cannot read '%s'"):format(text, rest), 0)
    tensor.value = parse_list(values, parse_element, text)
  end
  return tensor
end

---The dtype and shape of a tensor; an absent one is "".
---@param tensor opcost.TensorSpec
---@return string
function terse.format(tensor)
  if type(tensor) ~= "table" or tensor.absent or not tensor.dtype then return "" end
  local dtype = SHORT[tensor.dtype] or tensor.dtype
  if type(tensor.shape) ~= "table" then return dtype .. "[*]" end
  local dims = {}
  for i, dim in ipairs(tensor.shape) do
    local is_unknown = type(dim) == "number" and dim < 0
    dims[i] = is_unknown and "?" or dim
  end
  return ("%s[%s]"):format(dtype, table.concat(dims, ","))
end

---@param tensors opcost.TensorSpec[]
---@return string
function terse.format_list(tensors)
  local words = {}
  for i, tensor in ipairs(tensors) do
    local word = terse.format(tensor)
    words[i] = word == "" and "-" or word
  end
  return table.concat(words, " ")
end

return terse
