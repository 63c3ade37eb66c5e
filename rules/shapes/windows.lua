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
  return window.size < 0 and -1 or dims.add(dims.multiply(window.size - 1, window.dilation), 1)
end

---How many places the window takes along a dim.
---@param dim integer
---@param window shapes.Window
---@return integer
function windows.output(dim, window)
  local span, stride, before, after = windows.span(window), window.stride, window.before or 0, window.after or 0
  if window.same then return dims.ceil_divide(dim, stride) end
  if span < 0 then return -1 end
  if dim < 0 then return stride == 1 and before + after == span - 1 and dim or -1 end
  local room = dims.grow(dims.grow(dim, before), after) - span
  local steps = window.ceil and -(-room // stride) or room // stride
  -- A window must start within the input or its leading padding.
  if window.ceil and steps > 0 and steps >= dims.ceil_divide(dims.grow(dim, before), stride) then steps = steps - 1 end
  if steps < -1 then fail("a window of %d does not fit a padded dim of %d", span, room + span) end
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
  local full = dims.grow(dims.add(dims.multiply(dim, window.stride), span), extra or 0)
  return dims.grow(dims.grow(dims.grow(full, -(window.before or 0)), -(window.after or 0)), -window.stride)
end

return windows
