-- Pools, and their gradients.
local arguments = require("ops.aten.common.arguments")
local ceil_divide = require("shapes.dims").ceil_divide
local define = require("ops.aten.common.forms").define
local pool = require("families.pool")
local product = require("opcost.rules").product
local reduction = require("families.reduction")

local rules = require("opcost.rules").new { dialect = "aten" }
local input, output = arguments.input, arguments.output

---The geometry of a pool from one image to another. An op's name says its kind and its number of dims.
---@param op opcost.Op
---@param image opcost.Tensor
---@param result opcost.Tensor
---@return table
local function geometry_of(op, image, result)
  local count = tonumber(op.type:match("pool(%d)d")) --[[@as integer]]
  local geometry = { kind = op.type:find("max") and "max" or "average" }
  geometry.batch, geometry.channels, geometry.input = arguments.image(image, count)
  geometry.output = select(3, arguments.image(result, count))
  if op.attrs.kernel_size then
    geometry.kernel = arguments.spatial(op, "kernel_size", count)
    geometry.strides = arguments.spatial(op, "stride", count, geometry.kernel)
    return geometry
  end

  -- The windows of an adaptive pool share out the image.
  geometry.kernel, geometry.strides = {}, {}
  for i, size in ipairs(geometry.input) do
    local windows = math.max(geometry.output[i], 1)
    geometry.kernel[i] = ceil_divide(size, windows)
    geometry.strides[i] = math.max(size // windows, 1)
  end
  return geometry
end

rules:cost(define([[
  max_pool1d max_pool2d max_pool3d max_pool1d_with_indices max_pool2d_with_indices max_pool3d_with_indices
  avg_pool1d avg_pool2d avg_pool3d fractional_max_pool2d fractional_max_pool3d
  adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d
]], function(op) return pool(op, geometry_of(op, input(op, 1), output(op))) end))

-- With one result for each channel, PyTorch takes a mean.
rules:cost(define([[
  adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d _adaptive_avg_pool2d _adaptive_avg_pool3d
]], function(op)
  local geometry = geometry_of(op, input(op, 1), output(op))
  if product(geometry.output) ~= 1 then return pool(op, geometry) end
  local axes = {}
  for i = 1, #geometry.output do axes[i] = -i end
  return reduction.over(op, "mean", axes)
end))

-- The second input gives only its shape.
rules:cost(define([[
  max_pool2d_with_indices_backward max_pool3d_with_indices_backward avg_pool2d_backward avg_pool3d_backward
  _adaptive_avg_pool2d_backward _adaptive_avg_pool3d_backward adaptive_max_pool2d_backward adaptive_max_pool3d_backward
  fractional_max_pool2d_backward fractional_max_pool3d_backward
]], function(op)
  local geometry = geometry_of(op, output(op), input(op, 1))
  geometry.gradient = true
  local work = pool(op, geometry)
  work.read = { [2] = 0 }
  return work
end))

return rules
