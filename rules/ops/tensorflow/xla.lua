-- XLA's own ops, which jax2tf writes. Their axes are in a serialized message of xla_data.proto.
local convolutions = require("ops.stablehlo.common.convolutions")
local dots = require("ops.stablehlo.common.dots")
local integer_fields = require("ops.tensorflow.common.integer_fields")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

-- The field numbers of DotDimensionNumbers.
local DOT_FIELDS = { lhs_contracting = 1, rhs_contracting = 2, lhs_batching = 3, rhs_batching = 4 }

-- Those of ConvolutionDimensionNumbers. A kernel has its output features in place of a batch.
local INPUT_FIELDS = { batch = 7, feature = 8, spatial = 11 }
local KERNEL_FIELDS = { batch = 4, feature = 3, spatial = 6 }
local OUTPUT_FIELDS = { batch = 9, feature = 10, spatial = 12 }

---@param op opcost.Op
---@return fun(field: integer): integer[]
local function dimension_numbers(op) return integer_fields(operands.attr(op, "dimension_numbers")) end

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
  local dot = {}
  for name, number in pairs(DOT_FIELDS) do
    dot[name] = field(number)
  end
  return dot
end

rules:op({ "XlaDot", "XlaDotV2" }, {
  shape = function(op, ctx)
    if not has_ranks(op) then return result(op, nil) end
    return result(op, dots.shape(input(op, 1).shape, input(op, 2).shape, dot_of(op), ctx))
  end,
  cost = function(op)
    if not has_ranks(op) then return unranked() end
    return dots.work(op, dot_of(op))
  end,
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
  local function layout(numbers)
    return {
      batch = field(numbers.batch)[1] or 0,
      feature = field(numbers.feature)[1] or 0,
      spatial = field(numbers.spatial),
    }
  end
  local count = #field(INPUT_FIELDS.spatial)
  return {
    input = layout(INPUT_FIELDS),
    kernel = layout(KERNEL_FIELDS),
    output = layout(OUTPUT_FIELDS),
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
  cost = function(op)
    if not has_ranks(op) then return unranked() end
    return convolutions.work(op, convolution_of(op))
  end,
})

rules:op("XlaCallModule", {
  shape = function(op) return table.unpack(operands.declared(op.attrs.Tout, op.attrs.Sout)) end,
  cost = function() return { inaccurate = "its program is bytecode, so only its traffic counts" } end,
})

return rules
