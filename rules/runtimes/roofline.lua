-- The default rule set: the work that an op's definition asks for, on a device that reaches its peaks.
-- Each dialect's rules in ops/ describe their ops to the families in families/, which do the counting.
local elementwise = require("families.elementwise")

local rules = require("opcost.rules").new {
  extends = false,
  description = "true work at the device's peak rates",
}

rules:per_element(function(op, weight, _, computes) return elementwise(op, weight, nil, computes) end)

local DEQUANTIZERS = {
  "DequantizeLinear",
  "com.microsoft:DequantizeLinear",
  "quantized_decomposed:dequantize_per_tensor",
  "quantized_decomposed:dequantize_per_channel",
  "quantized_decomposed:dequantize_per_channel_group",
}
rules:options { rewrites = { { name = "qdq", ops = DEQUANTIZERS } } }

rules:include("ops.dialects", { only = "cost" })

return rules
