-- Slices.
local copy = require("families.copy")
local counted = require("families.operands")
local elements = require("shapes.elements")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")
local strided = require("ops.tensorflow.common.strided")
local values = require("shapes.values")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param op opcost.Op
---@return opcost.TensorSpec
local function strided_slice_shape(op)
  local x = input(op, 1)
  local shape, cuts = strided.select(op, x.shape)
  if not cuts then return like(op, nil) end
  return like(op, shape, fold.slice(x, cuts))
end

---A step that is not known counts as 1. An op record states its result, so it has a cost whatever its bounds are.
---@param op opcost.Op
---@return opcost.Work
local function strided_slice_cost(op)
  if free.is_shape_arithmetic(op) then return free.shape() end
  local has_bounds = op:input(2) and op:input(3) and op:input(4)
  local terms = has_bounds and strided.terms(op, input(op, 1).shape)
  if not terms then return copy.slice(op) end
  local steps, source_axes = {}, {}
  for _, term in ipairs(terms) do
    if term.position then steps[term.position] = values.known(term.step or 1) or 1 end
    if term.kind ~= "index" then table.insert(source_axes, term.position or 0) end
  end
  return copy.slice(op, { steps = steps, source_axes = source_axes })
end

rules:op("StridedSlice", {
  defaults = strided.NO_MASKS,
  shape = strided_slice_shape,
  cost = strided_slice_cost,
})

---`size` places from `start`; a size of -1 reaches the end.
---@param dim integer
---@param start shapes.Element
---@param size shapes.Element
---@return shapes.Slice
local function contiguous_slice(dim, start, size)
  if size == -1 then size = elements.subtract(values.from_dim(dim), start) end
  local count = values.to_dim(size)
  local first = values.known(start)
  local passes_end = first and dim >= 0 and first > dim - math.max(count, 0)
  if passes_end or (first and first < 0) then
    fail("a slice of %d from %s does not fit a dim of %d", count, first, dim)
  end
  if count < 0 then first = nil end
  return { count = count, first = first, step = 1 }
end

rules:op("Slice", {
  shape = function(op)
    local x = input(op, 1)
    local starts, sizes = operands.elements(op, 2), operands.elements(op, 3)
    local listed = sizes or starts
    local rank = x.rank or (listed and #listed)
    if not rank then return like(op, nil) end
    local shape = operands.ranked(op, 1, rank)
    operands.fitting(op, 2, { rank })
    operands.fitting(op, 3, { rank })
    local cuts = {}
    for i, dim in ipairs(shape) do
      local start = starts and starts[i] or values.UNKNOWN
      local size = sizes and sizes[i] or values.UNKNOWN
      cuts[i] = contiguous_slice(dim, start, size)
      shape[i] = cuts[i].count
    end
    return like(op, shape, fold.slice(x, cuts))
  end,
  cost = function(op)
    local rank = input(op, 1).rank
    return copy.slice(op, { steps = rank and counted.ones(rank) })
  end,
})

return rules
