-- Ops that make a tensor from little or nothing: random ones, windows and transforms of signals.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")
local windows = require("shapes.windows")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape

rules:shape({ "RandomNormal", "RandomUniform" }, function(op)
  return { dtype = operands.dtype(op, "dtype", "float32"), shape = values.to_shape(operands.integers(op, "shape")) }
end)

rules:shape({ "Bernoulli", "EyeLike", "RandomNormalLike", "RandomUniformLike" }, function(op)
  return { dtype = operands.dtype(op, "dtype", input(op, 1).dtype), shape = shape_of(op, 1) }
end)

rules:shape("Multinomial", function(op)
  local shape = { shape_of(op, 1, 2)[1], operands.count(op, "sample_size", 1) }
  return { dtype = operands.dtype(op, "dtype", "int32"), shape = shape }
end)

rules:shape({ "BlackmanWindow", "HammingWindow", "HannWindow" }, function(op)
  return { dtype = operands.dtype(op, "output_datatype", "float32"), shape = { operands.dim(op, 1) } }
end)

---How many frequencies a real signal has that are not mirror images of others.
---@param length integer
---@return integer
local function one_side(length) return dims.add(dims.floor_divide(length, 2), 1) end

rules:shape("MelWeightMatrix", function(op)
  local shape = { one_side(operands.dim(op, 2)), operands.dim(op, 1) }
  return { dtype = operands.dtype(op, "output_datatype", "float32"), shape = shape }
end)

rules:shape("DFT", function(op)
  local shape = shapes.at_least(shape_of(op, 1), 2, "input 1")
  if not shape then return like(op, nil) end
  local onesided, inverse = operands.flag(op, "onesided"), operands.flag(op, "inverse")
  local axis = op:input(3) and operands.scalar(op, 3) or operands.integer(op, "axis", op.opset < 20 and 1 or -2)
  if type(axis) == "number" then
    local position = shapes.axis(axis, #shape)
    -- The one-sided inverse gives back the whole real signal.
    local length = op:input(2) and operands.dim(op, 2)
      or onesided and inverse and dims.multiply(2, dims.grow(shape[position], -1))
      or shape[position]
    shape[position] = onesided and not inverse and one_side(length) or length
  elseif onesided or op:input(2) then
    shape = shapes.filled(#shape) --[[@as integer[] ]]
  end
  shape[#shape] = onesided and inverse and 1 or 2
  return like(op, shape)
end)

rules:shape("STFT", function(op)
  local signal, step = shapes.at_least(shape_of(op, 1), 2, "input 1") or { -1, -1 }, operands.dim(op, 2)
  if not (op:input(3) or op:input(4)) then fail("there is neither a window nor a frame length") end
  local length = dims.merge(op:input(4) and operands.dim(op, 4) or -1, op:input(3) and shape_of(op, 3, 1)[1] or -1)
  local frames = step < 0 and -1 or windows.output(signal[2], { size = length, stride = step, dilation = 1 })
  return like(op, { signal[1], frames, operands.flag(op, "onesided", 1) and one_side(length) or length, 2 })
end)

return rules
