-- Makes the rules of ONNX's plain, quantised and channels-last pools.
local attribute = require("ops.onnx.common.attribute")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local pool = require("families.pool")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")
local sliding = require("ops.onnx.common.sliding")

local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

local pools = {}

---A shape rule from a function that expects the channels second.
---@param has_channels_last fun(op: opcost.Op): boolean
---@param pooled fun(op: opcost.Op, x: shapes.Shape): shapes.Shape
---@return fun(op: opcost.Op): opcost.TensorSpec, opcost.TensorSpec
local function in_either_layout(has_channels_last, pooled)
  return function(op)
    local shape
    if has_channels_last(op) then
      local x = sliding.to_channels_first(shape_of(op, 1))
      shape = sliding.to_channels_last(pooled(op, x))
    else
      shape = pooled(op, shape_of(op, 1))
    end
    local indices = { dtype = "int64", shape = shape } -- MaxPool may give these too
    return like(op, shape), indices
  end
end

---@param op opcost.Op
---@return boolean
local function says_channels_last(op) return attribute.flag(op, "channels_last") end

---@param op opcost.Op
---@param source shapes.Shape
---@return shapes.Shape
local function windowed_shape(op, source)
  local window = sliding.read(op, true)
  local x = shapes.ranked(source, #window.kernel + 2, "the input")
  return sliding.slide(op, window, x, x[2])
end

---A pool that slides a window.
---@param kind "max"|"average"|"lp"
---@param always_channels_last boolean? by default, the attribute `channels_last` says
---@return opcost.OpRules
function pools.windowed(kind, always_channels_last)
  local function has_channels_last(op) return always_channels_last or says_channels_last(op) end
  return {
    shape = in_either_layout(has_channels_last, windowed_shape),
    cost = function(op)
      local window = sliding.read(op, true)
      local channels_last = has_channels_last(op)
      local _, _, input_sizes = measure.image(input(op, 1), #window.kernel, channels_last)
      local batch, channels, output_sizes = measure.image(output(op), #window.kernel, channels_last)
      return pool(op, {
        kind = kind,
        batch = batch,
        channels = channels,
        input = input_sizes,
        output = output_sizes,
        kernel = window.kernel,
        strides = window.strides,
        channels_last = channels_last,
      })
    end,
  }
end

---@param _ opcost.Op
---@param x shapes.Shape
---@return shapes.Shape
local function global_shape(_, x)
  if not x then return nil end
  shapes.at_least(x, 2, "the input")
  return shapes.join(shapes.sub(x, 1, 2), shapes.filled(#x - 2, 1))
end

---A pool over all the spatial dims, which is a reduction.
---@param kind "max"|"mean"|"l2"
---@return opcost.OpRules
function pools.global(kind)
  return {
    shape = in_either_layout(says_channels_last, global_shape),
    cost = function(op)
      local first_axis = says_channels_last(op) and 1 or 2
      local spatial_dims = (input(op, 1).rank or 2) - 2
      local axes = {}
      for i = 1, spatial_dims do
        axes[i] = first_axis + i - 1
      end
      return reduction.over(op, kind, axes)
    end,
  }
end

return pools
