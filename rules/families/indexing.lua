-- Ops that touch the rows that their indices name, however large the table. The indices themselves are not charged.
local free = require("families.free")
local operands = require("families.operands")
local product = require("opcost.rules").product

local indexing = {}

---@param elements integer
---@param g table
---@return table
local function geometry_of(elements, g)
  local row = g.row or 1
  return {
    elements = elements,
    row = row,
    rows = operands.share(elements, row),
    table_elements = g.table.elements,
    axis = g.axis,
    operands = { source = g.table, indices = g.indices, updates = g.updates },
  }
end

---Copies rows of `g.row` adjacent elements from `g.table` to the first output, at `g.weight` (1) operations an element.
---`g.indices` is the tensor that names the rows.
---@type fun(op: opcost.Op, g: table): opcost.Work
indexing.gather = free.on_shapes(function(op, g)
  local out = operands.output(op)
  return {
    family = "gather",
    geometry = geometry_of(out.elements, g),
    dtype = out.dtype,
    ops = product(out.elements, g.weight or 1),
    read = out.bytes,
    written = out.bytes,
  }
end)

---A gather of whole slices of `source` along a model's axis.
---@param op opcost.Op
---@param source opcost.Tensor
---@param axis integer
---@param indices opcost.Tensor?
---@return opcost.Work
function indexing.along(op, source, axis, indices)
  if free.is_shape_arithmetic(op) then return free.shape() end
  local _, _, row = operands.extents(source, axis)
  return indexing.gather(op, { table = source, row = row, axis = axis, indices = indices })
end

---Writes `g.updates` into rows of `g.table`. With `g.combine` (operations an element) the old rows are read too.
---Unless `g.in_place`, the result is a new tensor, which is written whole.
---@type fun(op: opcost.Op, g: table): opcost.Work
indexing.scatter = free.on_shapes(function(_, g)
  local updates = g.updates
  local geometry = geometry_of(updates.elements, g)
  geometry.in_place, geometry.combines = g.in_place or false, g.combine ~= nil
  local work = { family = "scatter", geometry = geometry, dtype = updates.dtype }
  work.ops = product(updates.elements, 1 + (g.combine or 0))
  if g.in_place then work.read, work.written = product(updates.bytes, g.combine and 2 or 1), updates.bytes end
  return work
end)

return indexing
