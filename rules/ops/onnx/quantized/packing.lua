-- Ops that pack small codes into words, and take them out again.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, shape_of = operands.input, operands.shape_of

local SHIFT_AND_MASK = 2 * p.logic
local LARGEST_GROUP = 63 -- codes of one bit that fit a signed 64-bit integer

---The cost rule of an op whose result has one element for each code in its first input.
---@param weight number operations for each
---@return fun(op: opcost.Op): opcost.Work
local function unpacking(weight)
  return function(op)
    local work = elementwise(op, weight)
    work.packed = { operands.output(op).elements }
    return work
  end
end

rules:op("DequantizePacked", {
  shape = function(op)
    local shape = values.to_shape(attribute.integers(op, "shape"))
    return { dtype = attribute.dtype(op, "output_dtype", "float32"), shape = shape }
  end,
  cost = unpacking(SHIFT_AND_MASK + p.dequantize),
})

---How many codes a Pack puts in a group, and how many bits the group takes.
---@param op opcost.Op
---@return integer codes, integer bits
local function group_of(op)
  if op.attrs.bits then return 1, attribute.count(op, "bits") end
  local radix = attribute.count(op, "radix")
  local codes = attribute.count(op, "group_size")
  if codes > LARGEST_GROUP then fail("a group of %d codes does not fit 64 bits", codes) end
  local combinations = 1
  for _ = 1, codes do
    combinations = dims.multiply(combinations, radix)
  end
  local bits = 0
  while (combinations - 1) >> bits > 0 do
    bits = bits + 1
  end
  return codes, bits
end

---@param op opcost.Op
---@param rank integer
---@return integer
local function packed_position(op, rank) return shapes.axis(attribute.integer(op, "axis", -1), rank) end

rules:op("Pack", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local dtype = attribute.dtype(op, "output_type", "uint8")
    if not shape then return { dtype = dtype } end
    local position = packed_position(op, #shape)
    local group_codes, group_bits = group_of(op)
    local groups = dims.ceil_divide(shape[position], group_codes)
    local word_bits = dtype == "uint8" and 8 or 32
    shape[position] = dims.ceil_divide(dims.multiply(groups, group_bits), word_bits)
    return { dtype = dtype, shape = shape }
  end,
  cost = function(op) return elementwise(op, SHIFT_AND_MASK, input(op, 1)) end,
})

rules:op("Unpack", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local codes = operands.dim(op, 2)
    if shape then shape[packed_position(op, #shape)] = codes end
    return { dtype = "uint8", shape = shape }
  end,
  cost = unpacking(SHIFT_AND_MASK),
})

return rules
