-- XLA's own ops, which jax2tf writes. Their axes are in a serialized message of xla_data.proto.
local convolutions = require("ops.stablehlo.common.convolutions")
local dots = require("ops.stablehlo.common.dots")
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local PACKED = 2 -- the wire type of a list of integers
local MALFORMED = "the attribute 'dimension_numbers' is malformed"

---@param bytes string
---@param at integer
---@return integer value, integer next
local function varint(bytes, at)
  local value, shift = 0, 0
  repeat
    local byte = bytes:byte(at) or fail(MALFORMED)
    value = value | (byte & 0x7f) << shift
    at, shift = at + 1, shift + 7
  until byte < 0x80
  return value, at
end

---The integers of each field of the op's message.
---@param op opcost.Op
---@return fun(field: integer): integer[]
local function dimension_numbers(op)
  local bytes, at, fields = operands.attr(op, "dimension_numbers"), 1, {}
  while at <= #bytes do
    local tag
    tag, at = varint(bytes, at)
    local list, length = fields[tag >> 3] or {}, 1
    if tag & 7 == PACKED then length, at = varint(bytes, at) end
    local stop = at + length
    while at < stop do list[#list + 1], at = varint(bytes, at) end
    fields[tag >> 3] = list
  end
  return function(field) return fields[field] or {} end
end

---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function result(op, shape)
  return { dtype = op.attrs.preferred_element_type or input(op, 1).dtype, shape = shape }
end

---@param op opcost.Op
---@return boolean
local function has_ranks(op) return input(op, 1).rank ~= nil and input(op, 2).rank ~= nil end

---@return opcost.Work
local function unranked() return { inaccurate = "an operand's rank is unknown" } end

---@param op opcost.Op
---@return stablehlo.Dot
local function dot_of(op)
  local field = dimension_numbers(op)
  return { lhs_contracting = field(1), rhs_contracting = field(2), lhs_batching = field(3), rhs_batching = field(4) }
end

rules:op({ "XlaDot", "XlaDotV2" }, {
  shape = function(op, ctx)
    if not has_ranks(op) then return result(op, nil) end
    return result(op, dots.shape(input(op, 1).shape, input(op, 2).shape, dot_of(op), ctx))
  end,
  cost = function(op) return has_ranks(op) and dots.work(op, dot_of(op)) or unranked() end,
})

---The elements of an input, known or not. An empty list stands for `default` in each place.
---@param op opcost.Op
---@param i integer
---@param count integer
---@param default integer
---@return shapes.Element[]
local function window_list(op, i, count, default)
  local given, list = values.elements(input(op, i)), {}
  for place = 1, count do
    list[place] = values.UNKNOWN
    if given then list[place] = given[place] or default end
  end
  return list
end

---@param op opcost.Op
---@return stablehlo.Convolution
local function convolution_of(op)
  local field = dimension_numbers(op)
  local function layout(batch, feature, spatial)
    return { batch = field(batch)[1] or 0, feature = field(feature)[1] or 0, spatial = field(spatial) }
  end
  local count = #field(11)
  return {
    input = layout(7, 8, 11),
    kernel = layout(4, 3, 6),
    output = layout(9, 10, 12),
    window = {
      strides = window_list(op, 3, count, 1),
      padding = window_list(op, 4, 2 * count, 0),
      input_dilations = window_list(op, 5, count, 1),
      dilations = window_list(op, 6, count, 1),
    },
    feature_groups = values.known(values.scalar(input(op, 7))) or -1,
    batch_groups = op.attrs.batch_group_count,
  }
end

rules:op({ "XlaConv", "XlaConvV2" }, {
  defaults = { batch_group_count = 1 },
  shape = function(op)
    local conv = convolution_of(op)
    local unknown = shapes.filled(#conv.input.spatial + 2) --[[@as integer[] ]]
    return result(op, convolutions.shape(input(op, 1).shape or unknown, input(op, 2).shape or unknown, conv))
  end,
  cost = function(op) return has_ranks(op) and convolutions.work(op, convolution_of(op)) or unranked() end,
})

rules:op("XlaCallModule", {
  shape = function(op) return table.unpack(operands.declared(op.attrs.Tout, op.attrs.Sout)) end,
  cost = function() return { inaccurate = "its program is bytecode, so only its traffic counts" } end,
})

return rules
