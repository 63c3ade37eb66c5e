-- Reductions over sliding windows. JAX writes both pools and running totals so.
local counted = require("families.operands")
local operands = require("ops.stablehlo.common.operands")
local pool = require("families.pool")
local product = require("opcost.rules").product
local reducers = require("ops.stablehlo.common.reducers")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")
local sliding = require("ops.stablehlo.common.windows")

local pools = {}

---The results of a reduction of the first `count` inputs.
---@param op opcost.Op
---@param count integer
---@param sizes integer[] of the window
---@param window stablehlo.Window
---@return opcost.TensorSpec ...
function pools.results(op, count, sizes, window)
  local shape, results = sliding.places(operands.shape(op, 1), sizes, window), {}
  for i = 1, count do results[i] = { dtype = operands.input(op, count + i).dtype, shape = shape } end
  return table.unpack(results)
end

---The first and the last dim along which the window is more than one element, or skips some.
---@param sizes integer[]
---@param strides integer[]
---@return integer first, integer last
local function moving_dims(sizes, strides)
  local first, last = #sizes + 1, #sizes
  for i = #sizes, 1, -1 do
    if sizes[i] ~= 1 or strides[i] ~= 1 then
      if first > #sizes then last = i end
      first = i
    end
  end
  return first, last
end

---The geometry of a pool. The dims after those that the window moves along are channels.
---@param input integer[]
---@param output integer[]
---@param sizes integer[]
---@param strides integer[]
---@return table
function pools.geometry(input, output, sizes, strides)
  local first, last = moving_dims(sizes, strides)
  local channels_last = last < #input
  local batch_dims = channels_last and first - 1 or math.min(first - 1, 1)
  return {
    batch = counted.span(output, 1, batch_dims),
    channels = product(counted.span(output, batch_dims + 1, first - 1), counted.span(output, last + 1, #output)),
    channels_last = channels_last,
    input = shapes.sub(input, first, last),
    output = shapes.sub(output, first, last),
    kernel = shapes.sub(sizes, first, last),
    strides = shapes.sub(strides, first, last),
  }
end

---A window as long as its one dim, with a result for each element, sees all that comes before that element or after.
---@param geometry table
---@return boolean
local function is_running_total(geometry)
  local length = geometry.input[1]
  if #geometry.input ~= 1 or geometry.strides[1] ~= 1 then return false end
  return geometry.kernel[1] == length and geometry.output[1] == length
end

---@param op opcost.Op
---@param window_sizes shapes.Element[]
---@param window stablehlo.Window
---@return opcost.Work
function pools.work(op, window_sizes, window)
  local source, result = operands.input(op, 1), operands.output(op)
  local body = reducers.of(op)
  local sizes, strides = sliding.counted(window_sizes), sliding.counted(window.strides)
  local geometry = pools.geometry(source:dims(), result:dims(), sizes, strides)
  local padding = 0
  for _, amount in ipairs(sliding.counted(window.padding)) do padding = math.max(padding, amount) end

  local work, runs -- of the body
  if is_running_total(geometry) and padding == geometry.input[1] - 1 then
    local position = moving_dims(sizes, strides)
    work = reduction.scan(op, body.kind or "sum", position - 1)
    runs = source.elements
  else
    geometry.kind = body.kind == "max" and "max" or "sum"
    work = pool(op, geometry)
    runs = product(result.elements, sizes)
  end
  if work.geometry then work.ops = product(runs, body.weight) end
  return work
end

return pools
