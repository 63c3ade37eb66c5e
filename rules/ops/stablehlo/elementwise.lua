-- The elementwise ops of StableHLO and CHLO, which common/scalars.lua lists.
local broadcasts = require("ops.stablehlo.common.broadcasts")
local counted = require("families.operands")
local elements = require("shapes.elements")
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local free = require("families.free")
local operands = require("ops.stablehlo.common.operands")
local reducers = require("ops.stablehlo.common.reducers")
local scalars = require("ops.stablehlo.common.scalars")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

local COMPARISONS = {
  EQ = "equal", NE = "not_equal", LT = "less", LE = "less_equal", GT = "greater", GE = "greater_equal",
}

---The function's name where it depends on the op's attributes or dtype.
---@param op opcost.Op
---@param scalar stablehlo.Scalar
---@return string?
local function special_name(op, scalar)
  if scalar.logical and operands.input(op, 1).dtype == "bool" then return scalar.logical end
  return COMPARISONS[op.attrs.comparison_direction]
end

---All the operands have one shape, except that some ops take scalars.
---@param op opcost.Op
---@param ctx opcost.Context
---@return shapes.Shape
local function common_shape(op, ctx)
  local common = {} ---@type shapes.Shape
  for i in ipairs(op.inputs) do
    local shape = operands.shape(op, i)
    if #common == 0 then
      common = shape
    elseif #shape > 0 then
      if not shapes.compatible(common, shape) then
        fail("the shapes %s and %s must be equal; only a program with symbolic dims takes other sizes", common, shape)
      end
      common = shapes.merge(common, shape, ctx)
    end
  end
  return common
end

---CHLO's broadcast is NumPy's, unless an attribute says where the dims of the smaller operand go.
---@param op opcost.Op
---@return shapes.Shape
local function broadcast_shape(op)
  local axes = operands.integers(op, "broadcast_dimensions")
  if #axes == 0 then return shapes.broadcast_all(op.inputs) end
  local small, large = operands.shape(op, 1), operands.shape(op, 2)
  if #small > #large then small, large = large, small end
  local placed = shapes.filled(#large, 1)
  for i, axis in ipairs(axes) do placed[shapes.axis(axis, #large)] = small[i] or 1 end
  return shapes.broadcast(placed, large)
end

---@param scalar stablehlo.Scalar
---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec
local function result_of(scalar, op, ctx)
  local dtype = operands.input(op, math.max(#op.inputs, 1)).dtype
  if scalar.retype then dtype = operands.declared(op).dtype or scalar.retype(dtype) or "unknown" end
  if op.type:find("^broadcast_") then return { dtype = dtype, shape = broadcast_shape(op) } end
  local shape = common_shape(op, ctx)
  local operation = elements[special_name(op, scalar)] or scalar.fold
  return { dtype = dtype, shape = shape, value = operation and fold.map(operation, op.inputs, shape, dtype) }
end

---An operand that is a broadcast counts as its source.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function read_sources(op, work)
  local geometry = work.geometry
  if not geometry then return work end
  local read = {}
  for position, input in ipairs(op.inputs) do
    local count = broadcasts.source_elements(op, position)
    if count < input.elements and input.elements == geometry.elements then
      local extent = count > 1 and "broadcast" or "scalars"
      geometry.full = geometry.full - 1
      geometry[extent] = geometry[extent] + 1
      read[position] = counted.bytes(input, count)
      if extent == "scalars" and input == geometry.operands.exponent then geometry.fixed_exponent = true end
    end
  end
  if next(read) then work.read = read end
  return work
end

---@param scalar stablehlo.Scalar
---@param op opcost.Op
---@return opcost.Work
local function work_of(scalar, op)
  local changes_nothing = scalar.computes == "cast" and operands.input(op, 1).dtype == operands.output(op).dtype
  if changes_nothing then return free.view(op) end
  local work = elementwise(op, scalar.weight, nil, special_name(op, scalar) or scalar.computes)
  return read_sources(op, work)
end

for key, scalar in pairs(scalars) do
  rules:op(key, {
    shape = function(op, ctx) return result_of(scalar, op, ctx) end,
    cost = function(op) return work_of(scalar, op) end,
  })
end

rules:op("map", {
  shape = function(op, ctx) return operands.typed(op, common_shape(op, ctx)) end,
  cost = function(op) return read_sources(op, elementwise(op, reducers.of(op).weight)) end,
})

return rules
