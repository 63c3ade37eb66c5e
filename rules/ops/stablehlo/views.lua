-- Ops that give a tensor another shape or type, repeat it, or pack it into a tuple.
local broadcasts = require("ops.stablehlo.common.broadcasts")
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local free = require("families.free")
local layout = require("shapes.layout")
local operands = require("ops.stablehlo.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local input, like, declared = operands.input, operands.like, operands.declared

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

local ONLY_SYMBOLIC = "only a program with symbolic dims takes other sizes"

---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function reshaped(op, shape)
  local source = input(op, 1)
  if dims.conflict(dims.product(source.shape), dims.product(shape)) then
    fail("cannot reshape %s to %s; %s", source.shape, shape, ONLY_SYMBOLIC)
  end
  return like(op, shape, values.count(shape) and values.of(source))
end

rules:op("reshape", { shape = function(op) return reshaped(op, declared(op).shape) end, cost = free.first_view })
rules:op("dynamic_reshape", {
  shape = function(op) return reshaped(op, operands.stated_shape(op, 2)) end,
  cost = free.first_view,
})

-- Between dtypes of different widths, the narrower one has a last dim more.
rules:op("bitcast_convert", {
  shape = function(op)
    local shape, result = operands.shape(op, 1), declared(op)
    for i = 1, math.min(#shape, #(result.shape or {})) do result.shape[i] = shape[i] end
    return result
  end,
  cost = free.first_view,
})

rules:op("transpose", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    local permutation = operands.per_dim(op, "permutation", #shape)
    return like(op, layout.transpose(shape, permutation), fold.transpose(input(op, 1), permutation))
  end,
  cost = function(op) return copy.transpose(op, operands.integers(op, "permutation")) end,
})

---The source's elements, if a broadcast leaves them as they are or repeats a single one.
---@param source opcost.Tensor
---@param shape integer[]
---@param axes integer[]
---@return shapes.Value
local function repeated_value(source, shape, axes)
  local value = values.of(source)
  if not value then return nil end
  if #value == 1 then return fold.fill(value[1], shape) end
  if #axes == 1 and #value == values.count(shape) then return value end
end

---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function broadcast_to(op, shape)
  if not shape then return like(op, nil) end
  local source = operands.shape(op, 1)
  local axes = operands.per_dim(op, "broadcast_dimensions", #source)
  for i, dim in ipairs(operands.at(shape, axes)) do
    if source[i] ~= 1 and dims.conflict(source[i], dim) then
      fail("cannot broadcast %s to %s; %s", source, shape, ONLY_SYMBOLIC)
    end
  end
  return like(op, shape, repeated_value(input(op, 1), shape, axes))
end

---@param op opcost.Op
---@return integer[] # for each dim of the result, the source's dim that it comes from, or 0
local function broadcast_axes(op)
  local source_axes = shapes.filled(operands.output(op).rank or 0, 0) --[[@as integer[] ]]
  for position, axis in ipairs(operands.per_dim(op, "broadcast_dimensions", input(op, 1).rank or 0)) do
    source_axes[axis + 1] = position
  end
  return source_axes
end

---@param op opcost.Op
---@return opcost.Work
local function broadcast_work(op)
  local source = input(op, 1)
  if source.known and source.elements == operands.output(op).elements then return free.view(op) end
  local is_one_number = source.rank == 0 and source.value
  local work = copy.whole(op, is_one_number and "fill" or "expand")
  if not work.geometry then return work end
  if op.attrs.broadcast_dimensions then work.geometry.source_axes = broadcast_axes(op) end
  if broadcasts.is_implicit(op) then return copy.as_view(work) end
  return work
end

rules:op("broadcast_in_dim", {
  shape = function(op) return broadcast_to(op, declared(op).shape) end,
  cost = broadcast_work,
})

rules:op("dynamic_broadcast_in_dim", {
  shape = function(op) return broadcast_to(op, operands.stated_shape(op, 2)) end,
  cost = broadcast_work,
})

rules:op("broadcast", {
  shape = function(op)
    return like(op, shapes.join(operands.integers(op, "broadcast_sizes"), operands.shape(op, 1)))
  end,
  cost = broadcast_work,
})

rules:op("get_dimension_size", {
  shape = function(op)
    local dim = operands.at(operands.shape(op, 1), { operands.attr(op, "dimension") })[1]
    return { dtype = "int32", shape = {}, value = { values.from_dim(dim) } }
  end,
  cost = free.shape,
})

rules:op("set_dimension_size", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    local position = shapes.axis(operands.attr(op, "dimension"), #shape)
    return like(op, shapes.with(shape, position, values.to_dim(values.scalar(input(op, 2)))))
  end,
  cost = free.first_view,
})

rules:op("optimization_barrier", {
  shape = function(op) return tensors.unpack(op.inputs) end,
  cost = free.views,
})

-- A tuple is a handle that holds its elements.
rules:op("tuple", {
  shape = function(op) return { dtype = "sequence", shape = {}, holds = { tensors.unpack(op.inputs) } } end,
  cost = free.control,
})

rules:op("get_tuple_element", {
  shape = function(op)
    local held = input(op, 1).holds or {}
    return tensors.plain(held[operands.attr(op, "index") + 1] or declared(op))
  end,
  cost = free.control,
})

return rules
