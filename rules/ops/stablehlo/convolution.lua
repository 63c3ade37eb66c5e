-- Convolutions.
local convolutions = require("ops.stablehlo.common.convolutions")
local operands = require("ops.stablehlo.common.operands")
local sliding = require("ops.stablehlo.common.windows")

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

---@param op opcost.Op
---@param batch string the attribute with that axis
---@param feature string likewise
---@param spatial string likewise
---@return stablehlo.Layout
local function layout_of(op, batch, feature, spatial)
  local attr = operands.attr
  return { batch = attr(op, batch), feature = attr(op, feature), spatial = operands.integers(op, spatial) }
end

---@param op opcost.Op
---@return stablehlo.Convolution
local function convolution_of(op)
  local input = layout_of(op, "input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions")
  local window = sliding.of(op, #input.spatial, "lhs_dilation", "rhs_dilation")
  if op.type == "dynamic_conv" then window.padding = operands.elements(op, 3, #window.padding) end
  return {
    input = input,
    kernel = layout_of(op, "kernel_output_feature_dimension", "kernel_input_feature_dimension",
      "kernel_spatial_dimensions"),
    output = layout_of(op, "output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"),
    window = window,
    feature_groups = op.attrs.feature_group_count,
    batch_groups = op.attrs.batch_group_count,
  }
end

rules:op({ "convolution", "dynamic_conv" }, {
  defaults = { feature_group_count = 1, batch_group_count = 1 },
  shape = function(op)
    return operands.typed(op, convolutions.shape(operands.shape(op, 1), operands.shape(op, 2), convolution_of(op)))
  end,
  cost = function(op) return convolutions.work(op, convolution_of(op)) end,
})

return rules
