-- How ONNX spells the layers that its standard, quantised and fused ops have in common.
local attribute = require("shapes.onnx.operands")
local convolution = require("families.convolution")
local operands = require("families.operands")
local p = require("families.primitives")
local pool = require("families.pool")
local product = require("families.product")
local reduction = require("families.reduction")
local times = require("opcost.rules").product
local input, flag = operands.input, operands.flag

local describe = {}

---@class roofline.Layer
---@field weights integer? the input that holds the weights; 2 by default
---@field bias integer? the input that may hold a bias
---@field epilogue number? further operations for each result
---@field transposed boolean? of a convolution
---@field channels_last boolean?
---@field filter_channels_last boolean? the weights are [out, kernel..., in / groups]

---@param op opcost.Op
---@param layer roofline.Layer
---@return boolean
local function has_bias(op, layer)
  return layer.bias ~= nil and op:input(layer.bias) ~= nil
end

---The weights are [out, in / groups, kernel...] of the forward convolution, for a transposed one too.
---@param op opcost.Op
---@param layer roofline.Layer
---@return opcost.Work
function describe.convolution(op, layer)
  local x, y, attrs = input(op, 1), operands.output(op), op.attrs
  local dtype, weights = x.dtype, input(op, layer.weights or 2)
  local filter = operands.dims(weights, math.max(weights.rank or x.rank or 3, 3))
  if layer.filter_channels_last then table.insert(filter, 2, table.remove(filter)) end
  local kernel = attribute.integers(op, "kernel_shape", table.move(filter, 3, #filter, 1, {}))
  local channels_last, groups = layer.channels_last or flag(op, "channels_last"), attribute.count(op, "group", 1)
  if layer.transposed then x, y = y, x end
  local x_batch, _, from = operands.image(x, #kernel, channels_last)
  local y_batch, _, to = operands.image(y, #kernel, channels_last)
  return convolution(op, {
    pass = layer.transposed and "input_gradient" or "forward",
    batch = math.max(x_batch, y_batch),
    in_channels = times(filter[2], groups),
    out_channels = filter[1],
    groups = groups,
    input = from,
    output = to,
    kernel = kernel,
    strides = attrs.strides,
    dilations = attrs.dilations,
    channels_last = channels_last,
    bias = has_bias(op, layer),
    epilogue = layer.epilogue,
    dtype = dtype,
  })
end

---MatMul, Gemm and their kin.
---@param op opcost.Op
---@param layer roofline.Layer
---@return opcost.Work
function describe.product(op, layer)
  local scaled = (op.attrs.alpha or 1) ~= 1
  return product.of(op, input(op, 1), input(op, layer.weights or 2), {
    transpose_a = flag(op, "transA"),
    transpose_b = flag(op, "transB"),
    bias = has_bias(op, layer),
    epilogue = (layer.epilogue or 0) + (scaled and p.multiply or 0),
  })
end

---@param op opcost.Op
---@param kind string
---@param channels_last boolean?
---@return opcost.Work
function describe.pool(op, kind, channels_last)
  local kernel = attribute.integers(op, "kernel_shape")
  channels_last = channels_last or flag(op, "channels_last")
  local _, _, from = operands.image(input(op, 1), #kernel, channels_last)
  local batch, channels, to = operands.image(operands.output(op), #kernel, channels_last)
  return pool(op, {
    kind = kind,
    batch = batch,
    channels = channels,
    input = from,
    output = to,
    kernel = kernel,
    strides = op.attrs.strides,
    channels_last = channels_last,
  })
end

---@param op opcost.Op
---@param kind string of reduction
---@return opcost.Work
function describe.global_pool(op, kind)
  local axes, first = {}, flag(op, "channels_last") and 1 or 2
  for i = 1, (input(op, 1).rank or 2) - 2 do axes[i] = first + i - 1 end
  return reduction.over(op, kind, axes)
end

---A list that later opsets moved from an attribute to an input.
---@param op opcost.Op
---@param name string
---@param index integer
---@return number[]? list, boolean given the list is nil but given where it depends on data
function describe.list(op, name, index)
  local list, tensor = op.attrs[name], op:input(index)
  if list then return type(list) == "table" and list or { list }, true end
  if tensor and tensor.known and tensor.elements == 0 then return {}, true end
  return tensor and tensor.value, tensor ~= nil
end

return describe
