-- Ops that read or write the parts of a tensor that indices name.
local attribute = require("ops.onnx.common.attribute")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---@param op opcost.Op
---@return integer
local function axis_of(op) return attribute.integer(op, "axis", 0) end

---@param op opcost.Op
---@return integer
local function batch_dims_of(op) return attribute.integer(op, "batch_dims", 0) end

rules:op("Gather", {
  shape = function(op)
    local x, indices = input(op, 1), input(op, 2)
    local axis = axis_of(op)
    local result = like(op, layout.gather(x.shape, indices.shape, axis))
    if x.partial then result.value = require("shapes.fold").gather(x, indices, axis) end
    return result
  end,
  cost = function(op) return indexing.along(op, input(op, 1), axis_of(op), op:input(2)) end,
})

rules:op("GatherElements", {
  shape = function(op)
    local x = input(op, 1)
    local shape = shape_of(op, 2, x.rank)
    if shape then shapes.axis(axis_of(op), #shape) end -- fails if it is out of range
    local result = like(op, shape)
    if x.rank == 1 and x.partial then result.value = require("shapes.fold").gather(x, input(op, 2), 0) end
    return result
  end,
  cost = function(op) return indexing.gather(op, { table = input(op, 1), indices = op:input(2) }) end,
})

---How many elements one tuple of indices names. The tuples run along the last dim of the indices.
---@param op opcost.Op
---@return integer
local function tuple_row(op)
  local sizes = input(op, 1):dims()
  local indexed_dims = math.max(batch_dims_of(op), 0) + input(op, 2):dim(-1)
  return measure.span(sizes, indexed_dims + 1, #sizes)
end

rules:op({ "GatherND", "com.microsoft:GatherND" }, {
  shape = function(op) return like(op, layout.gather_nd(shape_of(op, 1), shape_of(op, 2), batch_dims_of(op))) end,
  cost = function(op)
    return indexing.gather(op, { table = input(op, 1), indices = op:input(2), row = tuple_row(op) })
  end,
})

-- Operations to combine an update with the old element, by the attribute `reduction`.
local COMBINE = { add = p.add, mul = p.multiply, max = p.compare, min = p.compare }

---@param op opcost.Op
---@return string
local function reduction_of(op) return attribute.text(op, "reduction", "none") end

---Exporters assign to one entry of a shape with a scatter, so a small vector's value is kept.
---@param op opcost.Op
---@return shapes.Tensor
local function scatter_shape(op)
  local x = input(op, 1)
  if x.rank ~= 1 or reduction_of(op) ~= "none" then return x end
  local value = values.of(x)
  if not value then return x end
  local indices = input(op, 2).value
  local updates = operands.elements(op, 3)
  if not (indices and updates and #indices == #updates) then return x end
  for i, index in ipairs(indices) do
    value[shapes.axis(index, #value)] = updates[i]
  end
  return { dtype = x.dtype, shape = x.shape, value = value }
end

---@param op opcost.Op
---@param row integer how many adjacent elements an index names
---@return opcost.Work
local function scatter_cost(op, row)
  return indexing.scatter(op, {
    table = input(op, 1),
    indices = op:input(2),
    updates = input(op, 3),
    row = row,
    combine = COMBINE[reduction_of(op)],
  })
end

rules:op({ "Scatter", "ScatterElements" }, {
  shape = scatter_shape,
  cost = function(op) return scatter_cost(op, 1) end,
})

rules:op("ScatterND", {
  shape = scatter_shape,
  cost = function(op) return scatter_cost(op, tuple_row(op)) end,
})

-- The op exists to update a key/value cache in place.
rules:op("TensorScatter", {
  shape = operands.like_input,
  cost = function(op)
    local updates = input(op, 2)
    local _, length, inner = measure.extents(updates, attribute.integer(op, "axis", -2))
    local work = indexing.scatter(op, {
      table = input(op, 1),
      updates = updates,
      indices = op:input(3),
      row = length * inner,
      in_place = true,
    })
    work.alias = 1
    return work
  end,
})

return rules
