-- Fourier transforms and their windows. The last dim of a signal holds its real part, and any imaginary one.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local windows = require("shapes.windows")

local rules = api.new { dialect = "onnx" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

local REAL, COMPLEX = 1, 2 -- the last dim

---How many frequencies a real signal has that are not mirror images of others.
---@param length integer
---@return integer
local function one_side(length) return dims.add(dims.floor_divide(length, 2), 1) end

---The length of the real signal that has that many frequencies on one side.
---@param bins integer
---@return integer
local function both_sides(bins) return dims.multiply(2, dims.grow(bins, -1)) end

---@param op opcost.Op
---@param shape integer[]
---@return opcost.TensorSpec
local function generated(op, shape)
  return { dtype = attribute.dtype(op, "output_datatype", "float32"), shape = shape }
end

---@param op opcost.Op
---@return opcost.TensorSpec
local function window_shape(op) return generated(op, { operands.dim(op, 1) }) end

local COSINE_TERM = p.trig + 2 * p.multiply + p.add

rules:op({ "HannWindow", "HammingWindow" }, { shape = window_shape, weight = COSINE_TERM })
rules:op("BlackmanWindow", { shape = window_shape, weight = 2 * COSINE_TERM })

rules:op("MelWeightMatrix", {
  shape = function(op) return generated(op, { one_side(operands.dim(op, 2)), operands.dim(op, 1) }) end,
  weight = p.add + p.multiply + p.clip,
})

---The axis became an input, with a new default, in opset 20.
---@param op opcost.Op
---@return integer axis
---@return boolean depends_on_data then the axis is the default
local function dft_axis(op)
  local stated = operands.known_scalar(op, 3)
  if stated then return stated --[[@as integer]], false end
  local default = op.opset < 20 and 1 or -2
  return attribute.integer(op, "axis", default), op:input(3) ~= nil
end

---What a DFT makes of the dim that it transforms.
---@param op opcost.Op
---@param dim integer
---@param onesided boolean
---@param inverse boolean
---@return integer
local function transformed_dim(op, dim, onesided, inverse)
  local length = dim
  if op:input(2) then
    length = operands.dim(op, 2)
  elseif onesided and inverse then
    length = both_sides(dim)
  end
  if onesided and not inverse then return one_side(length) end
  return length
end

rules:op("DFT", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 2)
    if not shape then return like(op, nil) end
    local onesided, inverse = attribute.flag(op, "onesided"), attribute.flag(op, "inverse")
    local axis, depends_on_data = dft_axis(op)
    if not depends_on_data then
      local position = shapes.axis(axis, #shape)
      shape[position] = transformed_dim(op, shape[position], onesided, inverse)
    elseif onesided or op:input(2) then
      shape = shapes.filled(#shape) --[[@as integer[] ]]
    end
    shape[#shape] = (onesided and inverse) and REAL or COMPLEX
    return like(op, shape)
  end,
  cost = function(op)
    local x = input(op, 1)
    local axis, depends_on_data = dft_axis(op)
    local outer, consumed, inner = measure.extents(x, axis)
    local _, produced = measure.extents(output(op), axis)
    local length = operands.known_scalar(op, 2) or math.max(consumed, produced)
    local parts = x:dim(-1)
    local transforms = outer * measure.share(inner, parts)
    local work = { ops = algorithms.fft(transforms, math.max(length, 0), parts == REAL) }
    if depends_on_data then work.inaccurate = "the axis depends on data" end
    return work
  end,
})

---@param op opcost.Op
---@return boolean
local function is_onesided(op) return attribute.flag(op, "onesided", true) end

local FRAME_STEP, WINDOW, FRAME_LENGTH = 2, 3, 4 -- the inputs of STFT

---@param op opcost.Op
---@param bins integer of the result
---@return number
local function measured_frame_length(op, bins)
  local stated = operands.known_scalar(op, FRAME_LENGTH)
  if stated then return stated end
  if op:input(WINDOW) then return input(op, WINDOW).elements end
  if is_onesided(op) then return 2 * (bins - 1) end
  return bins
end

rules:op("STFT", {
  shape = function(op)
    local signal = operands.shape_at_least(op, 2) or { -1, -1 }
    local step = operands.dim(op, FRAME_STEP)
    if not (op:input(WINDOW) or op:input(FRAME_LENGTH)) then fail("there is neither a window nor a frame length") end
    local length = -1
    if op:input(FRAME_LENGTH) then length = operands.dim(op, FRAME_LENGTH) end
    if op:input(WINDOW) then length = dims.merge(length, shape_of(op, WINDOW, 1)[1]) end
    local frames = -1
    if step >= 0 then frames = windows.output(signal[2], { size = length, stride = step, dilation = 1 }) end
    local bins = is_onesided(op) and one_side(length) or length
    return like(op, { signal[1], frames, bins, COMPLEX })
  end,
  cost = function(op)
    local batch, frames, bins = table.unpack(measure.dims(output(op), 4))
    local transforms = api.product(batch, frames)
    local length = math.max(measured_frame_length(op, bins), 0)
    local ops = algorithms.fft(transforms, length, input(op, 1):dim(-1) == REAL)
    if op:input(WINDOW) then ops = ops + api.product(transforms, length, p.multiply) end
    return { ops = ops }
  end,
})

---@param op opcost.Op
---@param signal opcost.Tensor the real side of the transform
---@return opcost.Work
local function real_transform_cost(op, signal)
  local first_axis = -attribute.count(op, "signal_ndim", 1)
  local transforms, length = measure.extents(signal, first_axis, -1)
  return { ops = algorithms.fft(transforms, length, true) }
end

-- onnxruntime's real signals have no last dim of 1.
rules:op("com.microsoft:Rfft", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 1)
    if shape and is_onesided(op) then shape[#shape] = one_side(shape[#shape]) end
    return like(op, shapes.join(shape, { COMPLEX }))
  end,
  cost = function(op) return real_transform_cost(op, input(op, 1)) end,
})

rules:op("com.microsoft:Irfft", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 2)
    if not shape then return like(op, nil) end
    table.remove(shape)
    if is_onesided(op) then shape[#shape] = both_sides(shape[#shape]) end
    return like(op, shape)
  end,
  cost = function(op) return real_transform_cost(op, output(op)) end,
})

return rules
