-- Fourier transforms.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local define = require("ops.aten.common.forms").define
local operands = require("families.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "aten" }
local input, output = arguments.input, arguments.output

---The axes that are transformed: the argument `dim`, or else as many of the last ones as the op's name says.
---@param op opcost.Op
---@param rank integer
---@return integer[]
local function axes_of(op, rank)
  local given = arguments.integers(op, "dim")
  if given then return given end
  local count = op.type:find("2$") and 2 or 1
  if op.type:find("n$") then count = op.attrs.s and #op.attrs.s or rank end
  local axes = {}
  for i = 1, count do axes[i] = i - count - 1 end
  return axes
end

---The length of a real signal along the last transformed axis, of whose spectrum the result has only half.
---@param op opcost.Op
---@param position integer of that axis
---@return integer
local function real_length(op, position)
  local lengths = arguments.integers(op, "s") or arguments.integers(op, "n") or {}
  local stated = lengths[#lengths] or -1
  return stated > 0 and stated or input(op, 1):dim(position)
end

---@param real_side "input"|"output"|nil
---@return fun(op: opcost.Op): opcost.Work
local function transforming(real_side)
  return function(op)
    local dims = operands.dims(output(op), 1)
    local axes = axes_of(op, #dims)
    local last = shapes.axis(axes[#axes], #dims)
    if real_side == "input" then dims[last] = real_length(op, last) end
    local length = 1
    for _, axis in ipairs(axes) do length = api.product(length, dims[shapes.axis(axis, #dims)]) end
    local transforms = operands.share(api.product(dims), length)
    return { ops = algorithms.fft(transforms, length, real_side ~= nil) }
  end
end

rules:cost(define("fft_fft fft_fft2 fft_fftn fft_ifft fft_ifft2 fft_ifftn _fft_c2c", transforming(nil)))
rules:cost(define("fft_rfft fft_rfft2 fft_rfftn fft_ihfft fft_ihfft2 fft_ihfftn _fft_r2c", transforming("input")))
rules:cost(define("fft_irfft fft_irfft2 fft_irfftn fft_hfft fft_hfft2 fft_hfftn _fft_c2r", transforming("output")))

---Each frame is windowed and transformed.
---@param op opcost.Op
---@param spectrum opcost.Tensor of [batch, bins, frames], and a last dim of 2 if its dtype is real
---@param signal opcost.Tensor
---@return opcost.Work
local function in_frames(op, spectrum, signal)
  local dims = operands.dims(spectrum, 2)
  if not spectrum.dtype:find("complex") then table.remove(dims) end
  table.remove(dims, #dims - 1)
  local frames, length = api.product(dims), arguments.integer(op, "n_fft", 1)
  local transforms = algorithms.fft(frames, length, not signal.dtype:find("complex"))
  return { ops = transforms + api.product(frames, length, p.multiply) }
end

rules:cost(define("stft", function(op) return in_frames(op, output(op), input(op, 1)) end))
rules:cost(define("istft", function(op) return in_frames(op, input(op, 1), output(op)) end))

return rules
