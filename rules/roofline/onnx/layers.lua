-- ONNX's products, convolutions, pools and normalisations.
local attribute = require("shapes.onnx.operands")
local describe = require("roofline.onnx.describe")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")

local rules = require("opcost.rules").new { dialect = "onnx" }

rules:cost("MatMul", function(op) return describe.product(op, {}) end)
rules:cost("Gemm", function(op) return describe.product(op, { bias = 3 }) end)
rules:cost("Conv", function(op) return describe.convolution(op, { bias = 3 }) end)
rules:cost("ConvTranspose", function(op) return describe.convolution(op, { bias = 3, transposed = true }) end)

rules:cost("MaxPool", function(op) return describe.pool(op, "max") end)
rules:cost("AveragePool", function(op) return describe.pool(op, "average") end)
rules:cost("LpPool", function(op) return describe.pool(op, "lp") end)
rules:cost("GlobalMaxPool", function(op) return describe.global_pool(op, "max") end)
rules:cost("GlobalAveragePool", function(op) return describe.global_pool(op, "mean") end)
rules:cost("GlobalLpPool", function(op) return describe.global_pool(op, "l2") end)

-- Before opset 14 it is the further outputs that say that statistics are gathered.
rules:cost("BatchNormalization", function(op)
  local training = operands.flag(op, "training_mode") or op:output(2) ~= nil
  local channels = operands.input(op, 1).rank == 1 and 0 or 1
  return normalization.over(op, training and "batch_training" or "batch", channels)
end)

rules:cost("LayerNormalization", function(op)
  return normalization.over(op, "layer", attribute.integer(op, "axis", -1), -1)
end)

-- onnxruntime writes its SimplifiedLayerNormalization into the default domain.
rules:cost({ "RMSNormalization", "SimplifiedLayerNormalization" }, function(op)
  return normalization.over(op, "rms", attribute.integer(op, "axis", -1), -1)
end)

rules:cost("InstanceNormalization", function(op) return normalization.over(op, "instance", 2, -1) end)
rules:cost("LpNormalization", function(op) return normalization.over(op, "lp", attribute.integer(op, "axis", -1)) end)

rules:cost("GroupNormalization", function(op)
  return normalization.in_groups(op, attribute.count(op, "num_groups"))
end)

rules:cost("MeanVarianceNormalization", function(op)
  local outer, reduced, inner = operands.split(operands.input(op, 1), op.attrs.axes or { 0, 2, 3 })
  return normalization.sized(op, { kind = "standard", outer = outer, reduced = reduced, inner = inner })
end)

rules:cost("LRN", function(op)
  return normalization.over(op, "local_response", 1, 1, attribute.count(op, "size") * p.add)
end)

-- Before opset 13 a row is everything from the axis on.
for name, kind in pairs { Softmax = "softmax", LogSoftmax = "log_softmax", Hardmax = "hardmax" } do
  rules:cost(name, function(op)
    if op.opset >= 13 then return normalization.over(op, kind, attribute.integer(op, "axis", -1)) end
    return normalization.over(op, kind, op.attrs.axis or (operands.input(op, 1).rank == 1 and 0 or 1), -1)
  end)
end

return rules
