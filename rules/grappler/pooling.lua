-- Pools and their gradients.
local sizes = require("grappler.sizes")
local verdicts = require("grappler.verdicts")
local windows = require("grappler.windows")
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum

local rules = checked.new { dialect = "tensorflow" }

---@class grappler.Pool
---@field n integer the batch
---@field c integer the channels
---@field h integer
---@field w integer
---@field kernel_h integer
---@field stride_h integer
---@field out_h integer
---@field taps integer elements under the window
---@field places integer of the window, in one channel of one image
---@field apart boolean the windows do not overlap

--- Runs `count` on the geometry of an image, unless a stride is 0.
---@param op opcost.Op
---@param shape integer[]?
---@param count fun(op: opcost.Op, pool: grappler.Pool): opcost.Work
---@return opcost.Work
local function over_image(op, shape, count)
  local attrs = op.attrs
  local channels_first, padding = attrs.data_format == "NCHW", attrs.padding
  local kernel_h, kernel_w = windows.spatial(attrs.ksize, channels_first)
  local stride_h, stride_w = windows.spatial(attrs.strides, channels_first)
  if stride_h == 0 or stride_w == 0 then return verdicts.refused("a stride of 0") end
  local n, c, h, w, guessed = windows.image(shape, channels_first)
  local out_h = windows.places(h, kernel_h, stride_h, padding)
  local pool = {
    n = n, c = c, h = h, w = w, kernel_h = kernel_h, stride_h = stride_h, out_h = out_h,
    taps = product(kernel_h, kernel_w),
    places = product(out_h, windows.places(w, kernel_w, stride_w, padding)),
    apart = kernel_h <= stride_h and kernel_w <= stride_w,
  }
  return verdicts.mark(count(op, pool), guessed)
end

---@param count fun(op: opcost.Op, pool: grappler.Pool): opcost.Work
---@return fun(op: opcost.Op): opcost.Work
local function over_input(count)
  return function(op)
    local image = op.inputs[1]
    if not image then return verdicts.incomplete() end
    return over_image(op, image.shape, count)
  end
end

--- Rows that the window steps over are not read.
---@param op opcost.Op
---@param pool grappler.Pool
---@param ops_per_place integer
---@return opcost.Work
local function forward(op, pool, ops_per_place)
  local x = op.inputs[1]
  local ops = product(pool.n, pool.c, pool.places, ops_per_place)
  if pool.kernel_h >= pool.stride_h then return { ops = ops, read = x.bytes } end
  return { ops = ops, read = product(x.bits // 8, pool.n, pool.c, pool.w, pool.kernel_h, pool.out_h) }
end

rules:cost("MaxPool", over_input(function(op, pool)
  return forward(op, pool, pool.taps == 1 and 1 or pool.taps - 1)
end))

rules:cost("AvgPool", over_input(function(op, pool) return forward(op, pool, pool.taps) end))

--- Finds each maximum again, then clears the gradient; where windows overlap, it also adds to it.
---@param op opcost.Op
---@param pool grappler.Pool
---@return opcost.Work
local function max_pool_gradient(op, pool)
  local is_one_element = pool.taps == 1 and pool.kernel_h == 1
  local passes = (pool.apart or is_one_element) and 1 or 2
  local per_channel = sum(product(pool.places, pool.taps - 1), product(pool.h, pool.w, passes))
  local bytes = op.inputs[1].bytes
  return {
    ops = product(pool.n, pool.c, per_channel),
    read = sum(bytes, op.inputs[3].bytes),
    written = bytes,
    output_bytes = bytes,
  }
end

rules:cost("MaxPoolGrad", function(op)
  if #op.inputs < 3 then return verdicts.refused("a MaxPoolGrad with fewer than three inputs") end
  return over_image(op, op.inputs[1].shape, max_pool_gradient)
end)

---@param pool grappler.Pool
---@return opcost.Work
local function average_pool_gradient(_, pool)
  local per_place = pool.apart and 1 or pool.taps + 1
  return { ops = product(pool.n, pool.c, sum(product(pool.h, pool.w), product(pool.places, per_place))) }
end

rules:cost("AvgPoolGrad", function(op)
  local shape, output = sizes.shape_in(op.inputs[1]), op.outputs[1]
  if not shape then
    if output then shape = output.shape else shape = {} end
  end
  return over_image(op, shape, average_pool_gradient)
end)

return rules
