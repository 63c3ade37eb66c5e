-- Ops that touch the rows that their indices name, however large the table. The indices themselves are not charged.
local free = require("families.free")
local operands = require("families.operands")
local rules = require("opcost.rules")
local product, sum = rules.product, rules.sum

local indexing = {}

---What a rule says of a gather or a scatter.
---@class families.Access
---@field table opcost.Tensor whose rows are read or written
---@field row integer? adjacent elements that one index names; 1 by default
---@field axis integer? the model's axis that the indices run along, where there is one
---@field indices opcost.Tensor?
---@field elements integer? how many are touched; by default those of a gather's result, or of a scatter's updates
---@field weight number? of a gather: operations for each element; 1 by default
---@field updates opcost.Tensor? of a scatter
---@field combine number? of a scatter that reads the old rows too: operations for each element
---@field slice boolean? of a scatter: the updates go into one slice, so no index is looked up
---@field in_place boolean? of a scatter; otherwise its result is a new tensor, which is written whole

---@param elements integer
---@param access families.Access
---@return table
local function geometry_of(elements, access)
  local row = access.row or 1
  return {
    elements = elements,
    row = row,
    rows = operands.share(elements, row),
    table_elements = access.table.elements,
    axis = access.axis,
    search_weight = access.weight,
    operands = { source = access.table, indices = access.indices, updates = access.updates },
  }
end

---Copies rows of the table to the first output.
---@type fun(op: opcost.Op, access: families.Access): opcost.Work
indexing.gather = free.on_shapes(function(op, access)
  local result = operands.output(op)
  local elements = access.elements or result.elements
  return {
    family = "gather",
    geometry = geometry_of(elements, access),
    dtype = result.dtype,
    ops = product(elements, access.weight or 1),
    read = operands.bytes(result, elements),
    written = result.bytes,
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

---Writes the updates into rows of the table.
---@type fun(op: opcost.Op, access: families.Access): opcost.Work
indexing.scatter = free.on_shapes(function(_, access)
  local updates = access.updates or access.table -- one number has the table's dtype
  local elements = access.elements or updates.elements
  local bytes = operands.bytes(updates, elements)
  local geometry = geometry_of(elements, access)
  geometry.in_place = access.in_place or false
  geometry.slice = access.slice or false
  geometry.combines = access.combine ~= nil
  local work = { family = "scatter", geometry = geometry, dtype = updates.dtype }
  work.ops = product(elements, 1 + (access.combine or 0))
  if geometry.in_place then
    local old_bytes = geometry.combines and bytes or 0
    work.read = sum(access.updates and math.min(updates.bytes, bytes) or 0, old_bytes)
    work.written = bytes
  end
  return work
end)

return indexing
