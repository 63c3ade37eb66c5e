-- The shapes of ONNX's convolutions and pools, for the plain, quantised and fused ops alike. Channels come second.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local windows = require("shapes.windows")

local sliding = {}

local PADDINGS = { [""] = "given", NOTSET = "given", VALID = "none", SAME_UPPER = "same", SAME_LOWER = "same" }

---An attribute with one entry for each spatial dim, or two; empty if it is not given.
---@param op opcost.Op
---@param name string
---@param count integer
---@return integer[]
local function per_dim(op, name, count)
  local list = operands.integers(op, name, {})
  if #list ~= 0 and #list ~= count then fail("'%s' has %d entries, but %d are needed", name, #list, count) end
  return list
end

---@param op opcost.Op
---@param kernel integer[]
---@param pads integer[]? in the place of the attribute
---@return shapes.Window[]
function sliding.windows(op, kernel, pads)
  local count, auto_pad, list = #kernel, operands.text(op, "auto_pad", "NOTSET"), {}
  local padding = PADDINGS[auto_pad] or fail("'%s' is not a kind of auto_pad", auto_pad)
  local strides, dilations = per_dim(op, "strides", count), per_dim(op, "dilations", count)
  if pads and #pads ~= 2 * count then fail("the pads have %d entries, but %d are needed", #pads, 2 * count) end
  pads = padding == "given" and (pads or per_dim(op, "pads", 2 * count)) or {}
  local ceil = operands.flag(op, "ceil_mode")
  for i, size in ipairs(kernel) do
    list[i] = {
      size = size,
      stride = strides[i] or 1,
      dilation = dilations[i] or 1,
      before = pads[i],
      after = pads[count + i],
      same = padding == "same",
      ceil = ceil,
    }
  end
  return list
end

---@param op opcost.Op
---@param x integer[]
---@param channels integer
---@param kernel integer[]
---@return integer[]
local function slide(op, x, channels, kernel)
  local shape = { x[1], channels }
  for i, window in ipairs(sliding.windows(op, kernel)) do
    shape[i + 2] = windows.output(x[i + 2], window)
    if shape[i + 2] == 0 and x[i + 2] ~= 0 then fail("a window of %s does not fit %s", kernel, x) end
  end
  return shape
end

---@param op opcost.Op
---@return integer[]
function sliding.kernel(op)
  local kernel = operands.integers(op, "kernel_shape")
  for _, size in ipairs(kernel) do
    if size < 1 then fail("'kernel_shape' must be positive, got %d", size) end
  end
  return kernel
end

---The shapes of a convolution's input and weights, each with the rank that any of them tells, and its kernel.
---@param op opcost.Op
---@param x shapes.Shape
---@param w shapes.Shape
---@return shapes.Shape x, integer[] w, integer[] kernel
local function filter(op, x, w)
  local stated = op.attrs.kernel_shape and sliding.kernel(op)
  local rank = x and #x or w and #w or stated and #stated + 2
  if not rank then return nil, {}, {} end
  if rank < 3 or (w and #w ~= rank) then fail("cannot convolve %s with weights %s", x or "?", w or "?") end
  x, w = shapes.ranked(x, rank, "the input"), shapes.ranked(w, rank, "the weights")
  local kernel = shapes.sub(w, 3)
  if not shapes.compatible(kernel, stated) then fail("'kernel_shape' is %s, but the weights are %s", stated, w) end
  return x, w, shapes.merge(kernel, stated) --[[@as integer[] ]]
end

---@param x integer[]
---@param w integer[]
---@param channels integer that the weights take
---@param ctx opcost.Context
local function match_channels(x, w, channels, ctx)
  if dims.conflict(x[2], channels) then
    fail("the input %s has %d channels, but the weights %s take %d", x, x[2], w, channels)
  end
  dims.merge(x[2], channels, ctx)
end

---@param op opcost.Op
---@param input shapes.Shape
---@param weights shapes.Shape
---@param ctx opcost.Context
---@return shapes.Shape
function sliding.convolve(op, input, weights, ctx)
  local x, w, kernel = filter(op, input, weights)
  if not x then return nil end
  local groups = operands.count(op, "group", 1)
  match_channels(x, w, dims.multiply(w[2], groups), ctx)
  dims.divide(w[1], groups, "the filters do not fall into groups")
  return slide(op, x, w[1], kernel)
end

---@param op opcost.Op
---@param input shapes.Shape
---@param weights shapes.Shape
---@param ctx opcost.Context
---@param pads integer[]? in the place of the attribute
---@return shapes.Shape
function sliding.convolve_transposed(op, input, weights, ctx, pads)
  local x, w, kernel = filter(op, input, weights)
  if not x then return nil end
  match_channels(x, w, w[1], ctx)
  local shape = { x[1], dims.multiply(w[2], operands.count(op, "group", 1)) }
  local extra, stated = per_dim(op, "output_padding", #kernel), operands.integers(op, "output_shape", {})
  for i, window in ipairs(sliding.windows(op, kernel, pads)) do
    -- Some exporters put the batch and the channels in `output_shape` too.
    local size = stated[#stated - #kernel + i]
    shape[i + 2] = size and dims.from_real(size) or windows.transposed(x[i + 2], window, extra[i])
    if window.same and not size then
      -- Padding only removes: a kernel narrower than its stride leaves the output short.
      window.same = false
      shape[i + 2] = dims.min(shape[i + 2], windows.transposed(x[i + 2], window, extra[i]))
    end
  end
  return shape
end

---@param op opcost.Op
---@param input shapes.Shape
---@return integer[]
function sliding.pool(op, input)
  local kernel = sliding.kernel(op)
  local x = shapes.ranked(input, #kernel + 2, "the input")
  return slide(op, x, x[2], kernel)
end

---@param _ opcost.Op
---@param x shapes.Shape
---@return shapes.Shape
function sliding.pool_globally(_, x)
  shapes.at_least(x, 2, "the input")
  return x and shapes.join(shapes.sub(x, 1, 2), shapes.filled(#x - 2, 1))
end

---@param shape shapes.Shape with the channels last
---@return shapes.Shape
function sliding.to_channels_first(shape)
  shapes.at_least(shape, 2, "a channels-last operand")
  return shape and shapes.join({ shape[1], shape[#shape] }, shapes.sub(shape, 2, #shape - 1))
end

---Applies one of the functions above to an input whose channels come last.
---@param fn fun(op: opcost.Op, x: shapes.Shape, ...): shapes.Shape
---@param op opcost.Op
---@param x shapes.Shape
---@param ... any
---@return shapes.Shape
function sliding.channels_last(fn, op, x, ...)
  local y = fn(op, sliding.to_channels_first(x), ...)
  return y and shapes.join({ y[1] }, shapes.sub(y, 3), { y[2] })
end

return sliding
