-- The layers of a network: convolutions, pools, matrix products and normalisations.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("shapes.onnx.operands")
local products = require("shapes.products")
local shapes = require("shapes.shapes")
local sliding = require("shapes.onnx.sliding")

local rules = require("opcost.rules").new { dialect = "onnx" }
local flag, input, like, shape_of = operands.flag, operands.input, operands.like, operands.shape

rules:shape({ "Conv", "DeformConv", "com.microsoft:FusedConv" }, function(op, ctx)
  return like(op, sliding.convolve(op, shape_of(op, 1), shape_of(op, 2), ctx))
end)

rules:shape("ConvTranspose", function(op, ctx)
  return like(op, sliding.convolve_transposed(op, shape_of(op, 1), shape_of(op, 2), ctx))
end)

rules:shape({ "AveragePool", "LpPool", "MaxPool" }, function(op)
  local shape = sliding.pool(op, shape_of(op, 1))
  return like(op, shape), { dtype = "int64", shape = shape }
end)

rules:shape({ "GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool" }, function(op)
  return like(op, sliding.pool_globally(op, shape_of(op, 1)))
end)

rules:shape("MatMul", function(op, ctx)
  return like(op, products.matmul(shape_of(op, 1), shape_of(op, 2), false, false, ctx))
end)

rules:shape({ "Gemm", "com.microsoft:FusedGemm" }, function(op, ctx)
  local a, b, bias = shape_of(op, 1), shape_of(op, 2, 2), op:input(3)
  if op.opset < 7 and op.domain == "" and a and #a > 2 then
    a = { a[1], dims.product(a, 2) } -- Caffe2's models leave it to Gemm to flatten
  elseif op.opset < 29 then
    a = shape_of(op, 1, 2)
  end
  local shape = products.matmul(a, b, flag(op, "transA"), flag(op, "transB"), ctx)
  return like(op, bias and shapes.broadcast(shape, bias.shape) or shape)
end)

rules:shape("BatchNormalization", function(op)
  local x, mean, variance = input(op, 1), input(op, 4), input(op, 5)
  local shape, per_channel = x.shape, mean.shape
  if shape and per_channel and #shape > 1 and #per_channel == 1 and dims.conflict(shape[2], per_channel[1]) then
    fail("the input %s has %d channels, but the statistics are %s", shape, shape[2], per_channel)
  end
  return x, mean, variance, mean, variance
end)

---The rule of a layer normalisation, which may also give its mean and its inverse deviation.
---@param typed_by integer the input whose dtype the output has
---@return fun(op: opcost.Op): ...
local function layer_norm(typed_by)
  return function(op)
    local x, scale = input(op, 1), input(op, 2)
    local shape, reduced = x.shape, x.shape
    shapes.broadcast(shape, scale.shape)
    if reduced then
      for i = shapes.axis(operands.integer(op, "axis", -1), #reduced), #reduced do
        reduced[i] = 1
      end
    end
    local statistic = { dtype = operands.dtype(op, "stash_type", "float32"), shape = reduced }
    return like(op, shape, typed_by), statistic, statistic
  end
end

rules:shape("LayerNormalization", layer_norm(1))
rules:shape({ "RMSNormalization", "SimplifiedLayerNormalization" }, layer_norm(2))

rules:shape({
  "GroupNormalization", "InstanceNormalization", "LpNormalization", "LRN", "MeanVarianceNormalization",
}, operands.same_as(1))

return rules
