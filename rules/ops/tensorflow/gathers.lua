-- Gathers. Each touches the rows that it names, not the whole table.
local costs = require("ops.tensorflow.common.costs")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local handles = require("ops.tensorflow.common.handles")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")

local input, like, output = operands.input, operands.like, operands.output

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---The number of leading dims that a table shares with its indices.
---@param op opcost.Op
---@return integer
local function batch_dims(op)
  local indices = operands.shape(op, 2)
  local count = op.attrs.batch_dims or 0
  if not indices then return 0 end
  if count < -#indices or count > #indices then fail("batch_dims of %d does not fit the indices %s", count, indices) end
  if count < 0 then return count + #indices end
  return count
end

---GatherV2 has its axis as an input. The others gather along the first dim after the batch.
---@param op opcost.Op
---@return opcost.Work
local function gather_cost(op)
  local source = handles.contents(input(op, 1))
  local indices = op:input(2)
  if not (source and source.rank) then return indexing.gather(op, { table = output(op), indices = indices }) end
  local axis = operands.known_integer(op, 3) or math.max(op.attrs.batch_dims or 0, 0)
  return indexing.along(op, source, axis, indices)
end

rules:op("Gather", {
  shape = function(op)
    local x, indices = input(op, 1), input(op, 2)
    return like(op, layout.gather(x.shape, indices.shape, 0), fold.gather(x, indices, 0))
  end,
  cost = gather_cost,
})

rules:op("GatherV2", {
  defaults = { batch_dims = 0 },
  shape = function(op)
    local x, indices = input(op, 1), input(op, 2)
    local axis = operands.integer(op, 3)
    local batch = batch_dims(op)
    if not axis then
      if not (x.rank and indices.rank) then return like(op, nil) end
      return like(op, shapes.filled(x.rank + indices.rank - 1 - batch))
    end
    local result = like(op, layout.gather(x.shape, indices.shape, axis, batch))
    if batch == 0 then result.value = fold.gather(x, indices, axis) end
    return result
  end,
  cost = gather_cost,
})

rules:op("ResourceGather", {
  defaults = { batch_dims = 0 },
  shape = function(op)
    local variable = handles.variable(op, 1)
    local batch = batch_dims(op)
    return { dtype = variable.dtype, shape = layout.gather(variable.shape, operands.shape(op, 2), batch, batch) }
  end,
  cost = gather_cost,
})

rules:op({ "GatherNd", "ResourceGatherNd" }, {
  shape = function(op)
    local source = op.type == "GatherNd" and input(op, 1) or handles.variable(op, 1)
    return { dtype = source.dtype, shape = layout.gather_nd(source.shape, operands.shape(op, 2), 0) }
  end,
  cost = function(op)
    local indices, result = input(op, 2), output(op)
    local row = costs.row_elements(result, (indices.rank or 1) - 1)
    return indexing.gather(op, { table = handles.table_or(op, result), indices = indices, row = row })
  end,
})

return rules
