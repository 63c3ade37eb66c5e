-- One spatial dim of a convolution or a pool.
local dims = require("shapes.dims")
local fail = require("shapes.fail")

local windows = {}

---@class shapes.Window
---@field size integer a dim
---@field stride integer
---@field dilation integer
---@field before integer? padding; 0 by default
---@field after integer?
---@field same boolean? padded so that the output is the input over the stride
---@field ceil boolean? a last window that hangs over the end counts

---How far a window reaches, with the gaps of its dilation.
---@param window shapes.Window
---@return integer
function windows.span(window)
  if window.stride < 1 then fail("a stride must be positive, got %d", window.stride) end
  if window.dilation < 1 then fail("a dilation must be positive, got %d", window.dilation) end
  if window.size == 0 then fail("a window cannot be empty") end
  if window.size < 0 then return -1 end
  return dims.add(dims.multiply(window.size - 1, window.dilation), 1)
end

---How many places the window takes along a dim.
---@param dim integer
---@param window shapes.Window
---@return integer
function windows.output(dim, window)
  local span = windows.span(window)
  local stride = window.stride
  if window.same then return dims.ceil_divide(dim, stride) end
  if span < 0 then return -1 end
  local before, after = window.before or 0, window.after or 0
  if dim < 0 then
    local keeps_size = stride == 1 and before + after == span - 1
    return keeps_size and dim or -1
  end

  local up_to_end = dims.grow(dim, before)
  local padded = dims.grow(up_to_end, after)
  local room = padded - span
  local steps = room // stride
  if window.ceil then
    if room % stride ~= 0 then steps = steps + 1 end
    -- A window must start within the input or its leading padding.
    if steps > 0 and steps >= dims.ceil_divide(up_to_end, stride) then steps = steps - 1 end
  end
  if steps < -1 then fail("a window of %d does not fit a padded dim of %d", span, padded) end
  return steps + 1
end

---The dim that a transposed convolution makes, with `extra` places added at its end.
---@param dim integer
---@param window shapes.Window
---@param extra integer?
---@return integer
function windows.transposed(dim, window, extra)
  local span = windows.span(window)
  if window.same then return dims.multiply(dim, window.stride) end
  if dim < 0 or span < 0 then return -1 end
  -- (dim - 1) x stride + span + extra - pads. What is taken away comes last, so that no step falls below 0 early.
  local size = dims.add(dims.multiply(dim, window.stride), span)
  size = dims.grow(size, extra or 0)
  size = dims.grow(size, -(window.before or 0))
  size = dims.grow(size, -(window.after or 0))
  return dims.grow(size, -window.stride)
end

return windows
