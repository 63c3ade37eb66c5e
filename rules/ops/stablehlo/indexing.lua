-- Gathers and scatters.
local api = require("opcost.rules")
local fail = require("shapes.fail")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local operands = require("ops.stablehlo.common.operands")
local reducers = require("ops.stablehlo.common.reducers")
local rows = require("ops.stablehlo.common.rows")
local shapes = require("shapes.shapes")

local input, integers = operands.input, operands.integers

local rules = api.new { dialect = "stablehlo", domain = "stablehlo" }

---The table's axes that a gathered slice does not keep.
---@param op opcost.Op
---@return integer[]
local function collapsed_axes(op)
  return shapes.join(integers(op, "collapsed_slice_dims"), integers(op, "operand_batching_dims"))
end

---The slice's dims go to the `offset_dims`, and those of the indices fill the other places.
---@param op opcost.Op
---@param slice integer[]
---@return opcost.TensorSpec
local function gathered(op, slice)
  local indices, vector_axis = operands.shape(op, 2), op.attrs.index_vector_dim
  if vector_axis < #indices then indices = operands.without(indices, { vector_axis }) end
  local kept, offset_axes = operands.without(slice, collapsed_axes(op)), integers(op, "offset_dims")
  if #kept ~= #offset_axes then fail("%d offset_dims expected, got %d", #kept, #offset_axes) end
  local rank = #indices + #kept
  local is_offset, shape = shapes.axis_set(offset_axes, rank), {}
  for position = 1, rank do
    shape[position] = table.remove(is_offset[position] and kept or indices, 1)
  end
  return operands.like(op, shape)
end

---The size of a window along each dim of the table.
---@param table_tensor opcost.Tensor
---@param kept integer[] its sizes along the axes that are not collapsed
---@param collapsed integer[]
---@return integer[]
local function window_of(table_tensor, kept, collapsed)
  local rank = #table_tensor:dims()
  local is_collapsed, window = shapes.axis_set(collapsed, rank), {}
  for position = 1, rank do
    window[position] = not is_collapsed[position] and table.remove(kept, 1) or 1
  end
  return window
end

---@param source opcost.Tensor
---@param window integer[]
---@param indexed_axes integer[]
---@param indices opcost.Tensor
---@return families.Access
local function access_to(source, window, indexed_axes, indices)
  local access = { table = source, row = rows.adjacent(source:dims(), window), indices = indices }
  if #indexed_axes == 1 then access.axis = indexed_axes[1] end
  return access
end

---@param op opcost.Op
---@return opcost.Work
local function gather_work(op)
  local source = input(op, 1)
  local kept = operands.at(operands.output(op):dims(), integers(op, "offset_dims"))
  local window = window_of(source, kept, collapsed_axes(op))
  return indexing.gather(op, access_to(source, window, integers(op, "start_index_map"), input(op, 2)))
end

local GATHER_DEFAULTS = { index_vector_dim = 0 }

rules:op("gather", {
  defaults = GATHER_DEFAULTS,
  shape = function(op)
    return gathered(op, operands.to_dims(operands.per_dim(op, "slice_sizes", #operands.shape(op, 1))))
  end,
  cost = gather_work,
})

rules:op("dynamic_gather", {
  defaults = GATHER_DEFAULTS,
  shape = function(op) return gathered(op, operands.to_dims(operands.elements(op, 3, #operands.shape(op, 1)))) end,
  cost = gather_work,
})

rules:op("torch_index_select", {
  defaults = { dim = 0, batch_dims = 0 },
  shape = function(op)
    local source, indices = operands.shape(op, 1), operands.shape(op, 2)
    return operands.like(op, layout.gather(source, indices, op.attrs.dim, op.attrs.batch_dims))
  end,
  cost = function(op) return indexing.along(op, input(op, 1), op.attrs.dim, input(op, 2)) end,
})

-- The inputs are the tables, the indices, and an update for each table. A body that only returns overwrites.
rules:op("scatter", {
  shape = function(op) return table.unpack(op.inputs, 1, #op.inputs // 2) end,
  cost = function(op)
    local count = #op.inputs // 2
    local target, updates = input(op, 1), input(op, count + 2)
    local kept = operands.at(updates:dims(), integers(op, "update_window_dims"))
    local collapsed = shapes.join(integers(op, "inserted_window_dims"), integers(op, "input_batching_dims"))
    local window = window_of(target, kept, collapsed)
    local access = access_to(target, window, integers(op, "scatter_dims_to_operand_dims"), input(op, count + 1))
    access.updates = updates
    access.elements = api.product(updates.elements, count)
    local weight = reducers.of(op).weight
    if weight > 0 then access.combine = weight / count end
    return indexing.scatter(op, access)
  end,
})

return rules
