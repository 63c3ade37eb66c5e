-- Variables, by reference and behind resource handles: making, reading and assigning them.
local api = require("opcost.rules")
local costs = require("ops.tensorflow.common.costs")
local free = require("families.free")
local handles = require("ops.tensorflow.common.handles")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")

local input = operands.input

local rules = api.new { dialect = "tensorflow" }

---A variable's parameters and bytes count once, at its handle. Reading it is a view.
---@param op opcost.Op
---@return opcost.Work
local function variable_cost(op)
  local work = free.constant()
  work.persistent_bytes = 0
  for _, handle in ipairs(op.outputs) do
    local variable = handles.contents(handle)
    if variable then
      work.params = api.sum(work.params, variable.elements)
      work.persistent_bytes = api.sum(work.persistent_bytes, variable.bytes)
    end
    if not (variable and variable.known) then
      work.inaccurate = "the variable's shape is not given"
    elseif variable.dtype == "unknown" then
      work.inaccurate = "the variable's dtype is not given"
    end
  end
  return work
end

---@param op opcost.Op
---@return opcost.TensorSpec
local function declared_variable(op) return { dtype = op.attrs.dtype, shape = operands.shape_attr(op, "shape") } end

---@param variable opcost.TensorSpec
---@return opcost.TensorSpec
local function handle_of(variable) return { dtype = "resource", shape = {}, holds = { variable } } end

rules:op("VarHandleOp", {
  shape = function(op)
    -- In MLIR only the handle's declared type says what it holds.
    if not op.attrs.dtype then return { dtype = "resource", shape = {} } end
    return handle_of(declared_variable(op))
  end,
  cost = variable_cost,
})

rules:op("_VarHandlesOp", {
  shape = function(op)
    local results = {}
    for i, variable in ipairs(operands.declared(op.attrs.dtypes, op.attrs.shapes)) do
      results[i] = handle_of(variable)
    end
    return table.unpack(results)
  end,
  cost = variable_cost,
})

rules:op({ "VariableV2", "AutoReloadVariable" }, { shape = declared_variable, cost = variable_cost })
rules:op("TemporaryVariable", { shape = declared_variable, cost = free.control })

rules:op("Variable", {
  shape = function(op)
    local variable = declared_variable(op)
    -- This first version writes an unknown shape as a scalar's.
    if variable.shape and #variable.shape == 0 then variable.shape = nil end
    return variable
  end,
  cost = variable_cost,
})

---@param op opcost.Op
---@return opcost.TensorSpec ...
local function read_shapes(op)
  local results = {}
  for i in ipairs(operands.inputs(op)) do
    results[i] = handles.variable(op, i)
  end
  return table.unpack(results)
end

rules:op({ "ReadVariableOp", "_ReadVariablesOp" }, { shape = read_shapes, cost = free.views })
rules:op("DestroyTemporaryVariable", { shape = operands.same_as(1), cost = free.views })
rules:op("ResourceCountUpTo", { shape = read_shapes, cost = free.control })
rules:op("CountUpTo", { shape = operands.same_as(1), cost = free.control })
rules:op({ "VarIsInitializedOp", "IsVariableInitialized" }, { shape = operands.scalar_of("bool"), cost = free.control })
rules:op({ "DisableCopyOnRead", "DestroyResourceOp" }, { shape = operands.nothing, cost = free.control })

---@param op opcost.Op
---@return opcost.TensorSpec|opcost.Tensor
local function assigned_reference(op)
  local variable, value = input(op, 1), input(op, 2)
  if op.attrs.validate_shape == false then return value end
  return { dtype = variable.dtype, shape = variable:refine(value), shape_of = variable }
end

---A variable with an unknown dim may change in size, so only a fully known one says anything of the value.
---@param op opcost.Op
local function assigned_resource(op)
  local held, value = input(op, 1).holds, input(op, 2)
  local variable = held and held[1]
  if variable and variable.known then variable:refine(value) end
end

---It reads the value, and writes the variable.
---@param op opcost.Op
---@return opcost.Work
local function replace_cost(op) return costs.update(op, input(op, 2), 0, 1, 1) end

---It also reads the variable.
---@param op opcost.Op
---@return opcost.Work
local function add_cost(op) return costs.update(op, input(op, 2), p.add, 2, 1) end

rules:op("Assign", { shape = assigned_reference, cost = replace_cost })
rules:op({ "AssignAdd", "AssignSub" }, { shape = assigned_reference, cost = add_cost })
rules:op("AssignVariableOp", { shape = assigned_resource, cost = replace_cost })
rules:op({ "AssignAddVariableOp", "AssignSubVariableOp" }, { shape = assigned_resource, cost = add_cost })

return rules
