-- Ops that find elements. Where the result is as large as what they find, that dim is unknown and has an assumed size.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")
local selections = require("shapes.selections")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

---@type shapes.MaskRoles
local MASK_ROLES = {
  TopK = "top", ArgMax = "arg", ArgMin = "arg", Equal = "equal", OneHot = "one_hot", ScatterElements = "scatter",
  Scatter = "scatter", Cast = "keep", CastLike = "keep", Identity = "keep", Reshape = "keep", Flatten = "keep",
  Squeeze = "keep", Unsqueeze = "keep", Transpose = "keep", Expand = "keep", Gather = "pick",
  Slice = "pick", Split = "split", Greater = "positive", ReduceMax = "any", ReduceSum = "any", And = "and", Mul = "and",
  Not = "not",
}

---@param shape shapes.Shape
---@return opcost.TensorSpec
local function indices(shape) return { dtype = "int64", shape = shape } end

---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function sized_by_data(op, work)
  if not output(op).known then work.inaccurate = "the size of the result depends on data" end
  return work
end

---@param op opcost.Op
---@return integer
local function axis_or_last(op) return attribute.integer(op, "axis", -1) end

---Without an axis, the op works on its flattened input.
---@param op opcost.Op
---@return integer?
local function optional_axis(op) return attribute.integer(op, "axis", attribute.OPTIONAL) end

rules:op("TopK", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local k = op.opset < 10 and attribute.count(op, "k") or operands.dim(op, 2)
    if shape then
      local position = shapes.axis(axis_or_last(op), #shape)
      if shape[position] >= 0 and k > shape[position] then fail("cannot take the top %d of %s", k, shape) end
      shape[position] = k
    end
    return like(op, shape), indices(shape)
  end,
  cost = function(op) return reduction.top(op, axis_or_last(op)) end,
})

rules:op("OneHot", {
  shape = function(op)
    local stated = values.known(operands.scalar(op, 2)) -- it may be a float
    local depth = stated and dims.from_real(stated) or operands.dim(op, 2)
    return like(op, layout.unsqueeze(shape_of(op, 1), { axis_or_last(op) }, depth), 3)
  end,
  cost = function(op) return elementwise(op, p.compare + p.select) end,
})

---The flat indices, from 0, of the elements that are not zero; nil if an element is unknown.
---@param tensor opcost.Tensor
---@return integer[]?
local function nonzero(tensor)
  local value = operands.known(values.of(tensor))
  if not value then return nil end
  local found = {}
  for i, element in ipairs(value) do
    if element ~= 0 then found[#found + 1] = i - 1 end
  end
  return found
end

rules:op("NonZero", {
  shape = function(op)
    local x = input(op, 1)
    local found = nonzero(x)
    local coordinates = x.rank or -1
    if coordinates == 0 then coordinates = -1 end -- runtimes disagree on how many a scalar has
    if not found then
      return selections.sized("int64", { coordinates, -1 }, 2, selections.expected(op, 1, MASK_ROLES))
    end
    local result = indices { coordinates, #found }
    if x.rank == 1 then result.value = found end
    return result
  end,
  cost = function(op) return sized_by_data(op, elementwise(op, p.filter, input(op, 1))) end,
})

rules:op("Compress", {
  shape = function(op)
    local axis = optional_axis(op)
    local shape = shape_of(op, 1)
    if not axis then shape = { -1 } end
    if not shape then return like(op, nil) end
    local position = shapes.axis(axis or 0, #shape)
    local found = nonzero(input(op, 2))
    if found then return like(op, shapes.with(shape, position, #found)) end
    return selections.sized(input(op, 1).dtype, shape, position, selections.expected(op, 2, MASK_ROLES))
  end,
  cost = function(op) return sized_by_data(op, elementwise(op, p.filter, input(op, 2))) end,
})

---@param op opcost.Op
---@return opcost.Work
local function unique_cost(op)
  local axis = optional_axis(op)
  local outer, length, inner = measure.extents(input(op, 1), axis or 0, axis or -1)
  return sized_by_data(op, reduction.sort(op, outer * inner, length))
end

-- The outputs are the distinct values, where each first occurs, which of them each input is, and their counts.
-- Every element counts as distinct.
rules:op("Unique", {
  shape = function(op)
    local axis = optional_axis(op)
    local shape = shape_of(op, 1)
    if not axis then shape = { dims.product(shape) } end
    local position = shape and shapes.axis(axis or 0, #shape) or 1
    local searched = shape and shape[position] or -1
    local for_each_distinct = selections.sized("int64", { -1 }, 1, searched)
    local distinct = selections.sized(input(op, 1).dtype, shape, position, searched)
    return distinct, for_each_distinct, indices { searched }, for_each_distinct
  end,
  cost = unique_cost,
})

rules:op("com.microsoft:Unique", {
  shape = function(op)
    local searched = shape_of(op, 1, 1)[1]
    local distinct = selections.sized(input(op, 1).dtype, { -1 }, 1, searched)
    return distinct, indices { searched }, selections.sized("int64", { -1 }, 1, searched)
  end,
  cost = unique_cost,
})

return rules
