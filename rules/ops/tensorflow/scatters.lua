-- Scatters. Each touches the rows that it names, not the whole table.
local api = require("opcost.rules")
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local handles = require("ops.tensorflow.common.handles")
local indexing = require("families.indexing")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local strided = require("ops.tensorflow.common.strided")

local input, output = operands.input, operands.output

local rules = api.new { dialect = "tensorflow" }

---@class tensorflow.ScatterForm
---@field shape fun(op: opcost.Op, ctx: opcost.Context): ...
---@field in_place? boolean
---@field coordinates? boolean the indices end in a dim of coordinates

-- Operations for each element, by the ending of the op's name. An Update only overwrites.
local COMBINE = { Add = p.add, Sub = p.add, Mul = p.multiply, Div = p.divide, Min = p.compare, Max = p.compare }

---One scalar may be the update of every element of the rows that the indices name.
---@param op opcost.Op
---@param work opcost.Work
local function broadcast_scalar(op, work)
  local target = handles.contents(input(op, 1))
  if not target then
    work.inaccurate = "the variable's shape is not given"
    return
  end
  local row = costs.row_elements(target, 1)
  costs.broadcast_updates(work, input(op, 3), api.product(input(op, 2).elements, row), row)
end

---A scatter of the third input at the indices in the second.
---@param op opcost.Op
---@param form tensorflow.ScatterForm
---@param combine number?
---@return opcost.Work
local function scatter_work(op, form, combine)
  local indices, updates = input(op, 2), input(op, 3)
  local leading = indices.rank or 1
  if form.coordinates then leading = leading - 1 end
  local work = indexing.scatter(op, {
    table = handles.table_or(op, updates),
    indices = indices,
    updates = updates,
    row = costs.row_elements(updates, leading),
    combine = combine,
    in_place = form.in_place,
  })
  if updates.rank == 0 and not form.coordinates then broadcast_scalar(op, work) end
  if form.in_place then return costs.in_place(op, work) end
  return work
end

---Registers the ops whose names are the stem and one of the endings.
---@param stem string
---@param endings string[]
---@param form tensorflow.ScatterForm
local function scatters(stem, endings, form)
  for _, ending in ipairs(endings) do
    local function cost(op) return scatter_work(op, form, COMBINE[ending]) end
    rules:op(stem .. ending, { shape = form.shape, cost = cost })
  end
end

---The updates are a row for each index, or one scalar for them all.
---@param op opcost.Op
---@return opcost.Tensor
local function rows_of_reference(op)
  local row = shapes.sub(operands.at_least(op, 1, 1), 2)
  local rows = shapes.join(operands.shape(op, 2), row)
  if rows and input(op, 3).rank ~= 0 then operands.fitting(op, 3, rows) end
  return input(op, 1)
end

---@param op opcost.Op
local function rows_of_resource(op)
  local row = shapes.sub(handles.variable(op, 1).shape, 2)
  local rows = shapes.join(operands.shape(op, 2), row)
  if rows then operands.expect(op, 3, rows) end
end

local BY_ROWS = { "Update", "Add", "Sub", "Mul", "Div", "Min", "Max" }
local BY_COORDINATES = { "Update", "Add", "Sub", "Min", "Max" }
local unchanged = operands.same_as(1)

scatters("Scatter", BY_ROWS, { shape = rows_of_reference, in_place = true })
scatters("ResourceScatter", BY_ROWS, { shape = rows_of_resource, in_place = true })
scatters("Inplace", { "Update", "Add", "Sub" }, { shape = unchanged, in_place = true })
scatters("ScatterNd", BY_COORDINATES, { shape = unchanged, in_place = true, coordinates = true })
scatters("ResourceScatterNd", BY_COORDINATES, { shape = operands.nothing, in_place = true, coordinates = true })
scatters("TensorScatter", BY_COORDINATES, { shape = unchanged, coordinates = true })
scatters("ScatterNdNonAliasing", { "Add" }, { shape = unchanged, coordinates = true })

rules:op("ScatterNd", {
  shape = operands.stated_by(3, 2),
  cost = function(op)
    local indices, updates = input(op, 1), input(op, 2)
    return indexing.scatter(op, {
      table = output(op),
      indices = indices,
      updates = updates,
      row = costs.row_elements(updates, (indices.rank or 1) - 1),
      combine = p.add,
    })
  end,
})

---The value is broadcast to the slice that it replaces. If the slice's size is not known, the value's stands for it.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function broadcast_to_slice(op, work)
  local target = handles.contents(input(op, 1))
  local slice = strided.select(op, target and target.shape)
  local elements = dims.product(slice)
  if elements < 0 then work.inaccurate = "the size of the slice is unknown, and counts as that of the value" end
  return costs.broadcast_updates(work, input(op, 5), elements, 1)
end

---@param op opcost.Op
---@return opcost.Work
local function slice_assignment_cost(op)
  local updates = input(op, 5)
  local work = indexing.scatter(op, { table = handles.table_or(op, updates), updates = updates, in_place = true })
  return costs.in_place(op, broadcast_to_slice(op, work))
end

rules:op("StridedSliceAssign", { defaults = strided.NO_MASKS, shape = unchanged, cost = slice_assignment_cost })
rules:op("ResourceStridedSliceAssign", {
  defaults = strided.NO_MASKS,
  shape = operands.nothing,
  cost = slice_assignment_cost,
})

-- These write a new tensor in which one slice is replaced.
rules:op("TensorStridedSliceUpdate", {
  defaults = strided.NO_MASKS,
  shape = unchanged,
  cost = function(op)
    return broadcast_to_slice(op, indexing.scatter(op, { table = output(op), updates = input(op, 5) }))
  end,
})
rules:op("XlaDynamicUpdateSlice", {
  shape = unchanged,
  cost = function(op) return indexing.scatter(op, { table = output(op), updates = input(op, 2) }) end,
})

return rules
