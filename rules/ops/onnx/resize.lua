-- Ops that resize an image.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local resize = require("families.resize")
local sampling = require("ops.onnx.common.sampling")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local like, shape_of = operands.like, operands.shape_of

local TO_NEAREST = 0.5 -- added before a size is rounded down

---A dim times a scale, in float32 as runtimes work it out.
---@param dim integer
---@param scale shapes.Element
---@param rounding number? added before the size is rounded down
---@return integer
local function scaled(dim, scale, rounding)
  if scale == 1 then return dim end
  if type(scale) == "table" then return -1 end
  if scale <= 0 then fail("a scale must be positive, got %s", scale) end
  if dim < 0 then return -1 end
  local in_float32 = elements.cast(dim * (scale + 0.0), "float32")
  local size = values.known(in_float32) or math.huge
  return dims.from_real(size + (rounding or 0))
end

---@param from integer[]
---@param scales shapes.Element[]
---@return integer[]
local function by_scales(from, scales)
  local to = {}
  for i, dim in ipairs(from) do
    to[i] = scaled(dim, scales[i])
  end
  return to
end

---The one scale that makes every dim no larger, or no smaller, than its size.
---@param policy string
---@param from integer[]
---@param sizes integer[]
---@return shapes.Element
local function common_scale(policy, from, sizes)
  local pick = policy == "not_larger" and math.min or math.max
  local scale
  for i, size in ipairs(sizes) do
    if size < 0 or from[i] <= 0 then return values.UNKNOWN end
    local ratio = size / from[i]
    scale = pick(scale or ratio, ratio)
  end
  return elements.cast(scale or 1, "float32")
end

---@param from integer[]
---@param stated shapes.Element[]
---@param op opcost.Op
---@return integer[]
local function by_sizes(from, stated, op)
  local sizes = values.to_shape(stated) ---@cast sizes -nil
  local policy = attribute.text(op, "keep_aspect_ratio_policy", "stretch")
  if policy == "stretch" then return sizes end
  local scale = common_scale(policy, from, sizes)
  local to = {}
  for i, dim in ipairs(from) do
    to[i] = scaled(dim, scale, TO_NEAREST)
  end
  return to
end

---@param op opcost.Op
---@param list shapes.Value an entry for each axis that is resized
---@param new_dims fun(from: integer[], list: shapes.Element[], op: opcost.Op): integer[] `by_scales` or `by_sizes`
---@return opcost.TensorSpec
local function resized(op, list, new_dims)
  local axes = attribute.integers(op, "axes", attribute.OPTIONAL)
  local shape = shape_of(op, 1)
  if not shape and not axes and list then shape = shapes.filled(#list) end
  if not shape then return like(op, nil) end
  local positions, from = {}, {}
  for i = 1, #(axes or shape) do
    positions[i] = axes and shapes.axis(axes[i], #shape) or i
    from[i] = shape[positions[i]]
  end
  if list and #list ~= #from then fail("%d scales or sizes do not fit %d axes of %s", #list, #from, shape) end
  local to = list and new_dims(from, list, op) or {}
  for i, position in ipairs(positions) do
    shape[position] = to[i] or -1
  end
  return like(op, shape)
end

---@param op opcost.Op
---@return opcost.Work
local function resize_cost(op) return resize(op, { mode = sampling.mode(op, "nearest") }) end

rules:op("Resize", {
  shape = function(op)
    if op.opset < 11 then return resized(op, operands.elements(op, 2), by_scales) end
    local sizes = op:input(4)
    -- An empty tensor stands for one that is left out.
    if sizes and values.count(sizes.shape) ~= 0 then return resized(op, values.elements(sizes), by_sizes) end
    return resized(op, operands.elements(op, 3), by_scales)
  end,
  cost = resize_cost,
})

---@param op opcost.Op
---@return shapes.Value
local function upsample_scales(op)
  if op:input(2) then return operands.elements(op, 2) end
  local height = attribute.number(op, "height_scale", attribute.OPTIONAL)
  if height then return { 1, 1, height, attribute.number(op, "width_scale") } end
  return attribute.numbers(op, "scales")
end

rules:op("Upsample", {
  shape = function(op) return resized(op, upsample_scales(op), by_scales) end,
  cost = resize_cost,
})

rules:op("com.microsoft.nchwc:Upsample", {
  shape = function(op)
    local scales = attribute.integers(op, "scales")
    if #scales ~= 4 then fail("'scales' has %d entries, but 4 are needed", #scales) end
    return like(op, layout.tile(shape_of(op, 1), values.to_shape(scales)))
  end,
  cost = resize_cost,
})

return rules
