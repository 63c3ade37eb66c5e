-- Fourier transforms, and the first steps of processing sound.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local counted = require("families.operands")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local window = require("shapes.windows")

local input, like, output = operands.input, operands.like, operands.output

local rules = api.new { dialect = "tensorflow" }

---How many of the last dims are transformed: the digit in the op's name, or else one.
---@param op opcost.Op
---@return integer
local function transformed_dims(op)
  local digit = op.type:match("%d")
  return digit and math.tointeger(digit) or 1
end

---The input's shape, with its last dims as the second input states them.
---@param op opcost.Op
---@return shapes.Shape
local function stated_signal(op)
  local count = transformed_dims(op)
  local shape = operands.at_least(op, 1, count)
  if not shape then return nil end
  return shapes.join(shapes.sub(shape, 1, #shape - count), operands.stated_shape(op, 2, count))
end

---The length of a real signal whose spectrum has that many bins. The spectrum is symmetric, so half of it is kept,
---and one more bin.
---@param bins integer
---@return integer
local function signal_length(bins) return math.max(2 * (bins - 1), 0) end

---@param op opcost.Op
---@param signal integer[] its dims
---@param real boolean
---@return opcost.Work
local function transform_work(op, signal, real)
  local last_batch_dim = #signal - transformed_dims(op)
  local transforms = counted.span(signal, 1, last_batch_dim)
  local length = counted.span(signal, last_batch_dim + 1, #signal)
  return { ops = algorithms.fft(transforms, length, real) }
end

---@param op opcost.Op
---@return integer[]
local function result_dims(op) return counted.dims(output(op), transformed_dims(op)) end

rules:op({ "FFT", "IFFT", "FFT2D", "IFFT2D", "FFT3D", "IFFT3D" }, {
  shape = operands.same_as(1),
  cost = function(op) return transform_work(op, result_dims(op), false) end,
})

rules:op({ "RFFT", "RFFT2D", "RFFT3D" }, {
  defaults = { Tcomplex = "complex64" },
  shape = function(op)
    local shape = stated_signal(op)
    if shape and shape[#shape] ~= 0 then
      local half = dims.floor_divide(shape[#shape], 2)
      shape[#shape] = dims.add(half, 1)
    end
    return { dtype = op.attrs.Tcomplex, shape = shape }
  end,
  cost = function(op)
    local signal = result_dims(op)
    signal[#signal] = signal_length(signal[#signal])
    return transform_work(op, signal, true)
  end,
})

rules:op({ "IRFFT", "IRFFT2D", "IRFFT3D" }, {
  defaults = { Treal = "float32" },
  shape = function(op) return { dtype = op.attrs.Treal, shape = stated_signal(op) } end,
  cost = function(op) return transform_work(op, result_dims(op), true) end,
})

rules:op("AudioSpectrogram", {
  shape = function(op)
    local samples, channels = table.unpack(operands.ranked(op, 1, 2))
    local size = operands.attr(op, "window_size")
    if size < 1 then fail("window_size must be positive, got %s", size) end
    local frames = 0
    if samples < 0 or samples >= size then
      frames = window.output(samples, { size = size, stride = operands.attr(op, "stride"), dilation = 1 })
    end
    -- Each window is padded to a power of two for its transform.
    local padded = 2 ^ math.ceil(math.log(size, 2))
    return like(op, { channels, frames, dims.from_real(padded / 2 + 1) })
  end,
  cost = function(op)
    local channels, frames, bins = table.unpack(counted.dims(output(op), 3))
    return { ops = algorithms.fft(api.product(channels, frames), signal_length(bins), true) }
  end,
})

rules:op("Mfcc", {
  defaults = { dct_coefficient_count = 13, filterbank_channel_count = 40 },
  shape = function(op) return like(op, shapes.with(operands.ranked(op, 1, 3), 3, op.attrs.dct_coefficient_count)) end,
  -- Each bin goes to two channels of the filter bank, whose logarithms then pass through a cosine transform.
  cost = function(op)
    local filtering = api.product(input(op, 1).elements, p.sqrt + 2 * p.scaled_add)
    local cosines = api.product(output(op).elements, op.attrs.filterbank_channel_count, p.scaled_add)
    return { ops = api.sum(filtering, cosines) }
  end,
})

return rules
