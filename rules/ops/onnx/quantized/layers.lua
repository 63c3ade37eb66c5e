-- Quantised products and convolutions. They add up integers, and rescale each result once.
local api = require("opcost.rules")
local convolutions = require("ops.onnx.common.convolutions")
local matmuls = require("ops.onnx.common.matmuls")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")

local rules = api.new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

local OUTPUT_ZERO_POINT = 8 -- the input of QLinearMatMul and QLinearConv that has the result's dtype

---@class onnx.QuantizedLayer: onnx.Convolution, onnx.Product
---@field typed_by integer? the input whose dtype the result has; without one it is int32

---@param op opcost.Op
---@param layer onnx.QuantizedLayer
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function result_of(op, layer, shape)
  if layer.typed_by then return like(op, shape, layer.typed_by) end
  return { dtype = "int32", shape = shape }
end

---@param layer onnx.QuantizedLayer
---@return opcost.OpRules
local function product(layer)
  return {
    shape = function(op, ctx)
      local shape = matmuls.shape(op, shape_of(op, 1), shape_of(op, layer.weights or 2), ctx)
      return result_of(op, layer, shape)
    end,
    cost = function(op) return matmuls.cost(op, layer) end,
  }
end

---@param layer onnx.QuantizedLayer
---@return opcost.OpRules
local function convolution(layer)
  return {
    shape = function(op, ctx) return result_of(op, layer, convolutions.shape(op, layer, ctx)) end,
    cost = function(op) return convolutions.cost(op, layer) end,
  }
end

rules:op({ "MatMulInteger", "com.microsoft:MatMulInteger16" }, product {})
rules:op("QLinearMatMul", product { weights = 4, epilogue = p.quantize, typed_by = OUTPUT_ZERO_POINT })
rules:op("com.microsoft:MatMulIntegerToFloat", product { bias = 7, epilogue = p.dequantize, typed_by = 3 })

rules:op("ConvInteger", convolution {})
rules:op({ "QLinearConv", "com.microsoft:QLinearConv" }, convolution {
  weights = 4,
  bias = 9,
  epilogue = p.quantize,
  typed_by = OUTPUT_ZERO_POINT,
})

-- It finds the range of its float input and quantises it first.
rules:op("com.microsoft:DynamicQuantizeMatMul", {
  shape = function(op, ctx) return like(op, matmuls.shape(op, shape_of(op, 1), shape_of(op, 2), ctx)) end,
  cost = function(op)
    local work = matmuls.cost(op, { bias = 5, epilogue = p.dequantize })
    local quantizing = api.product(input(op, 1).elements, 2 * p.compare + p.quantize)
    work.ops = api.sum(work.ops, quantizing)
    work.dtype = input(op, 2).dtype
    return work
  end,
})

-- Without a scale and a zero point for the result (inputs 8 and 9), it gives floats.
rules:op("com.microsoft:QGemm", {
  shape = function(op, ctx)
    local zero_point = op:input(9)
    local shape = matmuls.shape(op, shape_of(op, 1, 2), shape_of(op, 4, 2), ctx)
    return { dtype = zero_point and zero_point.dtype or "float32", shape = shape }
  end,
  cost = function(op)
    local epilogue = op:input(8) and p.quantize or p.dequantize
    return matmuls.cost(op, { weights = 4, bias = 7, epilogue = epilogue })
  end,
})

return rules
